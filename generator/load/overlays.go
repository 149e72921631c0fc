package load

import (
	"cmp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/load/overlay"
	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// applyOverlay applies an overlay to the entry file, with the operations and
// components that it keeps in other files brought within reach of the targets.
func (r *reader) applyOverlay(name string, loose bool) error {
	file, err := r.parse(name, name)
	if err != nil {
		return err
	}
	file.Overlay = true
	r.exposeOperations()
	loans := r.borrowComponents()
	err = overlay.Apply(r.root, file.Root, overlay.Options{Unmatched: func(missed problem.Problem) error {
		if !loose {
			return missed
		}
		r.warnings = append(r.warnings, missed)
		return nil
	}})
	for _, l := range loans {
		l.giveBack()
	}
	// The overlay may be the cure for a reference that could not be followed.
	r.forgetReferences()
	return err
}

// expose puts a copy of what n refers to in its place.
func (r *reader) expose(n *tree.Node) *tree.Node {
	if hops, err := r.chain(n); err == nil && len(hops) > 1 && hops[len(hops)-1].Is(tree.Map) {
		n.Become(r.inline(n).Clone())
	}
	return n
}

func (r *reader) exposeOperations() {
	for _, key := range append([]string{"paths", "x-ms-paths"}, webhookSections...) {
		for _, item := range r.expose(r.root.Get(key)).Members() {
			for _, member := range r.expose(item).Members() {
				if isMethod(member.Key) {
					r.expose(member)
				}
			}
		}
	}
}

// A loan shows an overlay the value of another file in place of the component
// that refers to it. Changes go back to that file, for all who refer to it.
type loan struct {
	holder, reference, target *tree.Node
}

func (r *reader) borrowComponents() []loan {
	sections := append([]*tree.Node{r.root.Get("definitions"), r.root.Get("parameters"), r.root.Get("responses")}, r.root.Get("components").Members()...)
	var offers []loan
	for _, section := range sections {
		for _, holder := range section.Members() {
			hops, err := r.chain(holder)
			if target := hops[len(hops)-1]; err == nil && len(hops) == 2 && len(holder.Kids) == 1 && target.Is(tree.Map) && target.File != r.root.File {
				offers = append(offers, loan{holder, holder.Copy(), target})
			}
		}
	}
	// No value may show twice, so of two that overlap only the outer is lent.
	slices.SortStableFunc(offers, func(x, y loan) int { return cmp.Compare(len(x.target.Path()), len(y.target.Path())) })
	lent := map[*tree.Node]bool{}
	return slices.DeleteFunc(offers, func(l loan) bool {
		if lent[l.target.File.Root] || slices.ContainsFunc(l.target.Path(), func(n *tree.Node) bool { return lent[n] }) {
			return true
		}
		lent[l.target] = true
		l.holder.Become(l.target.Copy())
		return false
	})
}

func (l loan) giveBack() {
	if redirect := referenceOf(l.holder); redirect != nil {
		l.reference.Set(redirect)
	} else {
		l.target.Become(l.holder)
	}
	l.holder.Become(l.reference)
}
