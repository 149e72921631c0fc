package contract

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load"
)

// TypedSchema is a schema of the document with the Go type that it was given.
type TypedSchema struct {
	Schema *openapi3.Schema
	Type   *Type
}

// BuildWithSchemas is Build, and also returns each schema that has a type, by JSON pointer.
func BuildWithSchemas(doc *load.Document) (*API, map[string]TypedSchema, error) {
	b := &builder{doc: doc}
	api, _, err := b.build(Options{})
	typed := map[string]TypedSchema{}
	for _, n := range slices.AppendSeq(slices.Collect(maps.Values(b.components)), maps.Values(b.inline)) {
		if n.form != nil && n.form.node.typ != nil {
			typed[n.pointer] = TypedSchema{n.schema, b.valueType(n)}
		}
	}
	refer := func(list []content) {
		for _, c := range list {
			if c.Schema != nil && c.Schema.Ref != "" {
				typed[c.pointer] = typed[c.Schema.Ref[1:]]
			}
		}
	}
	for _, op := range b.operations {
		for _, r := range op.responses() {
			refer(r.contents)
		}
		if body := op.spec.RequestBody; body != nil {
			_, pointer := home(body.Ref, "", nil, op.pointer+"/requestBody")
			refer(contents(body.Value.Content, pointer))
		}
	}
	return api, typed, err
}
