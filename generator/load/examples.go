package load

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// An Example is a value that the document offers for a schema.
type Example struct {
	Schema string // JSON pointer into Document.API
	Value  jsontext.Value
	Place  problem.Place
}

// Examples yields the examples of the component schemas, of the schemas below
// them, and of request and response bodies. It may read further files, so it
// is not safe for concurrent use.
func (d *Document) Examples() iter.Seq[Example] {
	return func(yield func(Example) bool) {
		w := exampleWalk{Document: d, yield: yield}
		all := d.API.Components
		for name, schema := range sorted(all.Schemas) {
			w.schema("/components/schemas/"+name, schema)
		}
		for name, body := range sorted(all.RequestBodies) {
			w.content("/components/requestBodies/"+name, body.Value.Content)
		}
		for name, response := range sorted(all.Responses) {
			w.content("/components/responses/"+name, response.Value.Content)
		}
		for path, item := range sorted(d.API.Paths.Map()) {
			for method, op := range sorted(item.Operations()) {
				w.operation("/paths/"+path+"/"+strings.ToLower(method), op)
			}
		}
	}
}

// sorted yields a map in order, with its keys escaped for a JSON pointer.
func sorted[M ~map[string]V, V any](m M) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(tree.Escape(key), m[key]) {
				return
			}
		}
	}
}

type exampleWalk struct {
	*Document
	yield   func(Example) bool
	stopped bool
}

func (w *exampleWalk) offer(pointer string, schema *openapi3.Schema, n *tree.Node) {
	if n == nil || w.stopped {
		return
	}
	w.stopped = !w.yield(Example{Schema: pointer, Value: exampleJSON(schema, n), Place: n.Place()})
}

// exampleJSON reads a bare YAML scalar as text where the schema is of a string.
func exampleJSON(schema *openapi3.Schema, n *tree.Node) jsontext.Value {
	if n.Scalar() && n.File.YAML && schema.Type.Is(openapi3.TypeString) {
		n = n.Copy()
		n.Kind = tree.String
	}
	return n.JSON()
}

func (w *exampleWalk) operation(pointer string, op *openapi3.Operation) {
	if body := op.RequestBody; body != nil && body.Ref == "" {
		w.content(pointer+"/requestBody", body.Value.Content)
	}
	for status, response := range sorted(op.Responses.Map()) {
		if response.Ref == "" {
			w.content(pointer+"/responses/"+status, response.Value.Content)
		}
	}
}

func (w *exampleWalk) content(holder string, content openapi3.Content) {
	for name, media := range sorted(content) {
		if media.Schema == nil || w.stopped {
			continue
		}
		pointer, n := holder+"/content/"+name+"/schema", w.origins[media]
		w.offer(pointer, media.Schema.Value, n.Get("example"))
		for _, example := range n.Get("examples").Members() {
			// Swagger 2.0 lists bare values by media type.
			if tree.Escape(example.Key) != name {
				example = w.sources.exampleValue(example)
			}
			w.offer(pointer, media.Schema.Value, example)
		}
		w.schema(pointer, media.Schema)
	}
}

func (w *exampleWalk) schema(pointer string, ref *openapi3.SchemaRef) {
	if ref.Ref != "" || w.stopped {
		return
	}
	n := w.origins[ref.Value]
	if n.Get("type").Str() != openapi3.TypeArray || ref.Value.Type != nil { // not the items made up for an array
		w.offer(pointer, ref.Value, n.Get("example"))
		if examples := n.Get("examples"); examples.Is(tree.List) {
			for _, example := range examples.Kids {
				w.offer(pointer, ref.Value, example)
			}
		}
	}
	for keyword, field := range fields(ref.Value) {
		switch below := field.(type) {
		case *openapi3.SchemaRef:
			w.schema(pointer+"/"+keyword, below)
		case openapi3.SchemaRefs:
			for i, schema := range below {
				w.schema(pointer+"/"+keyword+"/"+strconv.Itoa(i), schema)
			}
		case openapi3.Schemas:
			for name, schema := range sorted(below) {
				w.schema(pointer+"/"+keyword+"/"+name, schema)
			}
		}
	}
}
