package load_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/load"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const deep = "nested more than 1000 levels deep"
	for _, c := range []struct{ name, api, want string }{
		{"deep JSON", `{"a":` + strings.Repeat("[", 1<<20), deep},
		{"deep YAML", "a: " + strings.Repeat("[", 1<<20), deep},
		{"deep YAML blocks", strings.Repeat("- ", 1<<16) + "a", deep},
		{"deep aliases", "a: &a " + strings.Repeat("[", 600) + strings.Repeat("]", 600) + "\nb: " + strings.Repeat("[", 600) + "*a" + strings.Repeat("]", 600), deep},
		{"aliases of aliases", "a0: &a0 [x]\n" + repeat(80, "aNEXT: &aNEXT [*aTHIS, *aTHIS, *aTHIS]\n"), "more than 100 times its size"},
		{"merges of merges", "a0: &a0 {x: y}\n" + repeat(80, "aNEXT: &aNEXT {<<: [*aTHIS, *aTHIS]}\n"), "more than 100 times its size"},
		{"aliases of a long text", "a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 200) + "]", "more than 100 times its size"},
		{"alias in its own anchor", "a: &a [*a]", "inside its own anchor"},
		{"long chain", v31 + "components:\n schemas:\n" + repeat(1100, "  sTHIS: {$ref: '#/components/schemas/sNEXT'}\n"), "leads through more than 1000 others"},
		{"inlined references", v31 + "x-op: {tags: [" + strings.Repeat("a,", 2000) + "]}\npaths:\n" + repeat(1000, " /pTHIS: {get: {$ref: '#/x-op'}}\n"), "references repeat too much"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := (scenario{api: c.api}).load(t); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %.300v, want %q", err, c.want)
			}
		})
	}
}

func TestSizeIsLimitedOverAllFiles(t *testing.T) {
	enter(t, files{"api.yaml": schemaA(v31, "{$ref: big.yaml}"), "big.yaml": ""})
	if err := os.Truncate("big.yaml", 256<<20); err != nil {
		t.Fatal(err)
	}
	_, err := load.File("api.yaml", load.Options{})
	sameLines(t, fmt.Sprint(err), []string{"big.yaml: the input is larger than 256 MiB, counting all its files"})
}

func TestSharedPropertiesAreNotMultiplied(t *testing.T) {
	doc := scenario{api: schemaA(v31, "{properties: {$ref: '#/x-maps/m0'}}") + "x-maps:\n" +
		repeat(60, " mTHIS: {a: {properties: {$ref: '#/x-maps/mNEXT'}}, b: {properties: {$ref: '#/x-maps/mNEXT'}}}\n") +
		" m60: {a: {properties: {$ref: '#/x-maps/m0'}}}"}.mustLoad(t)
	if got := len(doc.API.Components.Schemas); got != 122 {
		t.Errorf("%d schemas, want one for each that is written: 122", got)
	}
}

// BenchmarkFile loads a document and one ten times its size, which should cost
// at most twelve times the time and memory.
func BenchmarkFile(b *testing.B) {
	for _, operations := range []int{300, 3000} {
		paths := repeat(operations, `"/things/THIS/{id}": {"put": {"operationId": "putTHIS", "description": "Replaces a thing.",
			"parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "string"}}],
			"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/ThingTHIS"}}}},
			"responses": {"204": {"description": "Done."}}}},`)
		schemas := repeat(operations, `"ThingTHIS": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"},
			"state": {"type": "string", "enum": ["new", "old"]}, "next": {"$ref": "#/components/schemas/ThingNEXT"}}},`)
		text := fmt.Sprintf(`{"openapi": "3.0.3", "info": {}, "paths": {%s "/": {}}, "components": {"schemas": {%s "Thing%d": {}}}}`, paths, schemas, operations)
		for _, format := range [][2]string{{"json", text}, {"yaml", "---\n" + text}} {
			b.Run(fmt.Sprintf("%s/%d", format[0], operations), func(b *testing.B) {
				enter(b, files{"api." + format[0]: format[1]})
				b.ReportAllocs()
				for b.Loop() {
					if _, err := load.File("api."+format[0], load.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
