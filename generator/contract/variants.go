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
	var words goname.Scope
	constants := b.constantsOf(f.variants)
	for i, v := range f.variants {
		s := v.form.shape
		out := &Variant{Type: b.typeOfForm(v.form), Kinds: cmp.Or(jsonKinds[s.types], `{["0tf`), Common: v.common}
		if v.form.isEnum() {
			out.Values = memberTexts(s.enum)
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

// variantConstants holds, for each property that is an enum in some variants,
// its values in each variant. Such a property can stand in for a discriminator.
type variantConstants struct {
	names  []string // the most telling first
	values map[string][][]string
}

func (b *builder) constantsOf(variants []*variant) variantConstants {
	c := variantConstants{values: map[string][][]string{}}
	set := func(name string, i int, values []string) {
		if c.values[name] == nil {
			c.values[name] = make([][]string, len(variants))
		}
		c.values[name][i] = values
	}
	for i, v := range variants {
		for name, prop := range v.form.shape.props {
			if enum := b.shape(prop).enum; len(enum) > 0 && len(enum) <= 128 && !v.common {
				set(name, i, memberTexts(enum))
			}
		}
		for _, tag := range v.tags {
			set(tag.Name, i, tag.Values)
		}
	}
	constant := map[string]int{}
	for name, each := range c.values {
		distinct := map[string]bool{}
		for _, values := range each {
			if len(values) == 1 {
				distinct[values[0]] = true
			}
		}
		constant[name] = len(distinct)
	}
	c.names = sortedKeys(c.values)
	slices.SortStableFunc(c.names, func(x, y string) int { return cmp.Compare(constant[y], constant[x]) })
	return c
}

// separating returns the fewest further tags that set variant i apart. Each one
// more would refuse a value that the server adds to its enum later.
func (c variantConstants) separating(i int, declared []Tag) (tags []Tag) {
	apart := map[int]bool{}
	separates := func(name string) (found bool) {
		own := c.values[name][i]
		for rival, values := range c.values[name] {
			if !apart[rival] && own != nil && values != nil && !slices.ContainsFunc(values, func(v string) bool { return slices.Contains(own, v) }) {
				apart[rival], found = true, true
			}
		}
		return found
	}
	for _, tag := range declared {
		separates(tag.Name)
	}
	for _, name := range c.names {
		if c.values[name][i] != nil && separates(name) {
			tags = append(tags, Tag{Name: name, Values: c.values[name][i]})
		}
	}
	return tags
}
