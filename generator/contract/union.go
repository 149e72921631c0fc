package contract

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"
)

// variant is one alternative of a union. Unions within unions are spliced in,
// so it is never a union itself.
type variant struct {
	form   *form
	word   string
	tags   []Tag // from discriminators
	common bool
}

var typeWords = map[jsonTypes]string{
	typeString: "String", typeInteger: "Int", typeNumber: "Float", typeBoolean: "Bool",
	typeArray: "List", typeObject: "Object", 0: "Any",
}

// mostMergedVariants keeps unions within unions from multiplying without bound.
const mostMergedVariants = 64

// union decides the variants of a choice, of which base says what all share.
func (b *builder) union(n *node, base *shape, c *choice) form {
	baseNode := &node{shape: base, label: n.label.child("Base"), pointer: n.pointer}
	result := form{node: n, shape: &shape{}}
	var variants []*variant
	met := map[*form]bool{}
	for _, m := range c.members {
		if m == n {
			continue
		}
		word := b.variantWord(m)
		whole := b.withBase(baseNode, m, n.label.child(word))
		if whole != m && len(b.leaves(m)) > mostMergedVariants {
			return form{node: n, shape: &shape{}, unusable: "its properties would have to be added to too many nested alternatives"}
		}
		f := b.form(whole)
		if !b.grow(n, 0) {
			return result
		}
		// An alternative that admits any value admits null.
		result.nullable = result.nullable || f.nullable || f.variants == nil && f.shape.saysNothing()
		found := f.variants
		if found == nil {
			found = []*variant{{form: f, word: word}}
		}
		for _, v := range found {
			// Scalars are joined, and there it counts how many there are.
			if !v.common && (!met[v.form] || v.form.shape.types&typeScalar != 0) {
				met[v.form] = true
				variants = append(variants, b.tagged(*v, base.discriminator, b.unwrapped(m)))
			}
		}
	}
	variants = b.distinct(b.joinScalars(n, variants))
	b.grow(n, variantWeight*len(variants))
	if len(variants) == 1 && !c.subtypes {
		only := *variants[0].form
		only.nullable = result.nullable
		return only
	}
	if len(variants) == 0 {
		return form{node: n, shape: base, nullable: result.nullable}
	}
	for _, v := range variants {
		result.leaves = append(result.leaves, v.form)
	}
	if len(base.props) > 1 || len(base.props) == 1 && (c.subtypes || base.discriminator == nil) {
		variants = append(variants, &variant{form: b.form(baseNode), word: "Base", common: true})
	}
	result.variants = variants
	return result
}

// withBase returns m, merged with base if that adds anything to it.
func (b *builder) withBase(base, m *node, name *label) *node {
	from := base.shape
	if len(from.props) == 0 && from.items == nil && from.format == "" {
		return m
	}
	adds := false
	for _, leaf := range b.leaves(m) {
		to := leaf.shape
		for prop := range from.props {
			adds = adds || to.types == typeObject && to.props[prop] == nil
		}
		adds = adds || to.types == typeArray && from.items != nil && (to.items == nil || b.shape(to.items).saysNothing())
		adds = adds || from.format != "" && to.format == "" && commonTypes(from.types, to.types)&typeScalar != 0 && m.component == ""
	}
	if !adds {
		return m
	}
	return &node{parts: []*node{base, m}, label: name, pointer: m.pointer}
}

// tagged gives v the values by which a discriminator knows it. It came from the
// alternative m.
func (b *builder) tagged(v variant, discriminator *openapi3.Discriminator, m *node) *variant {
	if discriminator == nil || v.form.shape.types != typeObject {
		return &v
	}
	name := discriminator.PropertyName
	if slices.ContainsFunc(v.tags, func(t Tag) bool { return t.Name == name }) {
		return &v
	}
	var listed []member
	var mapped []string
	quoted := true
	if prop := v.form.shape.props[name]; prop != nil {
		listed, quoted = b.shape(prop).enum, b.shape(prop).types&(typeInteger|typeNumber|typeBoolean) == 0
	}
	admitted := func(value string) bool { return len(listed) == 0 || b.enumIndex(listed).has(value) }
	for _, value := range b.mappedTo(discriminator, m.component, v.form.node.component) {
		if quoted {
			value = jsonString(value)
		}
		if admitted(value) {
			mapped = append(mapped, value)
		}
	}
	if own := jsonString(m.component); mapped == nil && m.component != "" && quoted && admitted(own) {
		mapped = []string{own}
	}
	if mapped == nil {
		mapped = b.memberTexts(listed)
	}
	if mapped != nil {
		v.tags = append(slices.Clone(v.tags), Tag{Name: name, Values: mapped})
	}
	return &v
}

// mappedTo returns, in order, the values that a discriminator maps to either component.
func (b *builder) mappedTo(discriminator *openapi3.Discriminator, one, other string) []string {
	byTarget := b.mappings[discriminator]
	if byTarget == nil {
		byTarget = map[string][]string{}
		for value, ref := range discriminator.Mapping {
			if target := refName(ref.Ref); target != "" {
				byTarget[target] = append(byTarget[target], value)
			}
		}
		b.mappings[discriminator] = byTarget
	}
	values := slices.Concat(byTarget[one], byTarget[other])
	slices.Sort(values)
	return slices.Compact(values)
}

// joinScalars makes one variant of all the strings, and so on for each scalar
// type: enums are open, so one type holds them all.
func (b *builder) joinScalars(n *node, variants []*variant) []*variant {
	groups := map[jsonTypes][]*variant{}
	var joined []*variant
	for _, v := range variants {
		if s := v.form.shape; s.types&typeScalar != 0 && s.external == nil && s.format != "binary" {
			groups[s.types] = append(groups[s.types], v)
		} else {
			joined = append(joined, v)
		}
	}
	alone := len(joined) == 0 && len(groups) == 1
	for one := typeString; one <= typeBoolean; one <<= 1 {
		if group := groups[one]; group != nil {
			joined = append(joined, b.joinGroup(n, group, alone))
		}
	}
	return joined
}

func (b *builder) joinGroup(n *node, group []*variant, alone bool) *variant {
	first := group[0].form.shape
	word := typeWords[first.types]
	enums := slices.DeleteFunc(slices.Clone(group), func(v *variant) bool { return !v.form.isEnum() })
	if len(enums) == 1 && enums[0].form.node.component != "" {
		return enums[0]
	}
	all := &shape{types: first.types, format: first.format}
	seen := map[string]bool{}
	for _, v := range group {
		s := v.form.shape
		if !b.grow(n, len(s.enum)) {
			break
		}
		if s.format != all.format {
			all.format = ""
		}
		for _, m := range s.enum {
			if len(s.enum) == 1 && len(enums) > 1 {
				m.doc = s.doc
				if s.types != typeString {
					m.name = cmp.Or(m.name, s.title)
				}
			}
			// "Any string, or the empty one" is just a string.
			if !seen[m.json] && (m.json != `""` || len(enums) == len(group)) {
				seen[m.json] = true
				all.enum = append(all.enum, m)
			}
		}
	}
	name := n.label.child(word)
	if len(all.enum) == 1 && all.enum[0].json == `""` && !alone {
		word, all.enum = "Empty", nil
	}
	if alone {
		name = n.label
	}
	return &variant{form: b.form(&node{shape: all, label: name, pointer: n.pointer, property: n.property}), word: word}
}

// distinct drops each variant that has the type of an earlier one.
func (b *builder) distinct(variants []*variant) []*variant {
	type identity struct {
		node         *node
		types, items jsonTypes
		format       string
	}
	seen := map[identity]*variant{}
	return slices.DeleteFunc(variants, func(v *variant) bool {
		id := identity{node: v.form.node}
		if s := v.form.shape; s.types == typeArray && s.items != nil && id.node.component == "" {
			id = identity{node: s.items, types: typeArray}
			if items := b.shape(s.items); items.types&typeScalar != 0 && items.enum == nil && items.choices == nil && !items.nullable {
				id = identity{types: typeArray, items: items.types, format: items.format}
			}
		}
		if seen[id] != nil {
			return true
		}
		seen[id] = v
		return false
	})
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// valueText returns what a JSON string holds, and any other value as it is.
func valueText(value string) string {
	var text string
	if json.Unmarshal([]byte(value), &text) != nil {
		return value
	}
	return text
}
