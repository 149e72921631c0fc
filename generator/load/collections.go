package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// A slice or map has one type for all that it holds. This file reads the keywords
// that give types by position or by name as items and additionalProperties, where
// they come to the same, and warns where they do not.

// isBlank reports whether a schema gives its values no type.
func isBlank(n *tree.Node) bool {
	return !namesType(n) && !slices.ContainsFunc(n.Members(), func(member *tree.Node) bool {
		return !isExtension(member.Key) && !slices.Contains([]string{"title", "description", "$comment", "example", "examples", "default", "not"}, member.Key)
	})
}

func allEqual(schemas []*tree.Node) bool {
	return !slices.ContainsFunc(schemas, func(n *tree.Node) bool { return !tree.Equal(n, schemas[0]) })
}

func allBlank(schemas []*tree.Node) bool {
	return !slices.ContainsFunc(schemas, func(n *tree.Node) bool { return !isBlank(n) })
}

// appliesOthers reports whether further schemas may evaluate the items or members of a value.
func appliesOthers(n *tree.Node) bool {
	return slices.ContainsFunc(n.Members(), func(member *tree.Node) bool {
		return slices.Contains([]string{"$ref", "allOf", "oneOf", "anyOf", "if", "contains", "dependentSchemas"}, member.Key)
	})
}

var anyName = []string{"", ".", ".*", ".+", "^.*", "^.+", "^.*$", "^.+$"}

func (b *schemaBuilder) readPatterns(s *openapi3.Schema, n *tree.Node) {
	keyword := n.Get("patternProperties")
	if keyword.Absent() {
		return
	}
	patterns := b.object(keyword).Members()
	if len(patterns) == 0 {
		return
	}
	rest := cmp.Or(n.Get("additionalProperties"), n.Get("unevaluatedProperties"))
	coversAll := isFalse(rest) || tree.Equal(cmp.Or(rest, keyword), patterns[0]) ||
		slices.ContainsFunc(patterns, func(p *tree.Node) bool { return slices.Contains(anyName, p.Key) })
	// Beside properties, an unlisted member is likelier one that the server has added since.
	if coversAll && allEqual(patterns) && !allBlank(patterns) && len(s.Properties) == 0 && !appliesOthers(n) {
		s.AdditionalProperties = openapi3.BoolSchema{Schema: b.schema(patterns[0])}
		return
	}
	if !allBlank(patterns) {
		b.warn(keyword, "raw JSON", "the members that these patterns match stay raw JSON, because other members may have other types")
	}
	s.PatternProperties = openapi3.Schemas{}
	for _, pattern := range patterns {
		s.PatternProperties[pattern.Key] = b.schema(pattern)
	}
}

func (b *schemaBuilder) completeArray(s *openapi3.Schema, n *tree.Node) {
	items, unevaluated := n.Get("items"), n.Get("unevaluatedItems")
	switch tuple := n.Get("prefixItems"); {
	case tuple != nil:
		s.Items = b.tupleItems(s, tuple, cmp.Or(items, unevaluated))
	case items.Is(tree.List): // a tuple of earlier drafts
		s.Items = b.tupleItems(s, items, n.Get("additionalItems"))
	case items != nil || isBlank(unevaluated):
	case appliesOthers(n):
		b.warn(unevaluated, "raw JSON", "unevaluatedItems gives no type here, because other schemas may evaluate the items")
	default:
		s.Items = b.schema(unevaluated)
	}
	if s.Items != nil || !s.Type.Includes(openapi3.TypeArray) {
		return
	}
	s.Items = b.freeForm(n)
	if strings.HasPrefix(b.version, "3.0") && len(s.AllOf)+len(s.OneOf)+len(s.AnyOf) == 0 {
		b.warn(n, "array without items", "the array does not say what it holds; its items may be any value")
	}
}

// tupleItems returns the schema of every item, given those of the first ones and of the rest.
func (b *schemaBuilder) tupleItems(s *openapi3.Schema, tuple, rest *tree.Node) *openapi3.SchemaRef {
	schemas := slices.Clone(tuple.Kids)
	ends := isFalse(rest) || s.MaxItems != nil && *s.MaxItems <= uint64(len(schemas))
	if !ends && rest != nil {
		schemas = append(schemas, rest)
	}
	switch {
	case !tuple.Is(tree.List) || allBlank(schemas):
	case allEqual(schemas) && (ends || rest != nil):
		return b.schema(schemas[0])
	default:
		b.warn(tuple, "raw JSON", "the items of this tuple stay raw JSON, because they need not be of one type")
	}
	return b.freeForm(tuple)
}
