package contract

import (
	"cmp"
	"maps"
	"math/bits"
	"reflect"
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
	// A shape shares the maps of its part until it adds to them.
	ownsProps, ownsRequired bool

	choices       []*choice
	discriminator *openapi3.Discriminator

	nullable, readOnly, writeOnly, deprecated bool
	doc, title                                string

	minLength, maxLength int
	patterns             []string

	// sources are the nodes from elsewhere that it was merged from directly,
	// and ancestors all the components that it was merged from.
	sources   []*node
	ancestors *lineage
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

	// What hasChosen has found.
	isMember map[*node]bool
	chosenBy map[*lineage]bool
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
		s.ancestors = s.ancestors.with(part, from.ancestors)
		switch {
		case part.component != "", n.schema == nil:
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
	s.choices = slices.DeleteFunc(s.choices, func(c *choice) bool { return b.hasChosen(n, c) })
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
	b.read(len(s.props) + len(s.required) + len(s.enum))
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
	s.enum = b.commonMembers(s.enum, from.enum)
	listed := len(s.choices) + len(s.patterns)
	if !b.grow(owner, 0) {
		return
	}
	copied := mergeMaps(&s.props, &s.ownsProps, from.props, &from.ownsProps, func(earlier, later *node) *node { return b.merge(earlier, later, owner) })
	copied += mergeMaps(&s.required, &s.ownsRequired, from.required, &from.ownsRequired, func(_, later bool) bool { return later })
	if from.items != nil {
		s.items = b.merge(s.items, from.items, owner)
	}
	if from.extra != nil {
		s.extra = b.merge(s.extra, from.extra, owner)
	}
	s.choices = appendNew(s.choices, from.choices...)
	s.patterns = appendNew(s.patterns, from.patterns...)
	b.grow(owner, copied+len(s.choices)+len(s.patterns)-listed)
	s.minLength = max(s.minLength, from.minLength)
	s.maxLength = tighterMax(s.maxLength, from.maxLength)
	s.format, s.doc, s.title = cmp.Or(from.format, s.format), cmp.Or(from.doc, s.doc), cmp.Or(from.title, s.title)
	s.external, s.discriminator = cmp.Or(from.external, s.external), cmp.Or(from.discriminator, s.discriminator)
	s.closed, s.deprecated = s.closed || from.closed, s.deprecated || from.deprecated
	s.readOnly, s.writeOnly = s.readOnly || from.readOnly, s.writeOnly || from.writeOnly
}

// mergeMaps adds from to *into, and returns how many entries that made. A map
// is copied before the first change by a shape that does not own it.
func mergeMaps[V comparable](into *map[string]V, owned *bool, from map[string]V, fromOwned *bool, merge func(earlier, later V) V) (made int) {
	if *into == nil || sameMap(*into, from) {
		*into, *owned, *fromOwned = from, false, false
		return 0
	}
	for name, later := range from {
		earlier, held := (*into)[name]
		merged := merge(earlier, later)
		if merged == earlier {
			continue
		}
		if !*owned {
			*into, *owned, made = maps.Clone(*into), true, len(*into)
		}
		if (*into)[name] = merged; !held {
			made++
		}
	}
	return made
}

// sameMap reports whether two maps are one.
func sameMap[V any](x, y map[string]V) bool {
	return reflect.ValueOf(x).UnsafePointer() == reflect.ValueOf(y).UnsafePointer()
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

// twin returns a schema from elsewhere to which s adds only descriptions and
// constraints, so that one Go type serves both.
func (b *builder) twin(s *shape) (twin *node) {
	for _, source := range s.sources {
		if (twin == nil || twin.component == "" && source.component != "") && b.sameStructure(s, b.shape(source)) {
			twin = source
		}
	}
	return twin
}

func (b *builder) sameStructure(s, other *shape) bool {
	// "type: object" beside a reference to a union of objects adds nothing.
	if s.types != other.types && len(other.choices) == 0 || s.format != other.format || s.items != other.items ||
		s.extra != other.extra || s.external != other.external || !slices.Equal(s.choices, other.choices) ||
		!sameMap(s.props, other.props) && !maps.Equal(s.props, other.props) {
		return false
	}
	if !sameMap(s.required, other.required) && (s.requiresMore(other) || other.requiresMore(s)) {
		return false
	}
	return len(other.choices) > 0 || b.within(s.enum, other.enum)
}

// requiresMore reports whether s requires a property that other does not.
func (s *shape) requiresMore(other *shape) bool {
	for name := range s.required {
		if s.props[name] != nil && !other.required[name] {
			return true
		}
	}
	return false
}
