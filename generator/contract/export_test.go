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
	return api, typed, err
}
