package load

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// An address is where a server stands, for one choice of its variables.
type address struct{ host, base string }

// isAt reports whether the host is one of the patterns, in which * is any text.
func (a address) isAt(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, a.host)
		return matched
	})
}

// basesOf lists the base paths that an operation's own may follow, the empty one too.
func basesOf(list []address) []string {
	bases := []string{""}
	for _, at := range list {
		bases = append(bases, at.base)
	}
	return slices.Compact(bases)
}

// A serverIndex reads the servers of a document that is not yet built, and
// complains of nothing: an overlay may still mend them.
type serverIndex struct {
	r     *reader
	usual []address
	lists map[*tree.Node][]address
}

// Past these, a list of servers is read only in part, which keeps the cost linear.
const (
	mostAddresses = 256
	longestURL    = 2048
)

func (r *reader) indexServers() *serverIndex {
	s := &serverIndex{r: r, lists: map[*tree.Node][]address{}}
	if s.usual = s.listed(r.root); s.usual == nil {
		s.usual = []address{addressOf(strings.TrimRight(r.root.Get("host").Str(), "/") + "/" + strings.Trim(r.root.Get("basePath").Str(), "/"))}
	}
	return s
}

// all lists the document's addresses, and then those of its paths and operations.
func (s *serverIndex) all() []address {
	all, seen := slices.Clone(s.usual), map[*address]bool{}
	add := func(owner *tree.Node) {
		if list := s.listed(owner); list != nil && !seen[&list[0]] {
			seen[&list[0]], all = true, append(all, list...)
		}
	}
	for _, item := range s.follow(s.r.root.Get("paths")).Members() {
		add(item)
		for _, op := range s.follow(item).Members() {
			if isMethod(op.Key) {
				add(op)
			}
		}
	}
	return all
}

// of lists the addresses that an operation goes to.
func (s *serverIndex) of(item, op *tree.Node) []address {
	for _, owner := range []*tree.Node{op, item} {
		if list := s.listed(owner); list != nil {
			return list
		}
	}
	return s.usual
}

func (s *serverIndex) follow(n *tree.Node) *tree.Node {
	if hops, err := s.r.chain(n); err == nil && len(hops) > 0 {
		return hops[len(hops)-1]
	}
	return n
}

func (s *serverIndex) listed(owner *tree.Node) []address {
	servers := s.follow(cmp.Or(owner.Get("servers"), s.follow(owner).Get("servers")))
	list, known := s.lists[servers]
	if known || servers.Absent() {
		return list
	}
	items := servers.Kids
	if !servers.Is(tree.List) {
		items = []*tree.Node{servers}
	}
	for _, item := range items {
		list = appendAddresses(list, s.follow(item))
	}
	s.lists[servers] = list
	return list
}

// appendAddresses adds a server with its defaults, and with each other value that one variable allows.
func appendAddresses(list []address, server *tree.Node) []address {
	template, variables := strings.TrimSpace(cmp.Or(server.Get("url"), server).Str()), server.Get("variables")
	add := func(chosen, value string) {
		if len(list) >= mostAddresses || len(template) > longestURL {
			return
		}
		list = append(list, addressOf(PathVariable.ReplaceAllStringFunc(template, func(match string) string {
			name := match[1 : len(match)-1]
			text := cmp.Or(variables.Get(name).Get("default"), variables.Get(name)).Str()
			if name == chosen {
				text = value
			}
			return cmp.Or(text[:min(len(text), longestURL)], "_") // no profile's host has it, but a * does
		})))
	}
	add("", "")
	for _, variable := range variables.Members() {
		for _, value := range textsOf(variable.Get("enum")) {
			add(variable.Key, value)
		}
	}
	return list
}

func addressOf(text string) address {
	if !strings.Contains(text, "://") && !strings.HasPrefix(text, "/") {
		text = "//" + text
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return address{}
	}
	return address{strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."), strings.TrimRight(parsed.Path, "/")}
}
