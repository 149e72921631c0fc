package load

import (
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/overlay"
	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
	"github.com/tenaz-go/tenaz/openapi/profiles"
)

// A profile is an embedded overlay. It speaks only of the operations that go to
// its hosts, and gives way to whatever the document or the user's overlays say.
type profile struct {
	name  string
	root  *tree.Node
	hosts []string
}

func readProfile(name string) (*profile, error) {
	path, text, err := profiles.Read(name)
	if err != nil {
		return nil, err
	}
	file, _, err := tree.Parse(path, text)
	if err != nil {
		return nil, err
	}
	file.Profile = true
	return &profile{name, file.Root, textsOf(file.Root.Get("x-hosts"))}, nil
}

var allProfiles = sync.OnceValues(func() (all []*profile, err error) {
	for _, name := range profiles.Names() {
		p, err := readProfile(name)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
})

func textsOf(list *tree.Node) (texts []string) {
	if list.Is(tree.List) {
		for _, item := range list.Kids {
			texts = append(texts, item.Str())
		}
	}
	return texts
}

// chooseProfile returns the profile of that name or, given none, that of the
// first server that has one. It may be nil.
func (r *reader) chooseProfile(name string, servers *serverIndex) (*profile, error) {
	if name != "" {
		return readProfile(name)
	}
	all, err := allProfiles()
	for _, at := range servers.all() {
		if i := slices.IndexFunc(all, func(p *profile) bool { return at.isAt(p.hosts) }); i >= 0 {
			return all[i], nil
		}
	}
	return nil, err
}

// applyProfile applies the profile that chooseProfile gives, and returns its name.
func (r *reader) applyProfile(asked string) (name string, err error) {
	if asked == profiles.None {
		return "", nil
	}
	servers := r.indexServers()
	p, err := r.chooseProfile(asked, servers)
	if p == nil {
		return "", err
	}
	r.exposeOperations()
	defer r.forgetReferences()

	r.unprofiled = map[*tree.Node]bool{}
	bases := map[*tree.Node][]string{}
	for _, item := range r.root.Get("paths").Members() {
		for _, op := range item.Members() {
			if isMethod(op.Key) {
				list := servers.of(item, op)
				r.unprofiled[op] = asked == "" && !slices.ContainsFunc(list, func(at address) bool { return at.isAt(p.hosts) })
				bases[op] = basesOf(list)
			}
		}
	}
	return p.name, overlay.Apply(r.root, p.root, overlay.Options{
		Unmatched: func(problem.Problem) error { return nil },
		Admits: func(action *tree.Node, trail []*tree.Node) bool {
			patterns := textsOf(action.Get("x-paths"))
			if len(trail) < 3 || trail[0].Key != "paths" {
				return patterns == nil
			}
			item, op := trail[1], trail[2]
			return !r.unprofiled[op] && (patterns == nil || slices.ContainsFunc(bases[op], func(base string) bool {
				return pathIsAmong(base+"/"+strings.Trim(item.Key, "/ "), patterns)
			}))
		},
	})
}

// pathIsAmong reports whether a path is one of the patterns, in which a final * is any rest.
func pathIsAmong(path string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return path == pattern || open && strings.HasPrefix(path, prefix)
	})
}

func fromProfile(n *tree.Node) bool { return n != nil && n.File.Profile }

// FromProfile reports whether the profile gave the value at a JSON pointer into d.API.
func (d *Document) FromProfile(pointer string) bool {
	return d.Profile != "" && fromProfile(d.nodeAt(pointer))
}

// IsElsewhere reports whether an operation goes to a host that the profile is not for.
func (d *Document) IsElsewhere(op *openapi3.Operation) bool { return d.elsewhere[op] }

var keyPlaces = []string{"header", "query", "body"}

// giveWay takes from an operation what the profile says and others have overruled.
// An extension on the path or the document is only a default, which would
// otherwise lose to the profile's on the operation. op is a copy.
func (r *reader) giveWay(op, item *tree.Node) {
	if general := r.root.Get("security"); general != nil && !fromProfile(general) {
		op.Remove(func(member *tree.Node) bool { return member.Key == "security" && fromProfile(member) })
	}
	for _, given := range slices.Clone(op.Kids) {
		if !isOurs(given.Key) || !fromProfile(given) && !slices.ContainsFunc(given.Members(), fromProfile) {
			continue
		}
		own := given
		if onPath := item.Get(own.Key); onPath != nil && fromProfile(own) {
			own = overlay.Over(own, onPath)
		}
		if own = beneath(own, r.root.Get(own.Key)); own != nil {
			op.Set(own)
		} else {
			op.Remove(func(member *tree.Node) bool { return member == given })
		}
	}
}

// beneath returns an operation's extension without the profile's parts that the
// document's default overrules, or nil if nothing is left.
func beneath(own, general *tree.Node) *tree.Node {
	stated := func(n *tree.Node) bool { return n != nil && !fromProfile(n) }
	namesPlace := func(n *tree.Node) bool {
		return own.Key == "x-tenaz-key" && slices.ContainsFunc(keyPlaces, func(place string) bool { return stated(n.Get(place)) })
	}
	// Only a place turns on a key that the profile has turned off.
	if fromProfile(own) && (stated(general) && isFalse(general) || isFalse(own) && namesPlace(general)) {
		return nil
	}
	if !own.Is(tree.Map) {
		return own
	}
	placed, rest := namesPlace(own) || namesPlace(general), own.Copy()
	rest.Remove(func(field *tree.Node) bool {
		return fromProfile(field) && (stated(general.Get(field.Key)) || placed && slices.Contains(keyPlaces, field.Key))
	})
	return rest
}
