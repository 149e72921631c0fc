package load_test

import "testing"

func actions(text string) string { return "overlay: 1.0.0\nactions:\n" + text }

func TestOverlaysChangeTheDocument(t *testing.T) {
	api := getA(v30, "tags: [a, b, c, d], summary: Old, deprecated: true")
	run(t, []scenario{{
		name: "actions see the ones before",
		api:  api,
		files: files{"overlay.yaml": actions(`
- {target: "$.paths['/a'].get", update: {summary: New, tags: [e], x-tenaz-key: {header: K}}}
- {target: "$..tags[?@ == 'a' || @ == 'c']", remove: true}
- {target: "$..tags[0]", update: first}
- {target: "$..tags", update: f}
- {target: "$..deprecated", remove: true}
- {target: "$.paths.*[?@.summary == 'New' && !@.deprecated]['x-tenaz-key']", update: {maxLength: 9}}
- {target: "$.info.title", copy: "$.paths['/a'].get.summary"}`)},
		want: map[string]string{
			get:           `{"summary":"New","tags":["first","d","e","f"],"x-tenaz-key":{"header":"K","maxLength":9},"responses":{"204":{"description":"Done"}}}`,
			"/info/title": `"New"`,
		},
	}, {
		name:  "an alias is changed apart from its anchor",
		api:   schemaA(v31, "&s {properties: {a: {}}}\n  B: *s"),
		files: files{"overlay.yaml": actions("- {target: $.components.schemas.B.properties.a, update: {x-go-type: int}}")},
		want:  map[string]string{a + "/properties/a": "{}", "/components/schemas/B/properties/a": `{"x-go-type":"int"}`},
	}, {
		name:  "only the overlay's part of an import counts",
		api:   schemaA(v31, "{x-go-type: theirs.T, x-go-type-import: {path: theirs, name: theirs}}"),
		files: files{"overlay.yaml": actions("- {target: $.components.schemas.A, update: {x-go-type: big.Int, x-go-type-import: {path: math/big}}}")},
		want:  map[string]string{a: `{"x-go-type":"big.Int","x-go-type-import":{"path":"math/big"}}`},
	}, {
		name: "operations and components in other files",
		api:  schemaA(v31, "{$ref: sub/a.yaml}") + "paths: {/a: {$ref: sub/item.yaml}}",
		files: files{
			"sub/a.yaml":    "properties: {id: {}}",
			"sub/item.yaml": "get: {$ref: get.yaml}",
			"sub/get.yaml":  "requestBody: {content: {a/b: {schema: {$ref: a.yaml}}}}",
			"overlay.yaml": actions(`
- {target: $.paths.*.get.requestBody, update: {required: true}}
- {target: $.components.schemas.A.properties, update: {self: {$ref: '#/components/schemas/A'}}}`),
		},
		want: map[string]string{
			get + "/requestBody":  `{"required":true,"content":{"a/b":{"schema":` + refTo("A") + `}}}`,
			"/components/schemas": `{"A":{"properties":{"id":{},"self":` + refTo("A") + `}}}`,
		},
	}, {
		name:  "a remote reference is redirected",
		api:   schemaA(v31, "{$ref: 'http://127.0.0.1:1/a.yaml'}"),
		files: files{"a.yaml": "title: Saved", "overlay.yaml": actions("- {target: $.components.schemas.A, update: {$ref: a.yaml}}")},
		want:  map[string]string{a: `{"title":"Saved"}`},
	}, {
		name:   "a problem points into the overlay",
		api:    api,
		files:  files{"overlay.yaml": actions("- {target: $.info, update: {x-tenaz-key: false}}")},
		errors: []string{"overlay.yaml:3:29 (/actions/0/update/x-tenaz-key): x-tenaz-key has no effect here; it belongs on the document, an operation or a parameter"},
	}, {
		name:   "a target that matches nothing",
		api:    api,
		files:  files{"overlay.yaml": actions("- {target: $.paths.b, remove: true}")},
		errors: []string{"overlay.yaml:3:4 (/actions/0/target): $.paths.b matches nothing in the document"},
	}, {
		name:   "a misspelt action",
		api:    api,
		files:  files{"overlay.yaml": actions("- {target: $.info, updates: {}}")},
		errors: []string{`overlay.yaml:3:20 (/actions/0/updates): an action has no field "updates"; it takes target, description, update, remove and copy`},
	}, {
		name:   "not an overlay",
		api:    api,
		files:  files{"overlay.yaml": "openapi: 3.0.0"},
		errors: []string{`overlay.yaml:1:1: this is not an OpenAPI Overlay: it lacks "overlay: 1.0.0"`},
	}})
}
