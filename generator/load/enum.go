package load

import (
	"math"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// Enum returns the members of a schema's enum as exact JSON, in the document's
// order. They fit the schema's type, and none is null or repeated.
func Enum(s *openapi3.Schema) []jsontext.Value {
	var members []jsontext.Value
	for _, member := range s.Enum {
		if text, err := json.Marshal(member, json.Deterministic(true)); err == nil && member != nil {
			members = append(members, text)
		}
	}
	return members
}

func (b *schemaBuilder) readEnum(s *openapi3.Schema, n *tree.Node) {
	list := n.Get("enum")
	var members []*tree.Node
	if constant := n.Get("const"); constant != nil {
		members = []*tree.Node{constant}
	} else {
		members = b.enumMembers(list)
	}
	if len(members) == 0 {
		return
	}
	if s.Type.Is(openapi3.TypeArray) && members[0].Scalar() {
		b.moveEnumToItems(s, n, members)
		return
	}
	kept := b.setEnum(s, members)
	for key, value := range s.Extensions {
		if texts, ok := value.([]any); ok && parallelsEnum(key) && len(texts) == len(members) {
			aligned := make([]any, len(kept))
			for i, index := range kept {
				aligned[i] = texts[index]
			}
			s.Extensions[key] = aligned
		}
	}
}

func (b *schemaBuilder) enumMembers(list *tree.Node) []*tree.Node {
	if referenceOf(list) != nil {
		if _, err := b.chain(list); err != nil {
			b.tolerate(err, "any value of the type is allowed")
			return nil
		}
		if list = b.inline(list); list.Get("enum") != nil {
			list = list.Get("enum")
		}
	}
	switch {
	case list.Is(tree.Map):
		b.wrongType(list, "a list", "ignored")
		return nil
	case list.Is(tree.List) && len(list.Kids) == 0:
		b.warn(list, "empty enum", "the enum has no members; any value of the type is allowed")
	}
	return b.list(list)
}

func (b *schemaBuilder) moveEnumToItems(s *openapi3.Schema, n *tree.Node, members []*tree.Node) {
	items := n.Get("items")
	if referenceOf(n) != nil || referenceOf(items) != nil || items.Get("enum") != nil {
		b.warn(members[0].Parent, "enum against type", "the members are not arrays, and the items have a type of their own; ignored")
		return
	}
	b.warn(members[0].Parent, "enum against type", "the members are not arrays; read as the enum of the items")
	// The items have not been read yet, and their type decides the members'.
	b.finishers = append(b.finishers, func() { b.setEnum(s.Items.Value, members) })
}

// setEnum returns the indexes of the members that it kept.
func (b *schemaBuilder) setEnum(s *openapi3.Schema, members []*tree.Node) (kept []int) {
	seen := make(map[any]bool, len(members))
	null := false
	for i, member := range members {
		if member.Is(tree.Null) && !spelledOut(member, s) {
			null = true
			continue
		}
		value, fit := conform(member, s.Type)
		switch fit {
		case unfit:
			b.warn(member, "enum against type", "%s is not of type %s; left out", brief(member), strings.Join(s.Type.Slice(), " or "))
			continue
		case converted:
			b.warn(member, "enum against type", "%s is not of type %s; read as one", brief(member), strings.Join(s.Type.Slice(), " or "))
		}
		identity := value
		if raw, ok := value.(jsontext.Value); ok {
			identity = [1]string{string(raw)}
		}
		if seen[identity] {
			b.warn(member, "repeated enum member", "%s is listed twice", brief(member))
			continue
		}
		seen[identity] = true
		s.Enum, kept = append(s.Enum, value), append(kept, i)
	}
	s.Nullable = s.Nullable || null
	if null && len(members) == 1 && s.Type == nil {
		s.Type = &openapi3.Types{openapi3.TypeNull}
	}
	return kept
}

// spelledOut reports whether a YAML null is rather a word, such as the NULL of
// [ASC, DESC, NULL], in a string schema that does not allow null.
func spelledOut(member *tree.Node, s *openapi3.Schema) bool {
	return (member.Text == "NULL" || member.Text == "Null") && s.Type.Is(openapi3.TypeString) && !s.Nullable
}

func brief(n *tree.Node) string {
	if text := n.JSON(); len(text) <= 60 {
		return string(text)
	}
	return n.Kind.String()
}

type fitness int

const (
	fits fitness = iota
	converted
	unfit
)

// conform returns n as a value of one of the types: a string, bool or float64,
// or exact JSON where none of those would hold it.
func conform(n *tree.Node, types *openapi3.Types) (any, fitness) {
	allows := func(name string) bool { return types == nil || types.Includes(name) }
	switch {
	case n.Is(tree.String) && allows(openapi3.TypeString):
		return n.Text, fits
	case n.Is(tree.Bool) && allows(openapi3.TypeBoolean):
		return n.True(), fits
	case n.Is(tree.List) && allows(openapi3.TypeArray), n.Is(tree.Map) && allows(openapi3.TypeObject):
		return n.JSON(), fits
	case n.Is(tree.List) || n.Is(tree.Map):
		return nil, unfit
	}
	if number, whole := exactNumber(n.Text); number != nil && (allows(openapi3.TypeNumber) || whole && allows(openapi3.TypeInteger)) {
		if n.Is(tree.Number) {
			return number, fits
		}
		return number, converted
	}
	if allows(openapi3.TypeString) {
		if n.File.YAML { // the quotes were merely left out
			return n.Text, fits
		}
		return n.Text, converted
	}
	if truth, ok := parseBool(n.Text); ok && allows(openapi3.TypeBoolean) {
		return truth, converted
	}
	return nil, unfit
}

func exactNumber(text string) (number any, whole bool) {
	text, ok := tree.JSONNumber(text)
	if !ok {
		return nil, false
	}
	float, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(float) >= 1<<53 {
		return jsontext.Value(text), !strings.ContainsAny(text, ".eE")
	}
	return float, float == math.Trunc(float)
}

// readSamples keeps a schema's default and short examples, where they are
// scalars: they show the form of a key or a tag.
func (b *schemaBuilder) readSamples(s *openapi3.Schema, n *tree.Node) {
	if preset := n.Get("default"); preset.Scalar() {
		value, fit := conform(preset, s.Type)
		if fit != fits {
			b.warn(preset, "default against type", "the default %s is not of type %s; it is the server's to apply, so the client is the same", brief(preset), strings.Join(s.Type.Slice(), " or "))
		}
		s.Default = value
	}
	if !s.Type.Includes(openapi3.TypeString) {
		return
	}
	s.Example = shortSample(n.Get("example"), s.Type)
	if examples := n.Get("examples"); examples.Is(tree.List) {
		for _, example := range examples.Kids {
			if value := shortSample(example, s.Type); value != nil {
				s.Examples = append(s.Examples, value)
			}
		}
	}
}

func shortSample(n *tree.Node, types *openapi3.Types) any {
	const longest = 512
	if !n.Scalar() || len(n.Text) > longest {
		return nil
	}
	if value, fit := conform(n, types); fit != unfit {
		return value
	}
	return n.Any()
}
