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
func (b *builder) applyOverlay(name string, loose bool) error {
	file, err := b.parse(name, name)
	if err != nil {
		return err
	}
	file.Overlay = true
	b.exposeOperations()
	loans := b.borrowComponents()
	err = overlay.Apply(b.root, file.Root, func(missed problem.Problem) error {
		if !loose {
			return missed
		}
		b.warnings = append(b.warnings, missed)
		return nil
	})
	for _, l := range loans {
		l.giveBack()
	}
	// The overlay may be the cure for a reference that could not be followed.
	b.forgetReferences()
	return err
}

// expose puts a copy of what n refers to in its place.
func (b *builder) expose(n *tree.Node) *tree.Node {
	if hops, err := b.chain(n); err == nil && len(hops) > 1 && hops[len(hops)-1].Is(tree.Map) {
		n.Become(b.inline(n).Clone())
	}
	return n
}

func (b *builder) exposeOperations() {
	for _, key := range []string{"paths", "x-ms-paths"} {
		for _, item := range b.expose(b.root.Get(key)).Members() {
			for _, member := range b.expose(item).Members() {
				if isMethod(member.Key) {
					b.expose(member)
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

func (b *builder) borrowComponents() []loan {
	sections := append([]*tree.Node{b.root.Get("definitions"), b.root.Get("parameters"), b.root.Get("responses")}, b.root.Get("components").Members()...)
	var offers []loan
	for _, section := range sections {
		for _, holder := range section.Members() {
			hops, err := b.chain(holder)
			if target := hops[len(hops)-1]; err == nil && len(hops) == 2 && len(holder.Kids) == 1 && target.Is(tree.Map) && target.File != b.root.File {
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
