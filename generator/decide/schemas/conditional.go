package schemas

import (
	"maps"
	"slices"

	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
)

func (r *Reader) ownBranches(w *Written) (branches []*Written) {
	if w.Schema.Then != nil {
		branches = append(branches, r.Written(w.Schema.Then, w.Label.Child(""), w.Pointer+"/then"))
	}
	if w.Schema.Else != nil {
		branches = append(branches, r.Written(w.Schema.Else, w.Label.Child(""), w.Pointer+"/else"))
	}
	for _, name := range ordered.Keys(w.Schema.DependentSchemas) {
		branches = append(branches, r.Written(w.Schema.DependentSchemas[name], w.Label.Child(""), jsonptr.Below(w.Pointer, "dependentSchemas", name)))
	}
	r.read(len(branches))
	return branches
}

// conditional returns the declarations of the properties that only branches of s give a type.
func (r *Reader) conditional(s *Merged) map[string][]*Written {
	if len(s.branches) == 0 {
		return nil
	}
	declared, met := map[string][]*Written{}, map[*Written]bool{}
	for pending := slices.Clone(s.branches); len(pending) > 0; pending = pending[1:] {
		if met[pending[0]] {
			continue
		}
		met[pending[0]] = true
		branch := r.Merged(pending[0])
		if !r.Grow(pending[0], 1+len(branch.Props)+len(branch.branches)) {
			break
		}
		for _, name := range ordered.Keys(branch.Props) {
			if prop := branch.Props[name]; s.Props[name] == nil && !r.Merged(prop).SaysNothing() {
				declared[name] = append(declared[name], prop)
			}
		}
		pending = append(pending, branch.branches...)
		for _, c := range branch.choices {
			pending = append(pending, c.members...)
		}
	}
	return declared
}

// withConditional adds to an object the properties of its branches, as optional ones.
func (r *Reader) withConditional(w *Written, s *Merged) *Merged {
	declared := r.conditional(s)
	if len(declared) == 0 || s.Types&^TypeObject != 0 {
		if s.Types == 0 && slices.ContainsFunc(s.branches, func(b *Written) bool { return r.Merged(b).Types&^TypeObject != 0 }) {
			r.doc.Warn(w.Pointer, "raw JSON", "this schema stays raw JSON because only then and else give its type")
		}
		return s
	}
	whole := *s
	whole.Types, whole.branches = TypeObject, nil
	whole.Props, whole.Conditional = map[string]*Written{}, map[string]bool{}
	maps.Copy(whole.Props, s.Props)
	for name, declarations := range declared {
		whole.Props[name] = r.eitherOf(ordered.Add(nil, declarations...), w.Label.Child(goname.Words(name)))
		whole.Conditional[name] = true
	}
	return &whole
}

// warnOfConditional names a conditional property of a union that some variant has no field for.
func (r *Reader) warnOfConditional(w *Written, base *Merged, union *Resolved) {
	leaves := union.Leaves
	if leaves == nil {
		leaves = []*Resolved{union}
	}
	for _, name := range ordered.Keys(r.conditional(base)) {
		if slices.ContainsFunc(leaves, func(f *Resolved) bool { return f.Merged.Types == TypeObject && f.Merged.Props[name] == nil }) {
			r.doc.Warn(w.Pointer, "raw JSON", "%q stands under then, else or dependentSchemas beside alternatives, so it is kept in their field Extra", name)
			return
		}
	}
}
