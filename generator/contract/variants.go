package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/goname"
)

var jsonKinds = map[jsonTypes]string{
	typeString: `"`, typeInteger: "0", typeNumber: "0", typeBoolean: "tf", typeArray: "[", typeObject: "{",
}

// fillUnion names the variants of a union, and says how to tell them apart.
func (b *builder) fillUnion(m *Model, f *form) {
	size := 0
	for _, v := range f.variants {
		size += len(v.form.shape.required)
		for _, tag := range v.tags {
			size += len(tag.Values)
		}
	}
	if !b.grow(f.node, size) {
		return
	}
	var words goname.Scope
	constants := b.constantsOf(f.variants)
	for i, v := range f.variants {
		s := v.form.shape
		out := &Variant{Type: b.typeOfForm(v.form), Kinds: cmp.Or(jsonKinds[s.types], `{["0tf`), Common: v.common}
		if v.form.isEnum() {
			out.Values = b.memberTexts(s.enum)
		}
		if v.form.isStruct() && !v.common {
			out.Required = slices.DeleteFunc(sortedKeys(s.required), func(name string) bool {
				prop := s.props[name]
				return prop != nil && (b.shape(prop).readOnly || b.shape(prop).writeOnly)
			})
		}
		if out.Tags = v.tags; !v.common {
			out.Tags = append(slices.Clone(v.tags), constants.separating(i, v.tags)...)
		}
		m.Variants = append(m.Variants, out)
		words.Add(goname.Claim{Name: &out.Accessor, Want: "As" + cmp.Or(v.word, "Value"), Source: v.form.node.pointer})
	}
	words.Settle()
	slices.SortFunc(m.Variants, func(x, y *Variant) int { return cmp.Compare(x.Accessor, y.Accessor) })
	b.afterNames = append(b.afterNames, func() {
		for _, v := range m.Variants {
			b.names.Add(goname.Claim{Name: &v.Constructor, Want: m.Name + "From" + strings.TrimPrefix(v.Accessor, "As"), Source: m.Name})
		}
	})
}
