package generator_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/diff"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// each joins n copies of a text, in which THIS counts from 0 and NEXT from 1.
func each(n int, text string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(strings.ReplaceAll(text, "THIS", strconv.Itoa(i)), "NEXT", strconv.Itoa(i+1))
	}
	return strings.Join(copies, ",")
}

// A family is a kind of document that comes in any size. Its text is the
// schemas, in which @Name is a reference; every body and response is S0.
type family struct {
	name        string
	small, full int // the test also takes four times small; the benchmark takes full
	schemas     func(n int) string
	// many gives it n paths in place of one.
	many bool
}

func mutual(member string) func(int) string {
	return func(n int) string { return each(n, `"STHIS": {"properties": {`+each(n, member)+`}}`) }
}

func chain(link string) func(int) string {
	return func(n int) string {
		return each(n, `"STHIS": `+link) + fmt.Sprintf(`, "S%d": {"properties": {"id": {"type": "string"}}}`, n)
	}
}

const (
	taggedVariant = `{"required": ["kind"], "properties": {"kind": {"const": "kTHIS"}, "object": {"const": "event"}, "ownTHIS": {"enum": ["a"]}}}`
	mappingEntry  = `"kTHIS": "#/components/schemas/VTHIS"`
)

var families = []family{
	{name: "mutual properties", small: 12, full: 200, schemas: mutual(`"pTHIS": @STHIS`)},
	{name: "mutual wrappers", small: 20, full: 200, schemas: mutual(`"nextTHIS": @STHIS`)},
	{name: "mutual error details", small: 32, full: 200, schemas: mutual(`"pTHISmessages": @STHIS`)},
	{name: "mutual described references", small: 12, full: 200, schemas: mutual(`"pTHIS": {"allOf": [@STHIS], "description": "A link."}`)},
	{name: "mutual arrays and maps", small: 12, full: 200, schemas: mutual(`"aTHIS": {"items": @STHIS}, "mTHIS": {"additionalProperties": @STHIS}`)},
	{name: "mutual oneOf", small: 25, full: 200, schemas: func(n int) string {
		return each(n, `"STHIS": {"oneOf": [`+each(n, "@STHIS")+`, {"type": "string"}]}`)
	}},
	{name: "mutual allOf", small: 25, full: 200, schemas: func(n int) string {
		return each(n, `"STHIS": {"allOf": [`+each(n, "@STHIS")+`], "properties": {"pTHIS": {"type": "string"}}}`)
	}},
	{name: "chain", small: 250, full: 1000, schemas: chain(`{"allOf": [@SNEXT]}`)},
	{name: "chain that adds", small: 25, full: 1000, schemas: chain(`{"allOf": [@SNEXT, {"properties": {"pTHIS": {"type": "string"}}}]}`)},
	{name: "diamonds", small: 250, full: 1000, schemas: func(n int) string {
		return chain(`{"allOf": [@LTHIS, @RTHIS]}`)(n) + "," + each(n, `"LTHIS": {"allOf": [@SNEXT]}, "RTHIS": {"allOf": [@SNEXT]}`)
	}},
	{name: "inline union", small: 150, full: 8000, schemas: func(n int) string { return `"S0": {"oneOf": [` + each(n, taggedVariant) + `]}` }},
	{name: "mapped union", small: 150, full: 8000, schemas: func(n int) string {
		return `"S0": {"oneOf": [` + each(n, "@VTHIS") + `], "discriminator": {"propertyName": "kind", "mapping": {` + each(n, mappingEntry) + `}}},` +
			each(n, `"VTHIS": `+taggedVariant)
	}},
	{name: "subtypes", small: 150, full: 8000, schemas: func(n int) string {
		return `"S0": {"properties": {"kind": {"enum": [` + each(n, `"kTHIS"`) + `]}}, "discriminator": {"propertyName": "kind", "mapping": {` + each(n, mappingEntry) + `}}},` +
			each(n, `"VTHIS": {"allOf": [@S0, {"properties": {"pTHIS": {"type": "string"}}}]}`)
	}},
	{name: "narrowed enum", small: 250, full: 8000, schemas: func(n int) string {
		return `"S0": {"enum": [` + each(n, `"kTHIS"`) + `]},` + each(n, `"VTHIS": {"allOf": [@S0], "enum": ["kTHIS"]}`)
	}},
	{name: "shared schema", small: 100, full: 2000, many: true, schemas: func(n int) string {
		return `"S0": {"properties": {` + each(n, `"pTHIS": {"type": "string"}`) + `}}`
	}},
	{name: "mutual keys", small: 12, full: 200, schemas: func(n int) string {
		return each(n, `"STHIS": {"properties": {"idempotency_key": {"type": "string"}, `+each(n, `"pTHIS": @STHIS`)+`}}`)
	}},
}

// document writes the family's document of size n, and returns its path and length.
func (f family) document(t testing.TB, n int) (string, int) {
	t.Helper()
	const body = `{"description": "", "content": {"application/json": {"schema": @S0}}}`
	paths := 1
	if f.many {
		paths = n
	}
	text := `{"openapi": "3.1.0", "info": {}, "components": {"schemas": {` + f.schemas(n) + `}}, "paths": {` +
		each(paths, `"/pTHIS": {"post": {"requestBody": `+body+`, "responses": {"200": `+body+`, "400": `+body+`}}}`) + `}}`
	text = shortReference.ReplaceAllString(text, `{"$$ref": "#/components/schemas/$1"}`)
	path := filepath.Join(t.TempDir(), "api.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, len(text)
}

var shortReference = regexp.MustCompile(`@(\w+)`)

func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func outputSize(t testing.TB, path string) (output int) {
	t.Helper()
	changes, _, err := generator.Changes(generator.Options{Source: generator.Source{Document: path}, Dir: t.TempDir(), Package: "api"})
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		output += len(change.New)
	}
	return output
}

func TestCostIsLinearInInputAndOutput(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			// The stages are measured apart, or the dearer would hide the other.
			var deciding, generating [2]float64
			for i, n := range []int{f.small, 4 * f.small} {
				path, size := f.document(t, n)
				generating[i] = allocated(func() { size += outputSize(t, path) }) / float64(size)
				deciding[i] = allocated(func() {
					api, _, _ := generator.Contract(generator.Source{Document: path})
					_ = json.MarshalWrite(io.Discard, explain.Of(api))
					diff.Compare(api, api)
				}) / float64(size)
			}
			if deciding[1] > 1.6*deciding[0] || generating[1] > 1.6*generating[0] {
				t.Errorf("bytes allocated for each of input and output, at two sizes: %.0f to explain and compare, %.0f to generate", deciding, generating)
			}
		})
	}
}

func TestInheritancePastTheLimitIsRefused(t *testing.T) {
	for _, keyword := range []string{"allOf", "oneOf"} {
		path, _ := family{schemas: chain(`{"` + keyword + `": [@SNEXT, {"properties": {"pTHIS": {"type": "string"}}}]}`)}.document(t, 5000)
		var err error
		used := allocated(func() { _, _, err = generator.Contract(generator.Source{Document: path}) })
		if err == nil || !strings.Contains(err.Error(), "repeat too much") || used > 1<<30 {
			t.Errorf("%s: got %v after allocating %.0f bytes", keyword, err, used)
		}
	}
}

func TestAListOfAUnionThatHoldsItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(path, []byte(`
openapi: 3.1.0
paths: {/a: {get: {responses: {200: {content: {application/json: {schema: {items: {$ref: '#/components/schemas/A'}}}}}}}}}
components:
  schemas:
    A: {type: object, anyOf: [{anyOf: [{properties: {x: {}}}, {$ref: '#/components/schemas/A'}]}, {properties: {y: {}}}]}
`), 0o600); err != nil {
		t.Fatal(err)
	}
	api, _, err := generator.Contract(generator.Source{Document: path})
	if err != nil {
		t.Fatal(err)
	}
	if list := api.Operations[0].Results[0].Type; list.At("/0/absent") != nil || list.At("/0/y") == nil {
		t.Errorf("got %v and %v", list.At("/0/absent"), list.At("/0/y"))
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, f := range families {
		for _, n := range []int{f.full / 4, f.full} {
			b.Run(fmt.Sprintf("%s/%d", f.name, n), func(b *testing.B) {
				path, input := f.document(b, n)
				b.ReportAllocs()
				for b.Loop() {
					b.SetBytes(int64(input + outputSize(b, path)))
				}
			})
		}
	}
}
