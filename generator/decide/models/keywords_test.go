package models_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

// outline writes a struct as its fields, with their constants and a typed Extra.
func outline(t *contract.Type) string {
	if t.Kind != contract.Named || t.Model.Kind != contract.Struct || t.Model.Name == "Base" {
		return t.String()
	}
	var fields []string
	for _, f := range t.Model.Fields {
		fields = append(fields, strings.TrimSuffix(fmt.Sprintf("%s %s=%s", f.Name, f.Type, f.Constant), "="))
	}
	if t.Model.Extra.Kind != contract.Raw {
		fields = append(fields, "Extra "+t.Model.Extra.String())
	}
	return "{" + strings.Join(fields, "; ") + "}"
}

func TestEachKeywordGivesATypeOrAWarning(t *testing.T) {
	const text, count, base = "{type: string}", "{type: integer}", "$ref: '#/components/schemas/Base'"
	const a, b = "properties: {a: " + text + "}", "properties: {b: " + count + "}"
	for _, row := range [][2]string{
		{"unevaluatedProperties: " + text, "map[string]string"},
		{base + ", unevaluatedProperties: " + count, "{A *string; Extra int64}"},
		{base + ", unevaluatedProperties: {not: {}}", "Base"},
		{"allOf: [{" + a + ", additionalProperties: true}], unevaluatedProperties: " + count, "{A *string}"},
		{a + ", oneOf: [{" + b + "}, {required: [a]}], unevaluatedProperties: " + text, "{A *string; B *int64; Extra string}"},

		{"if: {}, then: {required: [a], " + a + "}, else: {" + b + "}", "{A *string; B *int64}"},
		{a + ", allOf: [{if: {}, else: {if: {}, then: {" + b + "}}}]", "{A *string; B *int64}"},
		{a + ", if: {}, then: {properties: {a: {const: x}}}", "{A *string}"},
		{"if: {}, then: {" + a + "}, else: {properties: {a: " + count + "}}", "{A *ActResponseA}"},
		{"if: {}, then: {" + a + "}, else: {additionalProperties: " + count + "}", "{A *ActResponseA}"},
		{"if: {}, then: {" + a + "}, else: {additionalProperties: " + text + "}", "{A *string}"},
		{"if: {}, then: {" + a + "}, else: {patternProperties: {'^a': " + count + "}}", "{A *ActResponseA}, warned"},
		{"if: {}, then: {" + a + "}, else: {patternProperties: {'^x': " + count + "}}", "{A *string}, warned"},
		{"if: {}, then: {" + a + "}, unevaluatedProperties: " + count, "{A *ActResponseA; Extra int64}"},
		{a + ", then: {" + b + "}", "{A *string}"},
		{base + ", if: {}, then: {required: [a]}", "Base"},
		{base + ", dependentSchemas: {a: {" + b + "}}", "{A *string; B *int64}"},
		{"if: {}, then: " + text + ", else: " + count, "runtime.RawJSON, warned"},
		{"oneOf: [{" + base + "}, " + text + "], if: {}, then: {" + b + "}", "ActResponse, warned"},

		{"patternProperties: {'^x': " + text + "}, additionalProperties: false", "map[string]string"},
		{"patternProperties: {'.*': " + text + "}", "map[string]string"},
		{"type: object, patternProperties: {'^x': " + text + "}", "runtime.RawJSON, warned"},
		{"prefixItems: [" + count + ", " + count + "], maxItems: 2", "[]int64"},
		{"prefixItems: [" + count + ", " + text + "], items: false", "[]runtime.RawJSON, warned"},
		{"prefixItems: [" + count + "]", "[]runtime.RawJSON, warned"},
		{"type: array, unevaluatedItems: " + text, "[]string"},
		{"type: array, contains: " + count + ", unevaluatedItems: " + text, "[]runtime.RawJSON, warned"},
		{"$dynamicRef: '#item', $defs: {x: {$dynamicAnchor: item, type: string}}", "string"},
		{"$id: one, $dynamicRef: '#item', $defs: {x: {$dynamicAnchor: item, type: string}, y: {$id: two, $dynamicAnchor: item}}", "string, warned"},
		{"$id: a/b, $ref: ../c/d, $defs: {x: {$id: ../c/d, type: integer}, y: {$id: d, type: string}}", "int64"},
		{"$id: kinds/it, $ref: size", "bool"},

		{"type: number, format: decimal128", "runtime.Decimal"},
		{"type: number, format: int32", "int64"},
		{"anyOf: [{type: number}, {type: number, format: decimal}]", "runtime.Decimal"},
		{"anyOf: [{type: number, format: int32}, {type: number, format: int64}]", "int64"},
		{"anyOf: [{type: number, format: int32}, {type: number}]", "float64"},
		{"type: number, minimum: 0, maximum: 18446744073709551615", "float64"},
		{"type: string, format: decimal", "string"},

		{"required: [a, b, c], properties: {a: {const: true}, b: {enum: [true, null]}, c: {type: 'null'}, d: {const: true}}",
			"{A bool=true; B runtime.Nullable[bool]; C runtime.RawJSON=null; D *bool}"},
		{"required: [a], properties: {a: {const: true, readOnly: true}}", "{A *bool}"},
		{"required: [c], " + a + ", oneOf: [{properties: {c: {const: true}}}, {" + b + "}]", "{A *string; B *int64; C bool}"},
	} {
		doc := decidetest.Must(decidetest.Load(t, "paths: {/it: {get: {operationId: act, responses: {'200': "+decidetest.JSONBody("{"+row[0]+"}")+"}}}}\n"+
			"components: {schemas: {Base: {"+a+"}, Size: {$id: kinds/size, type: boolean}, Shoe: {$id: size, type: string}}}"))
		api, warnings, err := decide.Build(doc, decide.Options{})
		if err != nil {
			t.Errorf("%s: %v", row[0], err)
			continue
		}
		got := outline(api.Operations[0].Results[0].Type)
		if warnings = append(warnings, doc.Warnings...); len(warnings) > 0 {
			got += ", warned"
		}
		if got != row[1] {
			t.Errorf("%s:\ngot  %s %v\nwant %s", row[0], got, warnings, row[1])
		}
	}
}

func TestOfTakesNoNameFromAnother(t *testing.T) {
	api, _, err := decidetest.Build(t, "components: {schemas: {Part: {type: [string, integer]}, PartOf: {type: string}}}")
	if err != nil || api.Models[0].Of != "PartOfVariant" || api.Models[1].Name != "PartOf" {
		t.Errorf("got %+v, %v", api, err)
	}
}
