package schemas

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/load"
)

// Variant is one alternative of a union. Unions within unions are spliced in,
// so it is never a union itself.
type Variant struct {
	Resolved *Resolved
	Word     string
	Tags     []contract.Tag // from discriminators
	Fallback string         // the discriminator whose defaultMapping it is
	Common   bool
}

var typeWords = map[JSONTypes]string{
	TypeString: "String", TypeInteger: "Int", TypeNumber: "Float", TypeBoolean: "Bool",
	TypeArray: "List", TypeObject: "Object", 0: "Any",
}

// mostMergedVariants keeps unions within unions from multiplying without bound.
const mostMergedVariants = 64

// union decides the variants of a choice, of which base says what all share.
func (r *Reader) union(w *Written, base *Merged, c *choice) Resolved {
	common := &Written{merged: base, Label: w.Label.Child("Base"), Pointer: w.Pointer}
	result := Resolved{Written: w, Merged: &Merged{}}
	var variants []*Variant
	met := map[*Resolved]bool{}
	for _, m := range c.members {
		if m == w {
			continue
		}
		word := r.variantWord(m)
		whole := r.withBase(common, m, w.Label.Child(word))
		if whole != m && len(r.Leaves(m)) > mostMergedVariants {
			return Resolved{Written: w, Merged: &Merged{}, Unusable: "its properties would have to be added to too many nested alternatives"}
		}
		f := r.Resolved(whole)
		if !r.Grow(w, 0) {
			return result
		}
		// An alternative that admits any value admits null.
		result.Nullable = result.Nullable || f.Nullable || f.Variants == nil && f.Merged.SaysNothing()
		found := f.Variants
		if found == nil {
			found = []*Variant{{Resolved: f, Word: word}}
		}
		for _, v := range found {
			// Scalars are joined, and there it counts how many there are.
			if !v.Common && (!met[v.Resolved] || v.Resolved.Merged.Types&TypeScalar != 0) {
				met[v.Resolved] = true
				variants = append(variants, r.tagged(*v, base.discriminator, r.unwrapped(m)))
			}
		}
	}
	variants = r.distinct(r.joinScalars(w, variants))
	r.Grow(w, variantWeight*len(variants))
	if len(variants) == 1 && !c.subtypes {
		only := *variants[0].Resolved
		only.Nullable = result.Nullable
		return only
	}
	if len(variants) == 0 {
		return Resolved{Written: w, Merged: base, Nullable: result.Nullable}
	}
	for _, v := range variants {
		result.Leaves = append(result.Leaves, v.Resolved)
	}
	if len(base.Props) > 1 || len(base.Props) == 1 && (c.subtypes || base.discriminator == nil) {
		shared := &Variant{Resolved: r.Resolved(common), Word: "Base", Common: true}
		if r.fallbackOf(base.discriminator) == w {
			shared.Fallback = base.discriminator.PropertyName
		}
		variants = append(variants, shared)
	}
	result.Variants = variants
	return result
}

// withBase returns m, merged with base if that adds anything to it.
func (r *Reader) withBase(base, m *Written, name *Label) *Written {
	from := base.merged
	if len(from.Props) == 0 && from.Items == nil && from.Format == "" {
		return m
	}
	adds := false
	for _, leaf := range r.Leaves(m) {
		to := leaf.Merged
		for prop := range from.Props {
			adds = adds || to.Types == TypeObject && to.Props[prop] == nil
		}
		adds = adds || to.Types == TypeArray && from.Items != nil && (to.Items == nil || r.Merged(to.Items).SaysNothing())
		adds = adds || from.Format != "" && to.Format == "" && commonTypes(from.Types, to.Types)&TypeScalar != 0 && m.Component == ""
	}
	if !adds {
		return m
	}
	return &Written{Parts: []*Written{base, m}, Label: name, Pointer: m.Pointer}
}

// tagged gives v the values by which a discriminator knows it. It came from the
// alternative m.
func (r *Reader) tagged(v Variant, discriminator *openapi3.Discriminator, m *Written) *Variant {
	if discriminator == nil || v.Resolved.Merged.Types != TypeObject {
		return &v
	}
	name := discriminator.PropertyName
	isFallback := m == r.fallbackOf(discriminator)
	if isFallback && len(r.Leaves(m)) == 1 {
		v.Fallback = name
	} else if isFallback {
		r.doc.Warn(m.Pointer, "discriminator", "a defaultMapping names this schema, which has alternatives of its own; they are told apart by their properties")
	}
	if slices.ContainsFunc(v.Tags, func(t contract.Tag) bool { return t.Name == name }) {
		return &v
	}
	var listed []Member
	var mapped []string
	quoted := true
	if prop := v.Resolved.Merged.Props[name]; prop != nil {
		listed, quoted = r.Merged(prop).Enum, r.Merged(prop).Types&(TypeInteger|TypeNumber|TypeBoolean) == 0
	}
	admitted := func(value string) bool { return len(listed) == 0 || r.Enums.index(listed).has(value) }
	for _, value := range r.mappedTo(discriminator, m.Component, v.Resolved.Written.Component) {
		if quoted {
			value = document.JSONString(value)
		}
		if admitted(value) {
			mapped = append(mapped, value)
		}
	}
	if own := document.JSONString(m.Component); mapped == nil && !isFallback && m.Component != "" && quoted && admitted(own) {
		mapped = []string{own}
	}
	if mapped == nil {
		mapped = r.Enums.Texts(listed)
	}
	if mapped != nil {
		v.Tags = append(slices.Clone(v.Tags), contract.Tag{Name: name, Values: mapped})
	}
	return &v
}

// fallbackOf returns the component that a discriminator's defaultMapping names, or nil.
func (r *Reader) fallbackOf(discriminator *openapi3.Discriminator) *Written {
	if ref := load.DefaultMapping(discriminator); ref != "" {
		return r.Components[jsonptr.Last(ref)]
	}
	return nil
}

// mappedTo returns, in order, the values that a discriminator maps to either component.
func (r *Reader) mappedTo(discriminator *openapi3.Discriminator, one, other string) []string {
	byTarget := r.mappings[discriminator]
	if byTarget == nil {
		byTarget = map[string][]string{}
		for value, ref := range discriminator.Mapping {
			if target := jsonptr.Last(ref.Ref); target != "" {
				byTarget[target] = append(byTarget[target], value)
			}
		}
		r.mappings[discriminator] = byTarget
	}
	values := slices.Concat(byTarget[one], byTarget[other])
	slices.Sort(values)
	return slices.Compact(values)
}

// joinScalars makes one variant of all the strings, and so on for each scalar
// type: enums are open, so one type holds them all.
func (r *Reader) joinScalars(w *Written, variants []*Variant) []*Variant {
	groups := map[JSONTypes][]*Variant{}
	var joined []*Variant
	for _, v := range variants {
		if s := v.Resolved.Merged; s.Types&TypeScalar != 0 && s.External == nil && s.Format != "binary" {
			groups[s.Types] = append(groups[s.Types], v)
		} else {
			joined = append(joined, v)
		}
	}
	alone := len(joined) == 0 && len(groups) == 1
	for one := TypeString; one <= TypeBoolean; one <<= 1 {
		if group := groups[one]; group != nil {
			joined = append(joined, r.joinGroup(w, group, alone))
		}
	}
	return joined
}

func (r *Reader) joinGroup(w *Written, group []*Variant, alone bool) *Variant {
	first := group[0].Resolved.Merged
	word := typeWords[first.Types]
	enums := slices.DeleteFunc(slices.Clone(group), func(v *Variant) bool { return !v.Resolved.IsEnum() })
	isDecimal := func(v *Variant) bool {
		return first.Types == TypeNumber && NumberKind(v.Resolved.Merged.Format) == contract.Decimal
	}
	// A named enum holds the others' values too, unless it would round them.
	if len(enums) == 1 && enums[0].Resolved.Written.Component != "" && (isDecimal(enums[0]) || !slices.ContainsFunc(group, isDecimal)) {
		return enums[0]
	}
	all := &Merged{Types: first.Types, Format: first.Format, ReadOnly: true}
	if len(group) == 1 {
		all.bounds = first.bounds
	}
	seen := map[string]bool{}
	for _, v := range group {
		s := v.Resolved.Merged
		if !r.Grow(w, len(s.Enum)) {
			break
		}
		all.Format, all.ReadOnly = commonFormat(all.Types, all.Format, s.Format), all.ReadOnly && s.ReadOnly
		for _, m := range s.Enum {
			if len(s.Enum) == 1 && len(enums) > 1 {
				m.Doc = s.Doc
				if s.Types != TypeString {
					m.Name = cmp.Or(m.Name, s.Title)
				}
			}
			// "Any string, or the empty one" is just a string.
			if !seen[m.JSON] && (m.JSON != `""` || len(enums) == len(group)) {
				seen[m.JSON] = true
				all.Enum = append(all.Enum, m)
			}
		}
	}
	name := w.Label.Child(word)
	if len(all.Enum) == 1 && all.Enum[0].JSON == `""` && !alone {
		word, all.Enum = "Empty", nil
	}
	if alone {
		name = w.Label
	}
	return &Variant{Resolved: r.Resolved(&Written{merged: all, Label: name, Pointer: w.Pointer, Property: w.Property}), Word: word}
}

// distinct drops each variant that has the type of an earlier one.
func (r *Reader) distinct(variants []*Variant) []*Variant {
	type identity struct {
		written      *Written
		types, items JSONTypes
		format       string
	}
	seen := map[identity]*Variant{}
	return slices.DeleteFunc(variants, func(v *Variant) bool {
		id := identity{written: v.Resolved.Written}
		if s := v.Resolved.Merged; s.Types == TypeArray && s.Items != nil && id.written.Component == "" {
			id = identity{written: s.Items, types: TypeArray}
			if items := r.Merged(s.Items); items.Types&TypeScalar != 0 && items.Enum == nil && items.choices == nil && !items.nullable {
				id = identity{types: TypeArray, items: items.Types, format: items.Format}
			}
		}
		if seen[id] != nil {
			return true
		}
		seen[id] = v
		return false
	})
}
