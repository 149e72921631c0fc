package contract

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
)

// form is a schema with its alternatives decided: a union of variants, or else
// the one shape that they come down to.
type form struct {
	node     *node // whose type it has; wrappers and aliases lead to another's
	shape    *shape
	variants []*variant
	leaves   []*form // of its variants, all but the common one
	nullable bool
	unusable string // why it falls back to raw JSON
}

func (f *form) isStruct() bool {
	s := f.shape
	return f.variants == nil && s.external == nil && s.types == typeObject && (len(s.props) > 0 || s.closed && s.extra == nil)
}

func (f *form) isEnum() bool {
	s := f.shape
	return f.variants == nil && s.external == nil && len(s.enum) > 0 &&
		(s.types == typeString || s.types == typeInteger || s.types == typeNumber)
}

func (b *builder) form(n *node) *form {
	if n.form != nil {
		return n.form
	}
	n.form = &form{node: n, shape: &shape{}} // a union that holds itself gains nothing by it
	s := b.shape(n)
	var decided form
	if twin := b.twin(s); twin != nil {
		decided = *b.form(twin)
	} else {
		decided = b.decide(n, s)
	}
	decided.nullable = decided.nullable || s.nullable
	if n.component != "" && decided.node.component == "" {
		decided.node = n
	}
	n.form = &decided
	return n.form
}

func (b *builder) ownChoices(n *node) (choices []*choice) {
	add := func(keyword string, refs openapi3.SchemaRefs) {
		c := &choice{}
		for i, ref := range refs {
			c.members = append(c.members, b.node(ref, n.label.child(""), below(n.pointer, keyword, strconv.Itoa(i))))
		}
		if len(refs) > 0 {
			b.read(variantWeight * len(refs))
			choices = append(choices, c)
		}
	}
	add("oneOf", n.schema.OneOf)
	add("anyOf", n.schema.AnyOf)
	if choices != nil || n.schema.Discriminator == nil {
		return choices
	}
	c := &choice{subtypes: true}
	mapping := n.schema.Discriminator.Mapping
	for _, value := range sortedKeys(mapping) {
		if target := b.components[refName(mapping[value].Ref)]; target != nil && target != n {
			c.members = append(c.members, target)
		}
	}
	for _, child := range b.subtypes[n] {
		if len(mapping) == 0 || len(child.schema.AllOf) > 1 || len(child.schema.Properties) > 0 {
			c.members = append(c.members, child)
		}
	}
	if c.members == nil {
		return nil
	}
	c.members = appendNew(nil, c.members...)
	b.read(variantWeight * len(c.members))
	return []*choice{c}
}

func (b *builder) decide(n *node, s *shape) form {
	base := *s
	base.choices, base.sources = nil, nil
	if s.external != nil || !b.grow(n, 0) {
		return form{node: n, shape: &base}
	}
	choices, nullable := b.realChoices(s)
	if len(choices) == 0 && base.types.several() {
		choices = []*choice{splitByType(n, &base)}
		base = shape{}
	}
	var decided form
	switch {
	case len(choices) == 0:
		decided = form{node: n, shape: &base}
	case b.sharesOneStruct(n, &base, choices):
		decided = form{node: n, shape: b.flattened(n, &base, choices)}
	case len(choices) > 1:
		decided = form{node: n, shape: &shape{}, unusable: "it has several oneOf or anyOf lists that are not all of objects"}
	default:
		decided = b.union(n, &base, choices[0])
	}
	decided.nullable = decided.nullable || nullable
	return decided
}

// realChoices drops null from each choice, and the choices that only constrain.
func (b *builder) realChoices(s *shape) (choices []*choice, nullable bool) {
	for _, c := range s.choices {
		kept := &choice{subtypes: c.subtypes}
		open, typed := false, false
		for _, m := range c.members {
			switch ms := b.shape(m); {
			case ms.types == typeNull, ms.saysNothing() && ms.nullable, b.isFormNull(m, c):
				nullable = true
			case ms.saysNothing():
				open = true
			default:
				typed = true
				kept.members = append(kept.members, m)
			}
		}
		if !c.worded {
			c.worded = true
			b.wordMembers(kept.members, s.discriminator)
		}
		if typed && (!open || len(s.props) > 0) {
			choices = append(choices, kept)
		} else if typed {
			// One alternative admits anything, so the others are only examples.
			kept.members = append(kept.members, &node{shape: &shape{types: s.types}, label: &label{word: "Any"}})
			choices = append(choices, kept)
		}
	}
	return choices, nullable
}

// isFormNull reports whether m is the empty string beside alternatives that are
// not strings. That is how a form clears a value, and how null is sent in one.
func (b *builder) isFormNull(m *node, c *choice) bool {
	if enum := b.shape(m).enum; !m.label.inForm || len(enum) != 1 || enum[0].json != `""` || len(c.members) == 1 {
		return false
	}
	return !slices.ContainsFunc(c.members, func(other *node) bool { return other != m && b.shape(other).types&typeString != 0 })
}

// splitByType makes a choice of a type list such as [string, integer].
func splitByType(n *node, s *shape) *choice {
	c := &choice{}
	for one := typeString; one <= typeObject; one <<= 1 {
		if s.types&one == 0 {
			continue
		}
		part := *s
		part.types = one
		part.enum = slices.DeleteFunc(slices.Clone(s.enum), func(m member) bool { return commonTypes(typeOfValue(m.json), one) == 0 })
		c.members = append(c.members, &node{shape: &part, label: n.label.child(typeWords[one]), pointer: n.pointer})
	}
	return c
}

// sharesOneStruct reports whether the alternatives only vary the properties of
// one object. A struct with them all is then easier to use than a union.
func (b *builder) sharesOneStruct(n *node, base *shape, choices []*choice) bool {
	if len(choices) == 1 && (choices[0].subtypes || len(base.props) == 0 && !n.flatten) {
		return false
	}
	for _, c := range choices {
		for _, m := range c.members {
			if len(choices) == 1 && (m.component != "" || b.shape(m).ancestors != nil) {
				return false
			}
			for _, leaf := range b.leaves(m) {
				if leaf.shape.types != typeObject {
					return false
				}
			}
		}
	}
	return true
}

// leaves returns the forms that a value of n can take.
func (b *builder) leaves(n *node) []*form {
	f := b.form(n)
	if f.variants == nil {
		return []*form{f}
	}
	return f.leaves
}

// flattened adds the properties of every alternative to base, as optional ones.
func (b *builder) flattened(n *node, base *shape, choices []*choice) *shape {
	declared, alternatives := map[string][]*node{}, 0
	for _, c := range choices {
		for _, m := range c.members {
			for _, leaf := range b.leaves(m) {
				if alternatives++; !b.grow(n, len(leaf.shape.props)) {
					return base
				}
				for name, prop := range leaf.shape.props {
					declared[name] = append(declared[name], prop)
				}
			}
		}
	}
	flat := *base
	flat.types, flat.extra = typeObject, nil
	flat.props = map[string]*node{}
	maps.Copy(flat.props, base.props)
	for _, name := range sortedKeys(declared) {
		own, declarations := base.props[name], appendNew(nil, declared[name]...)
		isEnum := func(d *node) bool { return b.form(d).isEnum() }
		switch {
		case own == nil, b.shape(own).saysNothing() && len(declared[name]) == alternatives:
		case b.shape(own).types == typeString && !isEnum(own) && slices.ContainsFunc(declarations, isEnum):
			declarations = appendNew([]*node{own}, declarations...) // to keep the values that they list
		default:
			continue
		}
		flat.props[name] = b.eitherOf(declarations, n.label.child(goname.Words(name)))
	}
	return &flat
}

// eitherOf returns a node for a property that alternatives declare differently.
func (b *builder) eitherOf(declarations []*node, name *label) *node {
	if len(declarations) == 1 {
		return declarations[0]
	}
	either := &shape{choices: []*choice{{members: declarations, worded: true}}}
	for _, d := range declarations {
		s := b.shape(d)
		either.doc = cmp.Or(either.doc, s.doc)
		either.readOnly, either.writeOnly = either.readOnly || s.readOnly, either.writeOnly || s.writeOnly
	}
	return &node{shape: either, label: name, pointer: declarations[0].pointer, property: true, flatten: true}
}
