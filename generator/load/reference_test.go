package load_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/load"
)

func refTo(name string) string { return `{"$ref":"#/components/schemas/` + name + `"}` }

func TestReferencesBecomeComponents(t *testing.T) {
	twins := files{"billing/models/address.yaml": "title: bill", "postal/models/address.yaml": "items: {$ref: ../../billing/models/address.yaml}"}
	twinNames := map[string]string{
		"/components/schemas/billing_address": `{"title":"bill"}`,
		"/components/schemas/postal_address":  `{"items":` + refTo("billing_address") + `}`,
	}
	run(t, []scenario{{
		name: "files of one name", files: twins, want: twinNames,
		api: schemaA(v31, "{oneOf: [{$ref: billing/models/address.yaml}, {$ref: postal/models/address.yaml}]}"),
	}, {
		name: "files of one name, found the other way round", files: twins, want: twinNames,
		api: schemaA(v31, "{$ref: '#/components/schemas/B'}\n  B: {not: {$ref: postal/models/address.yaml}}"),
	}, {
		name:  "a component takes a file as its own",
		api:   schemaA(v31, "{$ref: pet.json}\n  B: {$ref: ./pet.json}"),
		files: files{"pet.json": `{"items": {"$ref": "#"}}`},
		want:  map[string]string{"/components/schemas": `{"A":{"items":` + refTo("A") + `},"B":` + refTo("A") + `}`},
	}, {
		name: "the middle of a schema",
		api: schemaA(v31, `{properties: {tag: {enum: [a]}, id: {type: string}}}
  B: {oneOf: [{$ref: '#/components/schemas/A/properties/tag'}, {$ref: '#/components/schemas/A/properties/id'}]}`),
		want: map[string]string{"/components/schemas": `{"A_tag":{"enum":["a"]},
			"A":{"properties":{"tag":` + refTo("A_tag") + `,"id":{"type":"string"}}},
			"B":{"oneOf":[` + refTo("A_tag") + `,{"type":"string"}]}}`},
	}, {
		name: "$defs, $anchor and $id",
		api: schemaA(v31, `{$id: 'https://example.com/a', oneOf: [{$ref: '#/$defs/one'}, {$ref: '#second'}, {$ref: b}], $defs: {one: {}, two: {$anchor: second}}}
  B: {$id: 'https://example.com/b'}`),
		want: map[string]string{a + "/oneOf": "[" + refTo("one") + "," + refTo("two") + "," + refTo("B") + "]"},
	}, {
		name:  "escapes",
		api:   schemaA(v31, "{oneOf: [{$ref: 'my%20pet.yaml'}, {$ref: '#/components/schemas/List%C2%ABa~1b%C2%BB'}]}\n  List«a/b»: {}"),
		files: files{"my pet.yaml": "{}"},
		want:  map[string]string{a + "/oneOf": "[" + refTo("my_pet") + "," + refTo("List«a_b»") + "]"},
	}, {
		name:  "a mapping to a file",
		api:   schemaA(v31, "{discriminator: {propertyName: k, mapping: {c: pets/cat.yaml}}}"),
		files: files{"pets/cat.yaml": "title: Cat"},
		want:  map[string]string{a + "/discriminator/mapping": `{"c":"#/components/schemas/cat"}`, "/components/schemas/cat": `{"title":"Cat"}`},
	}, {
		name:  "heirs that only a discriminator selects",
		api:   schemaA(v31, "{$ref: 'b.yaml#/definitions/Pet'}"),
		files: files{"b.yaml": "definitions: {Pet: {discriminator: k}, Cat: {allOf: [{$ref: '#/definitions/Pet'}]}, Other: {}}"},
		want:  map[string]string{"/components/schemas/Cat": `{"allOf":[` + refTo("A") + `]}`, "/components/schemas/Other": ""},
	}, {
		name: "where OpenAPI allows none",
		api:  v31 + "paths: {/a: {get: {$ref: op/get.yaml, operationId: mine}}}\ncomponents: {parameters: {$ref: op/index.yaml}}",
		files: files{
			"op/get.yaml": `operationId: theirs
description: {$ref: 'parts.yaml#/text'}
parameters: [{$ref: 'parts.yaml#/limit'}]
responses: {200: {content: {$ref: 'parts.yaml#/content'}}}`,
			"op/index.yaml": "PageSize: {$ref: 'parts.yaml#/limit'}",
			"op/parts.yaml": `text: Gets.
limit: {name: limit, in: query, schema: {}}
content: {application/json: {schema: {properties: {$ref: '#/fields'}}}}
fields: {id: {type: string}}`,
		},
		want: map[string]string{
			get + "/operationId":                 `"mine"`,
			get + "/description":                 `"Gets."`,
			get + "/parameters":                  `[{"$ref":"#/components/parameters/PageSize"}]`,
			"/components/schemas/parts":          `{"properties":{"id":{"type":"string"}}}`,
			"/components/parameters/PageSize/in": `"query"`,
		},
	}, {
		name:   "a cycle",
		api:    schemaA(v31, "{$ref: b.yaml}"),
		files:  files{"b.yaml": "$ref: 'api.yaml#/components/schemas/A'"},
		errors: []string{`api.yaml:4:7 (/components/schemas/A/$ref): "b.yaml" leads back here through references alone, so it describes nothing`},
	}, {
		name:   "a broken file",
		api:    schemaA(v31, "{$ref: b.json}"),
		files:  files{"b.json": "{\n\"type\": "},
		errors: []string{"b.json:2:9 (/type): invalid JSON: the file ends before the document does"},
	}})
}

func TestReferencesStayWithinTheRoot(t *testing.T) {
	enter(t, files{"secret.yaml": "title: secret", "repo/.git": "", "repo/shared.yaml": "title: shared"})
	write(t, "repo/api/api.yaml", "")
	if err := os.Symlink("../../secret.yaml", "repo/api/link.yaml"); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct{ ref, root, refusal string }{
		{"../shared.yaml", "", ""},
		{"../shared.yaml", "repo/api", "outside the root"},
		{"../../secret.yaml", "", "outside the root"},
		{"../../secret.yaml", ".", ""},
		{"../../absent.yaml", "", "outside the root"},
		{"%2e%2e/%2e%2e/secret.yaml", "", "outside the root"},
		{"link.yaml", "", "outside the root"},
		{"..", "", "not a regular file"},
		{"http://127.0.0.1:1/a.yaml", "", "fetches nothing"},
		{"//127.0.0.1/a.yaml", "", "fetches nothing"},
	} {
		write(t, "repo/api/api.yaml", schemaA(v31, "{$ref: '"+c.ref+"'}"))
		_, err := load.File("repo/api/api.yaml", load.Options{Root: c.root})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s under root %q: got %v, want %q", c.ref, c.root, err, c.refusal)
		}
	}
}

var spread = scenario{
	api: v20 + `paths:
  /a:
    x-tenaz-retry: never
    parameters: [{$ref: '#/parameters/q'}]
    post:
      parameters: [{name: b, in: body, schema: {$ref: pet.json}}]
      responses: {200: {schema: {type: integer}, examples: {application/json: 9007199254740993}}}
parameters:
  q: {name: q, in: query, type: string, pattern: a}`,
	files: files{"pet.json": "{\n \"properties\": {\n  \"name\": {\"type\": \"string\", \"example\": \"Rex\"}}}"},
}

func TestLocateFindsWhereAValueWasWritten(t *testing.T) {
	doc := spread.mustLoad(t)
	const post, body = "/paths/~1a/post", "/paths/~1a/post/requestBody/content/application~1json/schema"
	for pointer, want := range map[string]string{
		"":                                    "api.yaml:1:1",
		post:                                  "api.yaml:6:5 (/paths/~1a/post)",
		post + "/absent/too":                  "api.yaml:6:5 (/paths/~1a/post)",
		post + "/x-tenaz-retry":               "api.yaml:4:5 (/paths/~1a/x-tenaz-retry)",
		post + "/parameters/0":                "api.yaml:5:18 (/paths/~1a/parameters/0)",
		post + "/parameters/0/schema/pattern": "api.yaml:10:41 (/parameters/q/pattern)",
		body:                                  "api.yaml:7:40 (/paths/~1a/post/parameters/0/schema)",
		body + "/properties/name/type":        "pet.json:3:12 (/properties/name/type)",
		"/components/schemas/pet":             "pet.json:1:1",
		"/info/title":                         "api.yaml:1:29 (/info/title)",
	} {
		if got := doc.Locate(pointer).String(); got != want {
			t.Errorf("%q is at %s, want %s", pointer, got, want)
		}
	}
}

func TestExamplesComeWithTheirSchema(t *testing.T) {
	var got []string
	for example := range spread.mustLoad(t).Examples() {
		got = append(got, fmt.Sprint(example.Schema, " ", example.Value, " ", example.Place.Line))
	}
	want := []string{
		`/components/schemas/pet/properties/name "Rex" 3`,
		"/paths/~1a/post/responses/200/content/application~1json/schema 9007199254740993 8",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
