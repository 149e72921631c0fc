//go:build unix

package realapis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/keygrammar"
)

const (
	// Optional properties are filled down to richDepth, required ones to deepest.
	richDepth = 4
	deepest   = 16
)

var formatted = map[string]string{
	"byte": "dGV4dA==", "date": "2030-01-02", "date-time": "2030-01-02T03:04:05Z", "time": "03:04:05Z", "duration": "PT5M",
	"email": "user@example.com", "hostname": "example.com", "ip": "192.0.2.1", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
	"uri": "https://example.com/a?b=c", "uri-reference": "/a?b=c", "url": "https://example.com/a?b=c",
	"uuid": "0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d",
}

// sampler makes JSON values that fit a schema. Its text is what it prefers for
// a free string.
type sampler struct{ text string }

// value gives the richest valid value that it can find.
func (g sampler) value(s *openapi3.Schema, depth int) (value any, ok bool) {
	if depth > deepest {
		return nil, false
	}
	for _, at := range slices.Compact([]int{depth, max(depth, richDepth)}) {
		for _, variant := range variants(s) {
			value := cmp.Or(g.build(variant, at), variant.Example)
			if value != nil && s.VisitJSON(value, openapi3.VisitAsRequest()) == nil {
				return value, true
			}
		}
	}
	return s.Example, s.Example != nil && s.VisitJSON(s.Example, openapi3.VisitAsRequest()) == nil
}

// variants gives a flat schema for each alternative of s.
func variants(s *openapi3.Schema) []*openapi3.Schema {
	flat := flatten(s)
	alternatives := slices.Concat(flat.OneOf, flat.AnyOf)
	if len(alternatives) == 0 {
		return []*openapi3.Schema{flat}
	}
	flat.OneOf, flat.AnyOf = nil, nil
	var all []*openapi3.Schema
	for _, alternative := range alternatives {
		for _, inner := range variants(alternative.Value) {
			all = append(all, merge(inner, flat))
		}
	}
	return all
}

func flatten(s *openapi3.Schema) *openapi3.Schema {
	flat := merge(s, &openapi3.Schema{})
	for _, part := range s.AllOf {
		flat = merge(flat, flatten(part.Value))
	}
	return flat
}

// merge gives a with what only b says. It is rough, since values are checked.
func merge(a, b *openapi3.Schema) *openapi3.Schema {
	m := *a
	m.AllOf = nil
	m.Type, m.Items, m.Const = cmp.Or(a.Type, b.Type), cmp.Or(a.Items, b.Items), cmp.Or(a.Const, b.Const)
	m.Format, m.Pattern = cmp.Or(a.Format, b.Format), cmp.Or(a.Pattern, b.Pattern)
	m.MinLength, m.MaxLength = max(a.MinLength, b.MinLength), cmp.Or(a.MaxLength, b.MaxLength)
	m.Min, m.Max, m.MinItems = cmp.Or(a.Min, b.Min), cmp.Or(a.Max, b.Max), max(a.MinItems, b.MinItems)
	m.ReadOnly = a.ReadOnly || b.ReadOnly
	m.Enum, m.Required = slices.Concat(a.Enum, b.Enum), slices.Concat(a.Required, b.Required)
	m.OneOf, m.AnyOf = slices.Concat(a.OneOf, b.OneOf), slices.Concat(a.AnyOf, b.AnyOf)
	m.Properties = openapi3.Schemas{}
	maps.Copy(m.Properties, b.Properties)
	maps.Copy(m.Properties, a.Properties)
	return &m
}

func (g sampler) build(s *openapi3.Schema, depth int) any {
	switch {
	case s.Const != nil:
		return s.Const
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type.Includes("object"), len(s.Properties) > 0:
		return g.object(s, depth)
	case s.Type.Includes("array"):
		return g.array(s, depth)
	case s.Type.Includes("boolean"):
		return true
	case s.Type.Includes("integer"), s.Type.Includes("number"):
		return number(s)
	}
	return g.string(s)
}

func (g sampler) object(s *openapi3.Schema, depth int) map[string]any {
	members := map[string]any{}
	for name, property := range s.Properties {
		flat := flatten(property.Value)
		// The driver fills in files.
		if flat.ReadOnly || flat.Format == "binary" || depth >= richDepth && !slices.Contains(s.Required, name) {
			continue
		}
		if value, ok := g.value(property.Value, depth+1); ok {
			members[name] = value
		}
	}
	if extra := s.AdditionalProperties.Schema; extra != nil && depth < richDepth {
		if value, ok := g.value(extra.Value, depth+1); ok {
			members["extra"] = value
		}
	}
	return members
}

func (g sampler) array(s *openapi3.Schema, depth int) []any {
	if s.Items == nil {
		return []any{}
	}
	item, ok := g.value(s.Items.Value, depth+1)
	if !ok {
		return []any{}
	}
	count := max(int(s.MinItems), 1)
	// A second item brings out how parameters and form fields are joined.
	if depth <= 1 && !s.UniqueItems && s.MaxItems == nil {
		count++
	}
	return slices.Repeat([]any{item}, count)
}

func number(s *openapi3.Schema) float64 {
	n := 7.0
	if low := cmp.Or(s.Min, s.ExclusiveMin.Value); low != nil {
		n = max(n, math.Floor(*low)+1)
	}
	if s.Max != nil {
		n = min(n, *s.Max)
	}
	return n
}

func (g sampler) string(s *openapi3.Schema) string {
	if text, known := formatted[s.Format]; known {
		return text
	}
	spec := keygrammar.Spec{Min: int(s.MinLength)}
	if s.MaxLength != nil {
		spec.Max = int(min(*s.MaxLength, math.MaxInt32))
	}
	if s.Pattern != "" {
		spec.Patterns = []string{s.Pattern}
	} else if len(g.text) >= 2*spec.Min && (spec.Max == 0 || len(g.text) <= spec.Max) {
		return g.text
	}
	plan, err := keygrammar.Compile(spec)
	if err != nil || len(plan.Shape) == 0 {
		return formatted["uuid"]
	}
	var text strings.Builder
	for _, run := range plan.Shape {
		choices := append(strings.Split(run.Alphabet, ""), run.Words...)
		text.WriteString(strings.Repeat(choices[len(choices)/2], run.Length))
	}
	return text.String()
}
