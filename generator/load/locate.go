package load

import (
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// Locate returns where the value at a JSON pointer into d.API was written. It
// goes through references, and stops at the deepest value that exists.
func (d *Document) Locate(pointer string) problem.Place { return d.nodeAt(pointer).Place() }

func (d *Document) nodeAt(pointer string) *tree.Node {
	tokens := slices.Collect(jsontext.Pointer(strings.TrimPrefix(pointer, "#")).Tokens())
	var value any = d.API
	// Values that were never in the source, or moved, have no node; the tokens
	// since the last one that has are followed through the source instead.
	node, followed := d.sources.root, 0
	for i, token := range tokens {
		value = referent(value)
		if origin := d.originOf(value); origin != nil {
			node, followed = origin, i
		}
		if value = step(value, token); value == nil {
			break
		}
		origin := d.originOf(value)
		if origin == nil {
			origin = d.originOf(referent(value))
		}
		if origin != nil {
			node, followed = origin, i+1
		}
	}
	for _, token := range tokens[followed:] {
		next := node.Step(token)
		if next == nil {
			break
		}
		node = next
	}
	return node
}

// Target returns the JSONPath by which an overlay selects an operation. Overlays
// see the document before any repair, so it may differ from the path in d.API.
func (d *Document) Target(op *openapi3.Operation) string { return d.targets[op] }

func (d *Document) originOf(value any) *tree.Node {
	switch value.(type) {
	case *openapi3.T, *openapi3.PathItem, *openapi3.Operation, *openapi3.MediaType, *openapi3.Server, *openapi3.SecurityScheme,
		*openapi3.Schema, *openapi3.Parameter, *openapi3.RequestBody, *openapi3.Response, *openapi3.Header,
		*openapi3.SchemaRef, *openapi3.ParameterRef, *openapi3.RequestBodyRef, *openapi3.ResponseRef, *openapi3.HeaderRef:
		return d.origins[value]
	}
	return nil // maps and slices cannot be keys
}

// referent returns the Value of a reference, and anything else as it is.
func referent(value any) any {
	switch ref := value.(type) {
	case *openapi3.SchemaRef:
		return ref.Value
	case *openapi3.ParameterRef:
		return ref.Value
	case *openapi3.RequestBodyRef:
		return ref.Value
	case *openapi3.ResponseRef:
		return ref.Value
	case *openapi3.HeaderRef:
		return ref.Value
	case *openapi3.SecuritySchemeRef:
		return ref.Value
	}
	return value
}

// present keeps a nil pointer from becoming an interface that is not nil.
func present[T any](value *T) any {
	if value == nil {
		return nil
	}
	return value
}

func itemAt[T any](items []*T, token string) any {
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(items) {
		return items[i]
	}
	return nil
}

// step follows one token through the built document, or returns nil.
func step(value any, token string) any {
	switch v := value.(type) {
	case *openapi3.Paths:
		return present(v.Value(token))
	case *openapi3.Responses:
		return present(v.Value(token))
	case *openapi3.PathItem:
		if token == "additionalOperations" {
			return v
		}
		return present(v.Operations()[strings.ToUpper(token)])
	case map[string]*openapi3.PathItem:
		return present(v[token])
	case openapi3.Schemas:
		return present(v[token])
	case openapi3.ParametersMap:
		return present(v[token])
	case openapi3.RequestBodies:
		return present(v[token])
	case openapi3.ResponseBodies:
		return present(v[token])
	case openapi3.Headers:
		return present(v[token])
	case openapi3.SecuritySchemes:
		return present(v[token])
	case openapi3.Content:
		return present(v[token])
	case openapi3.SchemaRefs:
		return itemAt(v, token)
	case openapi3.Parameters:
		return itemAt(v, token)
	case openapi3.Servers:
		return itemAt(v, token)
	case *openapi3.Header:
		return step(&v.Parameter, token)
	}
	for name, field := range fields(value) {
		if name == token {
			return field
		}
	}
	return nil
}

// fields yields the parts of a built object that hold further objects.
func fields(value any) func(yield func(string, any) bool) {
	return func(yield func(string, any) bool) {
		each := func(names string, parts ...any) {
			for name := range strings.FieldsSeq(names) {
				if parts[0] != nil && !yield(name, parts[0]) {
					return
				}
				parts = parts[1:]
			}
		}
		switch v := value.(type) {
		case *openapi3.T:
			each("components paths servers webhooks", v.Components, v.Paths, v.Servers, v.Webhooks)
		case *openapi3.Components:
			each("schemas parameters requestBodies responses headers securitySchemes", v.Schemas, v.Parameters, v.RequestBodies, v.Responses, v.Headers, v.SecuritySchemes)
		case *openapi3.Operation:
			each("parameters requestBody responses", v.Parameters, present(v.RequestBody), v.Responses)
		case *openapi3.Parameter:
			each("schema content", present(v.Schema), v.Content)
		case *openapi3.RequestBody:
			each("content", v.Content)
		case *openapi3.Response:
			each("content headers", v.Content, v.Headers)
		case *openapi3.MediaType:
			each("schema itemSchema", present(v.Schema), present(v.ItemSchema))
		case *openapi3.Schema:
			each("properties items allOf oneOf anyOf additionalProperties patternProperties not unevaluatedProperties then else dependentSchemas contentSchema",
				v.Properties, present(v.Items), v.AllOf, v.OneOf, v.AnyOf, present(v.AdditionalProperties.Schema), v.PatternProperties, present(v.Not),
				present(v.UnevaluatedProperties.Schema), present(v.Then), present(v.Else), v.DependentSchemas, present(v.ContentSchema))
		}
	}
}
