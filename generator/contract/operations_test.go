package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
)

func TestIncludeKeepsOperationsAndWhatTheyReach(t *testing.T) {
	const document = `
paths:
  /a: {get: {operationId: getA, tags: [first], responses: {'200': {content: {application/json: {schema: {$ref: '#/components/schemas/order'}}}}}}}
  /b: {get: {operationId: getB, responses: {'200': {content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}}}}
  /c: {get: {operationId: getC, ` + done + `}}
components:
  schemas:
    Order: {type: object, properties: {id: {type: string}}}
    order: {type: object, properties: {line: {$ref: '#/components/schemas/Line'}}}
    Line: {type: object, properties: {unit: {enum: [kg]}}}`
	api, _, err := decide(t, document, "first", "getC")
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
	if _, _, err := decide(t, document, "frist"); err == nil || !strings.Contains(err.Error(), `no tag or operation is named "frist"`) {
		t.Errorf("got %v", err)
	}
}

func signature(op *contract.Operation) string {
	var parts []string
	for _, p := range append(op.PathParams, op.Params...) {
		parts = append(parts, p.Name+" "+p.Type.String())
	}
	for _, body := range op.Bodies {
		parts = append(parts, body.Field+" "+body.Type.String())
	}
	for _, result := range op.Results {
		parts = append(parts, "→"+result.Field+" "+result.Type.String())
	}
	return strings.Join(parts, ", ")
}

func TestBodiesAndResults(t *testing.T) {
	thing, other := "{schema: "+object("a: {}")+"}", "{schema: "+object("b: {}")+"}"
	for _, test := range []struct{ method, members, want string }{
		{"post", "requestBody: {required: true, content: {application/x-www-form-urlencoded: " + thing + "}}, " + done, "Body ActBody"},
		{"post", "requestBody: {content: {image/png: {}}}, " + done, "Body *runtime.File"},
		{"post", "requestBody: {required: true, content: {text/json: " + thing + ", application/json: " + thing + ", multipart/form-data: " + other + ", text/csv: {}}}, " + done,
			"Body *ActBody, BodyMultipart *ActBodyMultipart, BodyRaw *runtime.File"},
		{"get", "requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: object, additionalProperties: false}}}}, " + done, ""},
		{"post", "responses: {'200': {content: {application/json: " + thing + "}}, '201': {content: {application/json: " + thing + "}}, '202': {content: {application/json: " + other + "}}}",
			"→Body ActResponse, →Body202 ActResponse202"},
		{"get", "responses: {'200': {content: {application/json: " + thing + ", text/plain: " + thing + "}}}", "→Body ActResponse"},
		{"get", "responses: {'200': {content: {application/json: " + thing + ", application/pdf: {}}}}", "→Body ActResponse, →BodyRaw io.ReadCloser"},
		{"get", "responses: {'200': {content: {text/plain: {}}}}", "→Body string"},
		{"get", "responses: {default: {content: {application/json: " + thing + "}}}", "→Body ActResponse"},
		{"get", "responses: {'302': {description: d}}", "→Body io.ReadCloser"},
		{"get", "parameters: [{name: body, in: query, schema: {type: string}}, {name: id, in: header, schema: {type: integer}}, {name: id, in: query, required: true, schema: {type: string}}, " +
			header("Content-Type", "schema: {type: string}") + "], " + done, "BodyQuery *string, IDHeader *int64, ID string"},
	} {
		if op, _ := decideOne(t, test.method, test.members); signature(op) != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.members, signature(op), test.want)
		}
	}
}

func TestARedirectThatCarriesAnErrorIsNoResult(t *testing.T) {
	fault := jsonBody(object("message: {type: string}"))
	op, _ := decideOne(t, "post", "responses: {'204': {}, '301': "+fault+", '303': {}, '404': "+fault+"}")
	if got := fmt.Sprint(op.Replies); got != "[{204   0 <nil>} {303   0 <nil>}]" {
		t.Errorf("got %s", got)
	}
}

func TestSchemasThatOnlyWrapAnotherTakeItsType(t *testing.T) {
	const money, colour = "{$ref: '#/components/schemas/Money'}", "{$ref: '#/components/schemas/Colour'}"
	for schema, want := range map[string]string{
		"{allOf: [" + money + ", {description: d}]}":              "*Money",
		"{anyOf: [" + money + ", {type: 'null'}]}":                "runtime.Nullable[Money]",
		"{oneOf: [" + money + "], nullable: true}":                "runtime.Nullable[Money]",
		"{allOf: [" + money + ", {required: [cents]}]}":           "*HolderIt",
		"{allOf: [" + colour + "], enum: [red]}":                  "*Colour",
		"{anyOf: [" + colour + ", {type: string}]}":               "*Colour",
		"{anyOf: [{type: string}, {type: string, enum: ['']}]}":   "*string",
		"{type: string, anyOf: [{format: ipv4}, {format: ipv6}]}": "*string",
		"{allOf: [{type: number}, {type: integer}]}":              "*int64",
		"{type: object}": "runtime.RawJSON",
		"{type: object, additionalProperties: " + money + "}":                      "map[string]Money",
		"{oneOf: [{type: array, items: {type: string}}, {items: {type: string}}]}": "[]string",
	} {
		api, _, err := decide(t, "paths: {}\ncomponents: {schemas: {Money: "+object("cents: {type: integer}")+", Colour: {enum: [red, tan]}, Holder: "+object("it: "+schema)+"}}")
		if err != nil {
			t.Fatal(err)
		}
		if got := api.Models[1].Fields[0].Type.String(); got != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}

func TestOnlyInAFormIsTheEmptyStringNull(t *testing.T) {
	schema := object("address: {anyOf: [" + object("city: {type: string}") + ", {type: string, enum: ['']}]}")
	for media, want := range map[string]string{"x-www-form-urlencoded": "runtime.Nullable[ActBodyAddress]", "json": "*ActBodyAddress"} {
		op, _ := decideOne(t, "post", "requestBody: {content: {application/"+media+": {schema: "+schema+"}}}, "+done)
		if got := op.Bodies[0].Type.At("/address"); got.String() != want || (got.Plain().Model.Kind == contract.Union) != (media == "json") {
			t.Errorf("%s: got %s, want %s", media, got, want)
		}
	}
}

func TestSchemesThatNoOperationNamesAreReported(t *testing.T) {
	_, warnings, err := decide(t, "paths: {/a: {get: {"+done+"}}}\ncomponents: {securitySchemes: {token: {type: http, scheme: bearer}}}")
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, `{security: [{"token": []}]}`) {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func TestUnionsThatMultiplyFallBackWithAWarning(t *testing.T) {
	document := "paths: {}\ncomponents:\n  schemas:\n    L0: {oneOf: [" + object("a: {}") + "," + object("b: {}") + "]}\n"
	for i := 1; i <= 20; i++ {
		document += fmt.Sprintf(`    L%[1]d: {oneOf: [$ref: '#/components/schemas/M%[1]d', $ref: '#/components/schemas/N%[1]d']}
    M%[1]d: {properties: {m%[1]d: {}}, oneOf: [$ref: '#/components/schemas/L%[2]d']}
    N%[1]d: {properties: {n%[1]d: {}}, oneOf: [$ref: '#/components/schemas/L%[2]d']}
`, i, i-1)
	}
	api, warnings, err := decide(t, document)
	if err != nil || len(warnings) == 0 || warnings[0].Kind != "raw JSON" || len(api.Models) > 5000 {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func TestMergingRecursiveSchemasEnds(t *testing.T) {
	api, _, err := decide(t, `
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

func TestATypeHoldsEveryValueOfItsSchema(t *testing.T) {
	for schema, want := range map[string]string{
		"{type: integer, minimum: 0, maximum: 18446744073709551615}": "uint64",
		"{type: integer, minimum: 0, maximum: 9223372036854775807}":  "int64",
		"{anyOf: [{}, {type: boolean}]}":                             "runtime.Nullable[ActResponse] AsAny AsBool",
		"{type: string, format: int-or-string}":                      "ActResponse AsInt AsString",
	} {
		op, _ := decideOne(t, "get", "responses: {'200': "+jsonBody(schema)+"}")
		got := op.Results[0].Type.String()
		if union := op.Results[0].Type.Plain().Model; union != nil {
			for _, v := range union.Variants {
				got += " " + v.Accessor
			}
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
	api, _, err := decide(t, "components: {schemas: {Note: {type: [string, 'null']}}}")
	if err != nil || api.Models[0].Base.String() != "runtime.Nullable[string]" {
		t.Errorf("got %v, %v", api.Models[0].Base, err)
	}
}

func TestNoMethodHasANameThatVetReserves(t *testing.T) {
	api, _, err := decide(t, "paths: {/a: {get: {operationId: readByte, "+done+"}}}")
	if err != nil || api.Operations[0].Name != "ReadByteGetA" {
		t.Errorf("got %s, %v", api.Operations[0].Name, err)
	}
}

func TestAQueryTemplateIsNoPathVariable(t *testing.T) {
	api, _, err := decide(t, "paths: {'/a{?page}': {get: {parameters: [{name: page, in: query, schema: {type: integer}}], "+done+"}}}")
	if op := api.Operations[0]; err != nil || op.Template != "/a" || signature(op) != "Page *int64" {
		t.Errorf("got %s with %s, %v", op.Template, signature(op), err)
	}
}
