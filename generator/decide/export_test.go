package decide

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/load"
)

// TypedSchema is a schema of the document with the Go type that it was given.
type TypedSchema struct {
	Schema *openapi3.Schema
	Type   *contract.Type
}

// BuildWithSchemas is Build, and also returns each schema that has a type, by JSON pointer.
func BuildWithSchemas(doc *load.Document) (*contract.API, map[string]TypedSchema, error) {
	api, from, _, err := build(doc, Options{})
	if err != nil {
		return nil, nil, err
	}
	typed := map[string]TypedSchema{}
	for _, w := range slices.AppendSeq(slices.Collect(maps.Values(from.reader.Components)), maps.Values(from.reader.Inline)) {
		if w.Resolved != nil && from.types.Types[w.Resolved.Written] != nil {
			typed[w.Pointer] = TypedSchema{w.Schema, from.types.ValueType(w)}
		}
	}
	refer := func(list []operations.Content) {
		for _, c := range list {
			if c.Schema != nil && c.Schema.Ref != "" {
				typed[c.Pointer] = typed[c.Schema.Ref[1:]]
			}
		}
	}
	for _, op := range from.all {
		for _, r := range op.Responses() {
			refer(r.Contents)
		}
		if body := op.Spec.RequestBody; body != nil {
			_, pointer := operations.Home(body.Ref, "", nil, op.Pointer+"/requestBody")
			refer(operations.Contents(body.Value.Content, pointer))
		}
	}
	return api, typed, err
}
