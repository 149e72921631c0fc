package schemas

import (
	"maps"
	"regexp"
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
	var open []*Merged // the branches that give a type to members that they do not list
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
		if branch.Extra != nil || branch.patterned != nil {
			open = append(open, branch)
		}
		pending = append(pending, branch.branches...)
		for _, c := range branch.choices {
			pending = append(pending, c.members...)
		}
	}
	for _, name := range ordered.Keys(declared) {
		// Where its own branch does not apply, a property is an unlisted member.
		first := declared[name][0]
		for _, branch := range open {
			if branch.Props[name] == nil && r.Grow(first, 1+len(branch.patterned)) {
				declared[name] = append(declared[name], r.unlisted(branch, name)...)
			}
		}
		if s.unevaluated && s.Extra != nil && !r.Merged(s.Extra).SaysNothing() {
			declared[name] = append(declared[name], s.Extra)
		}
	}
	return declared
}

// patternedMembers are those that one of patternProperties describes.
type patternedMembers struct {
	names *regexp.Regexp // nil stands for any
	value *Written
}

// ownPatterns reads patternProperties, and the additionalProperties beside them.
func (r *Reader) ownPatterns(w *Written) (all []*patternedMembers) {
	for _, pattern := range ordered.Keys(w.Schema.PatternProperties) {
		names, _ := regexp.Compile(pattern) // one that Go cannot read may match
		all = append(all, &patternedMembers{names, r.Written(w.Schema.PatternProperties[pattern], w.Label.Child("Value"), jsonptr.Below(w.Pointer, "patternProperties", pattern))})
	}
	if rest := w.Schema.AdditionalProperties.Schema; rest != nil {
		all = append(all, &patternedMembers{nil, r.Written(rest, w.Label.Child("Value"), w.Pointer+"/additionalProperties")})
	}
	r.read(len(all))
	return all
}

// unlisted returns the schemas that give a type to a member that s does not list.
func (r *Reader) unlisted(s *Merged, name string) (found []*Written) {
	for _, p := range s.patterned {
		if p.names == nil || p.names.MatchString(name) {
			found = append(found, p.value)
		}
	}
	if found == nil && s.Extra != nil {
		found = []*Written{s.Extra}
	}
	return slices.DeleteFunc(found, func(w *Written) bool { return r.Merged(w).SaysNothing() })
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
