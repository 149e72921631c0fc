package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
)

var jsonKinds = map[schemas.JSONTypes]string{
	schemas.TypeString: `"`, schemas.TypeInteger: "0", schemas.TypeNumber: "0", schemas.TypeBoolean: "tf", schemas.TypeArray: "[", schemas.TypeObject: "{",
}

// fillUnion names the variants of a union, and says how to tell them apart.
func (d *Decider) fillUnion(m *contract.Model, f *schemas.Resolved) {
	size := 0
	for _, v := range f.Variants {
		size += len(v.Resolved.Merged.Required)
		for _, tag := range v.Tags {
			size += len(tag.Values)
		}
	}
	if !d.schemas.Grow(f.Written, size) {
		return
	}
	var words goname.Scope
	constants := d.constantsOf(f.Variants)
	for i, v := range f.Variants {
		s := v.Resolved.Merged
		out := &contract.Variant{Type: d.typeOfResolved(v.Resolved), Kinds: cmp.Or(jsonKinds[s.Types], `{["0tf`), Fallback: v.Fallback, Common: v.Common}
		if v.Resolved.IsEnum() {
			out.Values = d.schemas.Enums.Texts(s.Enum)
		}
		if v.Resolved.IsStruct() && !v.Common {
			out.Required = slices.DeleteFunc(ordered.Keys(s.Required), func(name string) bool {
				prop := s.Props[name]
				return prop != nil && (d.schemas.Merged(prop).ReadOnly || d.schemas.Merged(prop).WriteOnly)
			})
		}
		if out.Tags = v.Tags; !v.Common {
			out.Tags = append(slices.Clone(v.Tags), constants.separating(i, v.Tags)...)
		}
		for j, tag := range out.Tags {
			// A server can apply a variant's default only once it knows the variant.
			if prop := s.Props[tag.Name]; prop != nil && len(tag.Values) > 1 && slices.Contains(tag.Values, d.schemas.Merged(prop).Default) {
				out.Tags[j].Default = d.schemas.Merged(prop).Default
			}
		}
		m.Variants = append(m.Variants, out)
		words.Add(goname.Claim{Name: &out.Accessor, Want: "As" + cmp.Or(v.Word, "Value"), Source: v.Resolved.Written.Pointer})
	}
	words.Settle()
	slices.SortFunc(m.Variants, func(x, y *contract.Variant) int { return cmp.Compare(x.Accessor, y.Accessor) })
	d.afterNames = append(d.afterNames, func() {
		for _, v := range m.Variants {
			d.names.Add(goname.Claim{Name: &v.Constructor, Want: m.Name + "From" + strings.TrimPrefix(v.Accessor, "As"), Source: m.Name})
		}
	})
}
