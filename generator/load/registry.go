package load

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// A registry holds what was built for one kind of component. A node is built
// once, however it is reached, and becomes a component if anything refers to it.
type registry[T any] struct {
	section string
	values  map[*tree.Node]*T
	names   map[*tree.Node]string // "" until settle chooses one
	uses    []use
}

// A use is a Ref field to fill in if its node turns out to be a component.
type use struct {
	ref  *string
	node *tree.Node
}

func newRegistry[T any](section string) registry[T] {
	return registry[T]{section: section, values: map[*tree.Node]*T{}, names: map[*tree.Node]string{}}
}

// declare gives the members of the entry file's own section their names.
func (r *registry[T]) declare(section *tree.Node) {
	// A name is used in references as it is, so it holds nothing to escape.
	plain := strings.NewReplacer("/", "_", "~", "_")
	taken := map[string]bool{}
	for _, name := range r.names {
		taken[name] = true
	}
	for _, member := range section.Members() {
		name := plain.Replace(member.Key)
		for name == "" || taken[name] || name != member.Key && section.Get(name) != nil {
			name += "_"
		}
		r.names[member], taken[name] = name, true
	}
}

// declareAndLend is declare, after which a member that only points to another
// file lends that its name.
func (r *registry[T]) declareAndLend(src *sources, section *tree.Node) {
	if hops, err := src.chain(section); err == nil {
		section = flatten(hops)
	}
	r.declare(section)
	for _, member := range slices.SortedFunc(slices.Values(section.Members()), byKey) {
		if hops, err := src.chain(member); err == nil && r.names[hops[len(hops)-1]] == "" {
			r.names[hops[len(hops)-1]] = r.names[member]
		}
	}
}

func byKey(a, b *tree.Node) int { return strings.Compare(a.Key, b.Key) }

// share makes n a component.
func (r *registry[T]) share(n *tree.Node) {
	if _, ok := r.names[n]; !ok {
		r.names[n] = ""
	}
}

func (r *registry[T]) refTo(n *tree.Node) string {
	return "#/components/" + r.section + "/" + r.names[n]
}

// settle names the components that have no name, and fills in the references.
func (r *registry[T]) settle(entry *tree.File) {
	chooseNames(r.names, entry)
	for _, u := range r.uses {
		if _, shared := r.names[u.node]; shared {
			*u.ref = r.refTo(u.node)
		}
	}
	r.uses = nil // what is shared later leaves these as they are
}

// component builds what n holds or refers to. If that is shared, *ref is set
// when the registry settles.
func component[T any](from *reader, r *registry[T], hops []*tree.Node, ref *string, build func(*tree.Node) *T) *T {
	target := hops[len(hops)-1]
	for _, hop := range hops[:len(hops)-1] {
		for _, sibling := range hop.Kids {
			if sibling.Key != "description" && sibling.Key != "summary" && sibling != referenceOf(hop) {
				if merged := from.inline(hops[0]); merged != nil {
					return build(merged)
				}
			}
		}
	}
	if len(hops) > 1 {
		r.share(target)
	}
	r.uses = append(r.uses, use{ref, target})
	value, built := r.values[target]
	if !built {
		value = build(target)
		r.values[target] = value
	}
	return value
}

// components settles a registry and returns its shared values by name.
func components[T, R any](r *registry[T], entry *tree.File, wrap func(*T) *R) map[string]*R {
	r.settle(entry)
	result := map[string]*R{}
	for n, name := range r.names {
		if value := r.values[n]; value != nil {
			result[name] = wrap(value)
		}
	}
	return result
}
