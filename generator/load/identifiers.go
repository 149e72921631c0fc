package load

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// scopeOf returns the nearest schema above n that has an $id, or nil.
func scopeOf(n *tree.Node) *tree.Node {
	for n = n.Parent; n != nil; n = n.Parent {
		if id := n.Get("$id"); id.Is(tree.String) && !strings.HasPrefix(id.Text, "#") {
			return n
		}
	}
	return nil
}

// idOf returns the $id of n as an absolute address, or "".
func idOf(n *tree.Node) string {
	id := n.Get("$id")
	if !id.Is(tree.String) || strings.HasPrefix(id.Text, "#") {
		return ""
	}
	top := n // what an overlay adds belongs to the file that it is added to
	for top.Parent != nil {
		top = top.Parent
	}
	return absoluteID(scopeOf(n), top.File, strings.TrimSuffix(id.Text, "#"))
}

// absoluteID resolves an address against the $id of scope, or with no scope,
// against the place of the file (JSON Schema 2020-12, 8.2.1 and 9.1.1).
func absoluteID(scope *tree.Node, file *tree.File, address string) string {
	var base *url.URL
	var err error
	if scope == nil {
		base = urlOf(file)
	} else if base, err = url.Parse(idOf(scope)); err != nil {
		return address
	}
	absolute, err := base.Parse(address)
	if err != nil {
		return address
	}
	return absolute.String()
}

func urlOf(file *tree.File) *url.URL {
	name, _ := filepath.Abs(file.Name)
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
}

// pathFrom returns the name of the file that an absolute address stands for, in
// the manner of home's name, or "" if it is not local.
func pathFrom(home *tree.File, id string) string {
	target, err := url.Parse(id)
	if err != nil || target.Scheme != "file" || target.Host != "" {
		return ""
	}
	relative, err := filepath.Rel(filepath.Dir(urlOf(home).Path), filepath.FromSlash(target.Path))
	if err != nil {
		return ""
	}
	return beside(home, relative)
}

// twice starts the label of a $dynamicAnchor that several schemas of a file have.
const twice = "twice "

// isOverridden reports whether another schema may take the place of n for a $dynamicRef.
func (s *sources) isOverridden(n *tree.Node) bool {
	anchor := n.Get("$dynamicAnchor").Str()
	if anchor == "" {
		return false
	}
	inEntry := s.labelsOf(s.root.File)["#"+anchor]
	return s.labelsOf(n.File)[twice+"#"+anchor] != nil || inEntry != n && inEntry.Get("$dynamicAnchor") != nil
}

// labelsOf returns the schemas of a file by $id, by "#anchor", and by both.
func (s *sources) labelsOf(file *tree.File) map[string]*tree.Node {
	if labels, ok := s.labels[file]; ok {
		return labels
	}
	labels := map[string]*tree.Node{}
	var visit func(n *tree.Node, scope string)
	visit = func(n *tree.Node, scope string) {
		if id := idOf(n); id != "" {
			if scope == "" {
				labels[strings.TrimSuffix(n.Get("$id").Text, "#")] = n // as written, for a reference from another folder
			}
			scope, labels[id] = id, n
		}
		for _, kid := range n.Kids {
			switch {
			case kid.Is(tree.String) && (kid.Key == "$anchor" || kid.Key == "$dynamicAnchor" || kid.Key == "$id" && strings.HasPrefix(kid.Text, "#")):
				anchor := "#" + strings.TrimPrefix(kid.Text, "#")
				if earlier := labels[anchor]; kid.Key == "$dynamicAnchor" && earlier != n && earlier.Get(kid.Key) != nil {
					labels[twice+anchor] = n
				}
				labels[anchor], labels[scope+anchor] = n, n
			case kid.Key != "example" && kid.Key != "examples" && len(kid.Kids) > 0:
				visit(kid, scope)
			}
		}
	}
	visit(file.Root, "")
	s.labels[file] = labels
	return labels
}
