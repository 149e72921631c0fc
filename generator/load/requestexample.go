package load

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// RequestExample returns the example of a request body of that media type, or nil. It is
// the body's own, else its schema's, else an object of its properties' examples.
// Like Examples, it is not safe for concurrent use.
func (d *Document) RequestExample(media *openapi3.MediaType, name string) jsontext.Value {
	if media == nil {
		return nil
	}
	n := d.origins[media]
	offers := []*tree.Node{n.Get("example"), n.Get("x-examples").Get(name)}
	for _, example := range n.Get("examples").Members() {
		offers = append(offers, d.sources.exampleValue(example))
	}
	if i := slices.IndexFunc(offers, func(offer *tree.Node) bool { return offer != nil }); i >= 0 {
		return offers[i].JSON()
	}
	return d.schemaExample(media.Schema, map[*openapi3.Schema]bool{})
}

// schemaExample uses each composed schema once, so that neither a cycle nor sharing makes it grow.
func (d *Document) schemaExample(ref *openapi3.SchemaRef, used map[*openapi3.Schema]bool) jsontext.Value {
	if ref == nil || ref.Value == nil || ref.Value.ReadOnly {
		return nil
	}
	schema, n := ref.Value, d.origins[ref.Value]
	own := n.Get("example")
	if list := n.Get("examples"); own == nil && list.Is(tree.List) && len(list.Kids) > 0 {
		own = list.Kids[0]
	}
	switch {
	case own != nil:
		return exampleJSON(schema, own)
	case used[schema]:
		return nil
	case len(schema.Enum) == 1:
		constant, _ := json.Marshal(schema.Enum[0])
		return constant
	}
	used[schema] = true
	members := map[string]jsontext.Value{}
	for _, part := range schema.AllOf {
		if example := d.schemaExample(part, used); example != nil && json.Unmarshal(example, &members) != nil {
			return example // it is no object
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if example := d.schemaExample(schema.Properties[name], used); example != nil {
			members[name] = example
		}
	}
	lacking := func(name string) bool {
		property := schema.Properties[name]
		return members[name] == nil && (property == nil || !property.Value.ReadOnly)
	}
	if len(members) == 0 || slices.ContainsFunc(schema.Required, lacking) {
		return nil
	}
	object, _ := json.Marshal(members, json.Deterministic(true)) // its members are JSON already
	return object
}
