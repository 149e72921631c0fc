package load_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

var samples = []string{spread.api, v31 + `servers: [{url: 'https://{host}', variables: {host: {default: a}}}]
security: [{key: []}]
tags: [{name: a}]
paths:
  /a/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {$ref: '#/components/parameters/q'}]
    put:
      requestBody: {content: {multipart/form-data: {schema: {$ref: '#/components/schemas/A'}, encoding: {a: {style: form}}}}}
      responses: {200: {$ref: '#/components/responses/r'}, default: {description: Failed}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: K}}
  parameters: {q: {name: q, in: query, content: {application/json: {schema: {const: 1}}}}}
  responses: {r: {headers: {ETag: {schema: {type: string}}}, content: {a/b: {examples: {a: {value: 1}}, schema: {type: array, items: {}}}}}}
  schemas:
    A: {type: object, required: [a], properties: {a: {type: [string, 'null'], enum: [x, null]}, b: {$ref: '#/components/schemas/B', description: B}}}
    B: {oneOf: [{$ref: '#/components/schemas/A'}, {$ref: '#b'}], discriminator: {propertyName: a, mapping: {x: A}}, $defs: {b: {$anchor: b}}}
    C: {$ref: '#/components/schemas/A/properties/a'}
`, v20 + `host: a
produces: [a/b]
paths: {/a: {post: {schemes: [http], parameters: [{name: f, in: formData, type: file}, {name: t, in: query, type: array, items: {type: string}, enum: [a]}],
  responses: {200: {$ref: '#/responses/r'}}}}}
responses: {r: {schema: {allOf: [{$ref: '#/definitions/A'}]}, headers: {A: {type: string}}}}
definitions: {A: {discriminator: k, additionalProperties: {type: string}}}
`}

// loadAnything requires a problem with a place, or a document in normal form.
func loadAnything(t *testing.T, folder string, api, overlay []byte) {
	t.Helper()
	opts, name := load.Options{Root: folder}, filepath.Join(folder, "api.yaml")
	write(t, name, string(api))
	if len(overlay) > 0 {
		opts.Overlays = []string{filepath.Join(folder, "overlay.yaml")}
		write(t, opts.Overlays[0], string(overlay))
	}
	doc, err := load.File(name, opts)
	if err != nil {
		one, _ := errors.AsType[problem.Problem](err)
		if list, ok := errors.AsType[problem.List](err); ok {
			one = list[0]
		}
		if one.Place.File == "" {
			t.Fatalf("%v has no place, for:\n%s", err, api)
		}
		return
	}
	if err := load.CheckNormalForm(doc); err != nil {
		t.Fatalf("%v, for:\n%s", err, api)
	}
	for example := range doc.Examples() {
		if !example.Value.IsValid() || doc.Locate(example.Schema).File == "" {
			t.Fatalf("bad example %v, for:\n%s", example, api)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample), []byte(nil))
		f.Add([]byte(sample), []byte(actions("- {target: '$..[?@.name]', update: {a: [1]}}\n- {target: '$..parameters[0]', remove: true}")))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, api, overlay []byte) { loadAnything(t, folder, api, overlay) })
}

// FuzzRepairs damages the structure of a sound document, which reaches the
// repairs far more often than damage to its bytes.
func FuzzRepairs(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	folder := f.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "pet.json"), []byte(spread.files["pet.json"]), 0o600); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		root := parse(t, samples[random.IntN(len(samples))])
		for range 1 + random.IntN(8) {
			damage(t, random, root)
		}
		var overlay []byte
		if random.IntN(8) == 0 {
			overlay = []byte(actions("- {target: '$..[?@.type]', update: {description: a}}"))
		}
		loadAnything(t, folder, root.JSON(), overlay)
	})
}

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	file, _, err := tree.Parse("sample.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file.Root
}

func everyNode(n *tree.Node) []*tree.Node {
	all := []*tree.Node{n}
	for _, kid := range n.Kids {
		all = append(all, everyNode(kid)...)
	}
	return all
}

func damage(t *testing.T, random *rand.Rand, root *tree.Node) {
	t.Helper()
	nodes := everyNode(root)
	victim, other := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
	pick := func(words string) string {
		choices := strings.Fields(words)
		return choices[random.IntN(len(choices))]
	}
	value := other.Clone()
	switch random.IntN(3) {
	case 0:
		value = parse(t, "a: "+pick("null true false [] {} [null] [[]] 1 array file body formData '' '#' x")).Kids[0]
	case 1:
		value = parse(t, "$ref: '#"+other.Place().Pointer+"'")
	}
	switch choice := random.IntN(4); {
	case choice == 0:
		victim.Remove(func(*tree.Node) bool { return random.IntN(2) == 0 })
	case choice == 1 && value.Is(tree.Map) && victim.Is(tree.Map):
		for _, member := range value.Kids {
			victim.Set(member)
		}
	case choice == 2 && victim.Is(tree.Map):
		value.Key = pick("type items properties allOf enum const schema content required in name headers parameters requestBody responses prefixItems $id get additionalProperties")
		victim.Set(value)
	case victim != root:
		victim.Become(value)
	}
}
