package schemas

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
)

// Resolved is a schema with its alternatives decided: a union of variants, or else
// the one Merged that they come down to.
type Resolved struct {
	Written  *Written // whose type it has; wrappers and aliases lead to another's
	Merged   *Merged
	Variants []*Variant
	Leaves   []*Resolved // of its variants, all but the common one
	Nullable bool
	Unusable string // why it falls back to raw JSON
}

func (f *Resolved) IsStruct() bool {
	s := f.Merged
	return f.Variants == nil && s.External == nil && s.Types == TypeObject && (len(s.Props) > 0 || s.closed && s.Extra == nil)
}

func (f *Resolved) IsEnum() bool {
	s := f.Merged
	return f.Variants == nil && s.External == nil && len(s.Enum) > 0 &&
		(s.Types == TypeString || s.Types == TypeInteger || s.Types == TypeNumber)
}

func (r *Reader) Resolved(w *Written) *Resolved {
	if w.Resolved != nil {
		return w.Resolved
	}
	w.Resolved = &Resolved{Written: w, Merged: &Merged{}} // a union that holds itself gains nothing by it
	s := r.Merged(w)
	var decided Resolved
	if twin := r.twin(s); twin != nil {
		decided = *r.Resolved(twin)
	} else {
		decided = r.resolve(w, s)
	}
	decided.Nullable = decided.Nullable || s.nullable
	if w.Component != "" && decided.Written.Component == "" {
		decided.Written = w
	}
	w.Resolved = &decided
	return w.Resolved
}

func (r *Reader) ownChoices(w *Written) (choices []*choice) {
	add := func(keyword string, refs openapi3.SchemaRefs) {
		c := &choice{}
		for i, ref := range refs {
			c.members = append(c.members, r.Written(ref, w.Label.Child(""), jsonptr.Below(w.Pointer, keyword, strconv.Itoa(i))))
		}
		if len(refs) > 0 {
			r.read(variantWeight * len(refs))
			choices = append(choices, c)
		}
	}
	add("oneOf", w.Schema.OneOf)
	add("anyOf", w.Schema.AnyOf)
	fallback := r.fallbackOf(w.Schema.Discriminator)
	if choices != nil || w.Schema.Discriminator == nil {
		if fallback != nil && fallback != w && !slices.ContainsFunc(choices[0].members, func(m *Written) bool { return r.unwrapped(m) == fallback }) {
			choices[0].members = append(choices[0].members, fallback)
		}
		return choices
	}
	c := &choice{subtypes: true}
	mapping := w.Schema.Discriminator.Mapping
	for _, value := range ordered.Keys(mapping) {
		if target := r.Components[jsonptr.Last(mapping[value].Ref)]; target != nil && target != w {
			c.members = append(c.members, target)
		}
	}
	for _, child := range r.subtypes[w] {
		if len(mapping) == 0 || len(child.Schema.AllOf) > 1 || len(child.Schema.Properties) > 0 {
			c.members = append(c.members, child)
		}
	}
	if fallback != nil && fallback != w {
		c.members = append(c.members, fallback)
	}
	if c.members == nil {
		return nil
	}
	c.members = ordered.Add(nil, c.members...)
	r.read(variantWeight * len(c.members))
	return []*choice{c}
}

func (r *Reader) resolve(w *Written, s *Merged) Resolved {
	base := *s
	base.choices, base.sources = nil, nil
	if s.External != nil || !r.Grow(w, 0) {
		return Resolved{Written: w, Merged: &base}
	}
	choices, nullable := r.realChoices(s)
	if len(choices) == 0 && base.Types.several() {
		choices = []*choice{splitByType(w, &base)}
		base = Merged{}
	}
	var decided Resolved
	switch {
	case len(choices) == 0:
		decided = Resolved{Written: w, Merged: r.withConditional(w, &base)}
	case r.sharesOneStruct(w, &base, choices):
		decided = Resolved{Written: w, Merged: r.withConditional(w, r.flattened(w, &base, choices))}
	case len(choices) > 1:
		decided = Resolved{Written: w, Merged: &Merged{}, Unusable: "it has several oneOf or anyOf lists that are not all of objects"}
	default:
		decided = r.union(w, &base, choices[0])
		r.warnOfConditional(w, &base, &decided)
	}
	decided.Nullable = decided.Nullable || nullable
	return decided
}

// realChoices drops null from each choice, and the choices that only constrain.
func (r *Reader) realChoices(s *Merged) (choices []*choice, nullable bool) {
	for _, c := range s.choices {
		kept := &choice{subtypes: c.subtypes}
		open, typed := false, false
		for _, m := range c.members {
			switch ms := r.Merged(m); {
			case ms.Types == TypeNull, ms.SaysNothing() && ms.nullable, r.isFormNull(m, c):
				nullable = true
			case ms.SaysNothing():
				open = true
			default:
				typed = true
				kept.members = append(kept.members, m)
			}
		}
		if !c.worded {
			c.worded = true
			r.wordMembers(kept.members, s.discriminator)
		}
		if typed && (!open || len(s.Props) > 0) {
			choices = append(choices, kept)
		} else if typed {
			// One alternative admits anything, so the others are only examples.
			kept.members = append(kept.members, &Written{merged: &Merged{Types: s.Types}, Label: &Label{Word: "Any"}})
			choices = append(choices, kept)
		}
	}
	return choices, nullable
}

// isFormNull reports whether m is the empty string beside alternatives that are
// not strings. That is how a form clears a value, and how null is sent in one.
func (r *Reader) isFormNull(m *Written, c *choice) bool {
	if enum := r.Merged(m).Enum; !m.Label.InForm || len(enum) != 1 || enum[0].JSON != `""` || len(c.members) == 1 {
		return false
	}
	return !slices.ContainsFunc(c.members, func(other *Written) bool { return other != m && r.Merged(other).Types&TypeString != 0 })
}

// splitByType makes a choice of a type list such as [string, integer].
func splitByType(w *Written, s *Merged) *choice {
	c := &choice{}
	for one := TypeString; one <= TypeObject; one <<= 1 {
		if s.Types&one == 0 {
			continue
		}
		part := *s
		part.Types = one
		part.Enum = slices.DeleteFunc(slices.Clone(s.Enum), func(m Member) bool { return commonTypes(TypeOfValue(m.JSON), one) == 0 })
		c.members = append(c.members, &Written{merged: &part, Label: w.Label.Child(typeWords[one]), Pointer: w.Pointer})
	}
	return c
}

// sharesOneStruct reports whether the alternatives only vary the properties of
// one object. A struct with them all is then easier to use than a union.
func (r *Reader) sharesOneStruct(w *Written, base *Merged, choices []*choice) bool {
	if len(choices) == 1 && (choices[0].subtypes || len(base.Props) == 0 && !w.flatten) {
		return false
	}
	for _, c := range choices {
		for _, m := range c.members {
			if len(choices) == 1 && (m.Component != "" || r.Merged(m).ancestors != nil) {
				return false
			}
			for _, leaf := range r.Leaves(m) {
				if leaf.Merged.Types != TypeObject {
					return false
				}
			}
		}
	}
	return true
}

// Leaves returns the alternatives of w, none of them a union.
func (r *Reader) Leaves(w *Written) []*Resolved {
	f := r.Resolved(w)
	if f.Variants == nil {
		return []*Resolved{f}
	}
	return f.Leaves
}

// flattened adds the properties of every alternative to base, as optional ones.
func (r *Reader) flattened(w *Written, base *Merged, choices []*choice) *Merged {
	declared, alternatives := map[string][]*Written{}, 0
	// unevaluatedProperties sees what the alternatives list, and additionalProperties does not.
	keepsExtra := base.unevaluated && !base.evaluatesAll
	for _, c := range choices {
		for _, m := range c.members {
			for _, leaf := range r.Leaves(m) {
				if alternatives++; !r.Grow(w, len(leaf.Merged.Props)) {
					return base
				}
				keepsExtra = keepsExtra && !leaf.Merged.evaluatesAll
				for name, prop := range leaf.Merged.Props {
					declared[name] = append(declared[name], prop)
				}
			}
		}
	}
	flat := *base
	if flat.Types = TypeObject; !keepsExtra {
		flat.Extra = nil
	}
	flat.Props, flat.Varying = map[string]*Written{}, map[string]bool{}
	maps.Copy(flat.Props, base.Props)
	for _, name := range ordered.Keys(declared) {
		own, declarations := base.Props[name], ordered.Add(nil, declared[name]...)
		isEnum := func(d *Written) bool { return r.Resolved(d).IsEnum() }
		switch {
		case own == nil, r.Merged(own).SaysNothing() && len(declared[name]) == alternatives:
		case r.Merged(own).Types == TypeString && !isEnum(own) && slices.ContainsFunc(declarations, isEnum):
			declarations = ordered.Add([]*Written{own}, declarations...) // to keep the values that they list
		default:
			continue
		}
		flat.Props[name] = r.eitherOf(declarations, w.Label.Child(goname.Words(name)))
		flat.Varying[name] = len(declared[name]) < alternatives
	}
	return &flat
}

// AnyOf returns a schema that admits what any of the alternatives does.
func AnyOf(alternatives []*Written, name *Label, pointer string) *Written {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return &Written{merged: &Merged{choices: []*choice{{members: alternatives}}}, Label: name, Pointer: pointer}
}

// eitherOf returns a schema for a property that alternatives declare differently.
func (r *Reader) eitherOf(declarations []*Written, name *Label) *Written {
	if len(declarations) == 1 {
		return declarations[0]
	}
	either := &Merged{choices: []*choice{{members: declarations, worded: true}}}
	for _, d := range declarations {
		s := r.Merged(d)
		either.Doc = cmp.Or(either.Doc, s.Doc)
		either.SometimesWritable = either.SometimesWritable || s.SometimesWritable || !s.ReadOnly
		either.ReadOnly, either.WriteOnly = either.ReadOnly || s.ReadOnly, either.WriteOnly || s.WriteOnly
	}
	return &Written{merged: either, Label: name, Pointer: declarations[0].Pointer, Property: true, flatten: true}
}

// MostVisits bounds the places at one depth where a search looks into one
// object. Where schemas refer to each other, the ways to it are too many to list.
const MostVisits = 16
