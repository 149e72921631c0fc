package decide_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

// Listing every way through these schemas would not end within the test's time.
func TestKeysAndCodesAreFoundAmongSchemasThatAllReferToEachOther(t *testing.T) {
	const all = "{$ref: '#/components/schemas/All'}"
	var links, variants string
	for i := range 100 {
		links += fmt.Sprintf("p%d: %s, ", i, all)
		variants += decidetest.Object(fmt.Sprintf("v%d: {}, code: {type: string}, error: {$ref: '#/components/schemas/NEXT'}", i)) + ", "
	}
	level := func(next string) string { return "{oneOf: [" + strings.ReplaceAll(variants, "NEXT", next) + "]}" }
	api, _, err := decidetest.Build(t, "paths: {/a: {post: {requestBody: "+decidetest.JSONBody(all)+", responses: {'400': "+decidetest.JSONBody(level("B"))+"}}}}\n"+
		"components: {schemas: {All: "+decidetest.Object(links+"idempotency_key: {type: string}")+", B: "+level("C")+", C: "+level("B")+"}}")
	if err != nil {
		t.Fatal(err)
	}
	if op := api.Operations[0]; op.Key.At.Name != "/idempotency_key" || len(op.Errors.Codes) != 3 {
		t.Errorf("got %v and %v", op.Key.At, op.Errors.Codes)
	}
}

func TestIncludeKeepsOperationsAndWhatTheyReach(t *testing.T) {
	const document = `
paths:
  /a: {get: {operationId: getA, tags: [first], responses: {'200': {content: {application/json: {schema: {$ref: '#/components/schemas/order'}}}}}}}
  /b: {get: {operationId: getB, responses: {'200': {content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}}}}
  /c: {get: {operationId: getC, ` + decidetest.NoContent + `}}
components:
  schemas:
    Order: {type: object, properties: {id: {type: string}}}
    order: {type: object, properties: {line: {$ref: '#/components/schemas/Line'}}}
    Line: {type: object, properties: {unit: {enum: [kg]}}}`
	api, _, err := decidetest.Build(t, document, "first", "getC")
	if err != nil {
		t.Fatal(err)
	}
	var kept []string
	for _, op := range api.Operations {
		kept = append(kept, op.Name)
	}
	for _, m := range api.Models {
		kept = append(kept, m.Name)
	}
	if got, want := strings.Join(kept, " "), "GetA GetC Line LineUnit OrderModel"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, _, err := decidetest.Build(t, document, "frist"); err == nil || !strings.Contains(err.Error(), `no tag or operation is named "frist"`) {
		t.Errorf("got %v", err)
	}
}

func TestNoMethodHasANameThatVetReserves(t *testing.T) {
	api, _, err := decidetest.Build(t, "paths: {/a: {get: {operationId: readByte, "+decidetest.NoContent+"}}}")
	if err != nil || api.Operations[0].Name != "ReadByteGetA" {
		t.Errorf("got %s, %v", api.Operations[0].Name, err)
	}
}
