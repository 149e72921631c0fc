package contract

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/load"
)

// jsonTypes is a set of JSON Schema types. The empty set says nothing.
type jsonTypes uint8

const (
	typeString jsonTypes = 1 << iota
	typeInteger
	typeNumber
	typeBoolean
	typeArray
	typeObject
	typeNull

	typeScalar = typeString | typeInteger | typeNumber | typeBoolean
)

var typeByName = map[string]jsonTypes{
	"string": typeString, "integer": typeInteger, "number": typeNumber, "boolean": typeBoolean,
	"array": typeArray, "object": typeObject, "null": typeNull,
}

func (t jsonTypes) several() bool { return bits.OnesCount8(uint8(t)) > 1 }

// typeOfValue returns the type of a JSON text.
func typeOfValue(text string) jsonTypes {
	switch text[0] {
	case '"':
		return typeString
	case 't', 'f':
		return typeBoolean
	case '[':
		return typeArray
	case '{':
		return typeObject
	}
	if strings.ContainsAny(text, ".eE") {
		return typeNumber
	}
	return typeInteger
}

// shape is what a schema says once its allOf is merged.
type shape struct {
	types    jsonTypes
	format   string
	enum     []member
	props    map[string]*node
	required map[string]bool
	items    *node
	extra    *node // additionalProperties
	closed   bool  // additionalProperties is false
	external *Type

	choices       []*choice
	discriminator *openapi3.Discriminator

	nullable, readOnly, writeOnly, deprecated bool
	doc, title                                string

	minLength, maxLength int
	patterns             []string

	// sources are the nodes from elsewhere that it was merged from directly,
	// and ancestors all the components that it was merged from.
	sources, ancestors []*node
}

// member is a member of an enum.
type member struct {
	json string
	name string // if the document gives it one
	doc  string
}

// choice is one oneOf or anyOf, or the subtypes of a schema with a discriminator.
type choice struct {
	members  []*node
	subtypes bool
	worded   bool
}

// saysNothing reports whether the shape at most constrains or describes a value.
func (s *shape) saysNothing() bool {
	return s.types == 0 && len(s.choices) == 0 && s.external == nil
}

func (b *builder) shape(n *node) *shape {
	if n.shape != nil {
		return n.shape
	}
	s := &shape{}
	n.shape = s // a schema that extends itself meets what is known so far

	parts := n.parts
	if n.schema != nil {
		for i, ref := range n.schema.AllOf {
			parts = append(parts, b.node(ref, n.label, below(n.pointer, "allOf", strconv.Itoa(i))))
		}
	}
	typed, typedAndNullable := 0, 0
	for _, part := range parts {
		from := b.shape(part)
		if from == s {
			continue
		}
		b.absorb(s, from, n)
		s.ancestors = appendNew(s.ancestors, from.ancestors...)
		switch {
		case part.component != "":
			s.sources, s.ancestors = append(s.sources, part), appendNew(s.ancestors, part)
		case n.schema == nil:
			s.sources = append(s.sources, part)
		default:
			s.sources = append(s.sources, from.sources...)
		}
		if from.saysNothing() || n.schema == nil {
			s.nullable = s.nullable || from.nullable
		} else if typed++; from.nullable {
			typedAndNullable++
		}
	}
	s.nullable = s.nullable || typed > 0 && typed == typedAndNullable
	// A variant that extends its own union has made that choice.
	s.choices = slices.DeleteFunc(s.choices, func(c *choice) bool {
		return slices.ContainsFunc(c.members, func(m *node) bool {
			m = b.unwrapped(m)
			return m == n || slices.Contains(s.ancestors, m)
		})
	})
	if n.schema != nil {
		own := b.ownShape(n)
		b.absorb(s, own, n)
		s.nullable = s.nullable || own.nullable
	}
	return s
}

// unwrapped looks through an inline allOf of one reference.
func (b *builder) unwrapped(n *node) *node {
	if n.component == "" && n.schema != nil && len(n.schema.AllOf) == 1 && n.schema.AllOf[0].Ref != "" {
		return b.node(n.schema.AllOf[0], n.label, n.pointer)
	}
	return n
}

// ownShape reads the keywords of a schema, all but allOf.
func (b *builder) ownShape(n *node) *shape {
	schema := n.schema
	s := &shape{
		format: schema.Format, discriminator: schema.Discriminator, external: b.externalType(n),
		nullable: schema.Nullable, readOnly: schema.ReadOnly, writeOnly: schema.WriteOnly, deprecated: schema.Deprecated,
		doc: schema.Description, title: schema.Title, enum: members(schema),
		minLength: int(min(schema.MinLength, 1<<30)),
	}
	if schema.MaxLength != nil {
		s.maxLength = int(min(*schema.MaxLength, 1<<30))
	}
	// Only a uint64 holds this range. A far larger maximum is a way to say "no limit".
	if schema.Min != nil && *schema.Min >= 0 && schema.Max != nil && *schema.Max > 1<<63 && *schema.Max <= 1<<64 {
		s.format = "uint64"
	}
	if schema.Pattern != "" {
		s.patterns = []string{schema.Pattern}
	}
	if len(schema.Properties) > 0 {
		s.props = make(map[string]*node, len(schema.Properties))
	}
	for name, ref := range schema.Properties {
		s.props[name] = b.propertyNode(n, name, ref)
	}
	for _, name := range schema.Required {
		if s.required == nil {
			s.required = map[string]bool{}
		}
		s.required[name] = true
	}
	if schema.Items != nil {
		s.items = b.node(schema.Items, n.label.child("Item"), n.pointer+"/items")
	}
	if extra := schema.AdditionalProperties; len(schema.PatternProperties) == 0 {
		s.closed = extra.Has != nil && !*extra.Has
		if extra.Schema != nil {
			s.extra = b.node(extra.Schema, n.label.child("Value"), n.pointer+"/additionalProperties")
		}
	}
	s.choices = b.ownChoices(n)
	s.types = declaredTypes(schema, s)
	return s
}

func (b *builder) propertyNode(owner *node, name string, ref *openapi3.SchemaRef) *node {
	if ref == nil || ref.Value == nil || ref.Ref != "" {
		return b.node(ref, owner.label, owner.pointer)
	}
	word := cmp.Or(chosenName(ref.Value.Extensions), goname.Words(name))
	n := b.node(ref, owner.label.child(word), below(owner.pointer, "properties", name))
	n.property = true
	return n
}

func declaredTypes(schema *openapi3.Schema, s *shape) (types jsonTypes) {
	for _, name := range schema.Type.Slice() {
		types |= typeByName[name]
	}
	switch {
	case schema.Format == "int-or-string": // how Swagger 2.0 documents get round having no oneOf
		return typeString | typeInteger
	case types != 0:
		return types
	case s.props != nil, s.extra != nil:
		return typeObject
	case s.items != nil:
		return typeArray
	case s.format == "binary":
		return typeString
	}
	for _, m := range s.enum {
		types |= typeOfValue(m.json)
	}
	if types&typeNumber != 0 {
		types &^= typeInteger
	}
	return types
}

func members(schema *openapi3.Schema) []member {
	values := load.Enum(schema)
	names, _ := schema.Extensions["x-enum-varnames"].([]any)
	var list []member
	for i, value := range values {
		m := member{json: string(value)}
		if len(names) == len(values) {
			m.name, _ = names[i].(string)
		}
		list = append(list, m)
	}
	return list
}

// absorb merges from into s. Where the two contradict each other, from wins:
// people write allOf to mean "extend and override".
func (b *builder) absorb(s, from *shape, owner *node) {
	if from.types != 0 && s.types != 0 && commonTypes(s.types, from.types) == 0 {
		s.format, s.enum = "", nil
	}
	s.types = cmp.Or(commonTypes(s.types, from.types), from.types, s.types)
	s.enum = commonMembers(s.enum, from.enum)
	if s.props == nil {
		s.props = maps.Clone(from.props)
	} else {
		for name, prop := range from.props {
			s.props[name] = b.merge(s.props[name], prop, owner)
		}
	}
	if s.required == nil {
		s.required = maps.Clone(from.required)
	} else {
		maps.Copy(s.required, from.required)
	}
	if from.items != nil {
		s.items = b.merge(s.items, from.items, owner)
	}
	if from.extra != nil {
		s.extra = b.merge(s.extra, from.extra, owner)
	}
	s.choices = appendNew(s.choices, from.choices...)
	s.patterns = appendNew(s.patterns, from.patterns...)
	s.minLength = max(s.minLength, from.minLength)
	s.maxLength = tighterMax(s.maxLength, from.maxLength)
	s.format, s.doc, s.title = cmp.Or(from.format, s.format), cmp.Or(from.doc, s.doc), cmp.Or(from.title, s.title)
	s.external, s.discriminator = cmp.Or(from.external, s.external), cmp.Or(from.discriminator, s.discriminator)
	s.closed, s.deprecated = s.closed || from.closed, s.deprecated || from.deprecated
	s.readOnly, s.writeOnly = s.readOnly || from.readOnly, s.writeOnly || from.writeOnly
}

// tighterMax returns the lower of two bounds, of which 0 is none.
func tighterMax(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

func commonTypes(a, b jsonTypes) jsonTypes {
	common := a & b
	if common&typeNumber == 0 && (a|b)&typeInteger != 0 && a&(typeInteger|typeNumber) != 0 && b&(typeInteger|typeNumber) != 0 {
		common |= typeInteger
	}
	return common
}

func commonMembers(earlier, later []member) []member {
	if len(later) == 0 {
		return earlier
	}
	if len(earlier) > 0 {
		listed := memberSet(earlier)
		if common := slices.DeleteFunc(slices.Clone(later), func(m member) bool { return !listed[m.json] }); len(common) > 0 {
			return common
		}
	}
	return later
}

func memberSet(list []member) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, m := range list {
		set[m.json] = true
	}
	return set
}

// twin returns a schema from elsewhere to which s adds only descriptions and
// constraints, so that one Go type serves both.
func (b *builder) twin(s *shape) (twin *node) {
	for _, source := range s.sources {
		if (twin == nil || twin.component == "" && source.component != "") && sameStructure(s, b.shape(source)) {
			twin = source
		}
	}
	return twin
}

func sameStructure(s, other *shape) bool {
	// "type: object" beside a reference to a union of objects adds nothing.
	if s.types != other.types && len(other.choices) == 0 || s.format != other.format || s.items != other.items ||
		s.extra != other.extra || s.external != other.external || !slices.Equal(s.choices, other.choices) ||
		!maps.Equal(s.props, other.props) {
		return false
	}
	for name := range s.props {
		if s.required[name] != other.required[name] {
			return false
		}
	}
	if len(other.choices) > 0 {
		return true
	}
	listed := memberSet(other.enum)
	return !slices.ContainsFunc(s.enum, func(m member) bool { return !listed[m.json] })
}
