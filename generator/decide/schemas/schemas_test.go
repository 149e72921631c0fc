package schemas_test

import (
	"fmt"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestOnlyInAFormIsTheEmptyStringNull(t *testing.T) {
	schema := decidetest.Object("address: {anyOf: [" + decidetest.Object("city: {type: string}") + ", {type: string, enum: ['']}]}")
	for media, want := range map[string]string{"x-www-form-urlencoded": "runtime.Nullable[ActBodyAddress]", "json": "*ActBodyAddress"} {
		op, _ := decidetest.BuildOne(t, "post", "requestBody: {content: {application/"+media+": {schema: "+schema+"}}}, "+decidetest.NoContent)
		if got := op.Bodies[0].Type.At("/address"); got.String() != want || (got.Plain().Model.Kind == contract.Union) != (media == "json") {
			t.Errorf("%s: got %s, want %s", media, got, want)
		}
	}
}

func TestUnionsThatMultiplyFallBackWithAWarning(t *testing.T) {
	document := "paths: {}\ncomponents:\n  schemas:\n    L0: {oneOf: [" + decidetest.Object("a: {}") + "," + decidetest.Object("b: {}") + "]}\n"
	for i := 1; i <= 20; i++ {
		document += fmt.Sprintf(`    L%[1]d: {oneOf: [$ref: '#/components/schemas/M%[1]d', $ref: '#/components/schemas/N%[1]d']}
    M%[1]d: {properties: {m%[1]d: {}}, oneOf: [$ref: '#/components/schemas/L%[2]d']}
    N%[1]d: {properties: {n%[1]d: {}}, oneOf: [$ref: '#/components/schemas/L%[2]d']}
`, i, i-1)
	}
	api, warnings, err := decidetest.Build(t, document)
	if err != nil || len(warnings) == 0 || warnings[0].Kind != "raw JSON" || len(api.Models) > 5000 {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func TestMergingRecursiveSchemasEnds(t *testing.T) {
	api, _, err := decidetest.Build(t, `
paths: {}
components:
  schemas:
    A: {properties: {a: {type: string}, next: {$ref: '#/components/schemas/A'}}}
    B: {properties: {b: {type: string}, next: {$ref: '#/components/schemas/B'}}}
    Both: {allOf: [{$ref: '#/components/schemas/A'}, {$ref: '#/components/schemas/B'}]}
    Self: {allOf: [{$ref: '#/components/schemas/Self'}, {properties: {c: {type: string}}}]}
    Loop: {oneOf: [{$ref: '#/components/schemas/Loop'}, {type: string}, {type: integer}]}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range api.Models {
		whole := &contract.Type{Kind: contract.Named, Model: m}
		if m.Name == "Both" && (whole.At("/next/next/next/a") == nil || whole.At("/next/next/next/b") == nil) ||
			m.Name == "Self" && whole.At("/c") == nil || m.Name == "Loop" && len(m.Variants) != 2 {
			t.Errorf("%s lost a part: %+v", m.Name, m)
		}
	}
}
