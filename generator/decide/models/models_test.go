package models_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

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
		api, _, err := decidetest.Build(t, "paths: {}\ncomponents: {schemas: {Money: "+decidetest.Object("cents: {type: integer}")+", Colour: {enum: [red, tan]}, Holder: "+decidetest.Object("it: "+schema)+"}}")
		if err != nil {
			t.Fatal(err)
		}
		if got := api.Models[1].Fields[0].Type.String(); got != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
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
		op, _ := decidetest.BuildOne(t, "get", "responses: {'200': "+decidetest.JSONBody(schema)+"}")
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
	api, _, err := decidetest.Build(t, "components: {schemas: {Note: {type: [string, 'null']}}}")
	if err != nil || api.Models[0].Base.String() != "runtime.Nullable[string]" {
		t.Errorf("got %v, %v", api.Models[0].Base, err)
	}
}
