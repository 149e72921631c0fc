package load_test

import (
	"fmt"
	"testing"

	"github.com/tenaz-go/tenaz/generator/load"
)

func TestSchemasTakeOneForm(t *testing.T) {
	var scenarios []scenario
	for _, c := range [][3]string{
		{"null in a type list", `{type: [string, "null"]}`, `{"type":"string","nullable":true}`},
		{"unquoted null in a type list", `{type: [string, integer, null]}`, `{"type":["string","integer"],"nullable":true}`},
		{"only null", `{type: "null"}`, `{"type":"null","nullable":true}`},
		{"null in an enum", `{type: string, enum: [a, null]}`, `{"type":"string","enum":["a"],"nullable":true}`},
		{"x-nullable", `{type: string, x-nullable: true}`, `{"type":"string","nullable":true,"x-nullable":true}`},
		{"const", `{const: 5}`, `{"enum":[5]}`},
		{"boolean schemas", `{properties: {a: true, b: false}, additionalProperties: false}`, `{"properties":{"a":{}},"additionalProperties":false}`},
		{"tuple", `{type: array, prefixItems: [{type: string}], items: false}`, `{"type":"array","items":{"type":"string"}}`},
		{"unquoted text", `{type: string, title: 1.0, enum: [yes, no, 007, 2020-01-01, true, 1.10, NULL]}`, `{"type":"string","title":"1.0","enum":["yes","no","007","2020-01-01","true","1.10","NULL"]}`},
		{"YAML numbers", `{type: integer, enum: [0x1F, 010, +5, 1_000], maximum: .inf}`, `{"type":"integer","enum":[31,10,5,1000]}`},
		{"keywords as property names", `{properties: {$ref: {type: string}, type: {type: string}, x-tenaz-key: {type: string}}}`, `{"properties":{"$ref":{"type":"string"},"type":{"type":"string"},"x-tenaz-key":{"type":"string"}}}`},
		{"references as data", `{example: {$ref: "https://example.com/a"}, x-link: {$ref: nowhere}}`, `{"x-link":{"$ref":"nowhere"}}`},
		{"siblings of a reference", `{properties: {next: {$ref: "#/components/schemas/A", type: string, description: Next, nullable: true}}}`, `{"properties":{"next":{"allOf":[{"$ref":"#/components/schemas/A"}],"description":"Next","nullable":true}}}`},
		{"idle siblings of a reference", `{properties: {next: {$ref: "#/components/schemas/A", example: 1, nullable: false}}}`, `{"properties":{"next":{"$ref":"#/components/schemas/A"}}}`},
		{"names follow their members", `{enum: [1, null, 2], x-enum-varnames: [True, Null, Two]}`, `{"enum":[1,2],"nullable":true,"x-enum-varnames":["True","Two"]}`},
		{"a document chooses no Go type", `{type: string, x-go-type: evil.T, x-go-type-import: {path: evil}, x-go-name: B}`, `{"type":"string","x-go-name":"B"}`},
		{"merge keys", `{properties: {a: &s {type: string, maxLength: 3}, b: {maxLength: 4, <<: *s}}}`, `{"properties":{"a":{"type":"string","maxLength":3},"b":{"type":"string","maxLength":4}}}`},
		{"bare names in a mapping", `{discriminator: {propertyName: k, mapping: {1: A}}}`, `{"discriminator":{"propertyName":"k","mapping":{"1":"#/components/schemas/A"}}}`},
	} {
		scenarios = append(scenarios, scenario{name: c[0], api: schemaA(v31, c[1]), want: map[string]string{a: c[2]}})
	}
	run(t, scenarios)
}

func TestSchemaDefectsAreRepaired(t *testing.T) {
	var scenarios []scenario
	for _, c := range []struct{ name, schema, want, place, message string }{
		{"type of another language", `{type: Int64}`, `{"type":"integer","format":"int64"}`,
			"4:7 (A/type)", `there is no type "Int64"; read as integer`},
		{"unknown type", `{type: Money}`, `{}`,
			"4:7 (A/type)", `there is no type "Money"; ignored`},
		{"type for a schema", `{properties: {a: string}}`, `{"properties":{"a":{"type":"string"}}}`,
			"4:20 (A/properties/a)", "a should be a schema, not a string; read as its type"},
		{"null for a schema", `{properties: {a: null}}`, `{"properties":{"a":{}}}`,
			"4:20 (A/properties/a)", "a should be a schema, not null; read as one that allows any value"},
		{"keyword among properties", `{properties: {required: [a]}}`, `{}`,
			"4:20 (A/properties/required)", "required should be a schema, not a list; ignored"},
		{"required on a property", `{properties: {a: {required: true}}}`, `{"properties":{"a":{}},"required":["a"]}`,
			"4:24 (A/properties/a/required)", "required belongs in a list on the enclosing object; read as if it were there"},
		{"one value for a list", `{required: a}`, `{"required":["a"]}`,
			"4:7 (A/required)", "required should be a list, not a string; read as a list of one"},
		{"quoted number", `{maxLength: "5"}`, `{"maxLength":5}`,
			"4:7 (A/maxLength)", "maxLength should be a number, not a string; read as 5"},
		{"negative length", `{minLength: -1}`, `{}`,
			"4:7 (A/minLength)", "minLength should be a whole number from 0 up, not -1; ignored"},
		{"yes for true", `{readOnly: yes}`, `{"readOnly":true}`,
			"4:7 (A/readOnly)", "readOnly should be true or false, not a string; read as true"},
		{"array without items", `{type: array}`, `{"type":"array","items":{}}`,
			"4:3 (A)", "the array does not say what it holds; its items may be any value"},
		{"empty enum", `{type: string, enum: []}`, `{"type":"string"}`,
			"4:21 (A/enum)", "the enum has no members; any value of the type is allowed"},
		{"repeated member", `{enum: [1, 1.0]}`, `{"enum":[1]}`,
			"4:17 (A/enum/1)", "1.0 is listed twice"},
		{"quoted member", `{type: integer, enum: ["1"]}`, `{"type":"integer","enum":[1]}`,
			"4:29 (A/enum/0)", `"1" is not of type integer; read as one`},
		{"member of another type", `{type: integer, enum: [1, many]}`, `{"type":"integer","enum":[1]}`,
			"4:32 (A/enum/1)", `"many" is not of type integer; left out`},
		{"enum on an array", `{type: array, enum: [1], items: {type: string}}`, `{"type":"array","items":{"type":"string","enum":["1"]}}`,
			"4:20 (A/enum)", "the members are not arrays; read as the enum of the items"},
		{"default of another type", `{type: integer, default: many}`, `{"type":"integer"}`,
			"4:22 (A/default)", `the default "many" is not of type integer; it is the server's to apply, so the client is the same`},
		{"dangling reference", `{items: {$ref: "#/components/schemas/B"}}`, `{"items":{}}`,
			"4:15 (A/items/$ref)", `"#/components/schemas/B" points to nothing; read as a schema that allows any value`},
		{"missing file", `{$ref: b.yaml}`, `{}`,
			"4:7 (A/$ref)", `"b.yaml" names a file that does not exist; read as a schema that allows any value`},
		{"reference in the other version's spelling", `{items: {$ref: "#/definitions/A"}}`, `{"items":{"$ref":"#/components/schemas/A"}}`,
			"4:15 (A/items/$ref)", `"#/definitions/A" points to nothing; read as api.yaml:4:3 (/components/schemas/A)`},
		{"reference in another case", `{items: {$ref: "#/components/schemas/a"}}`, `{"items":{"$ref":"#/components/schemas/A"}}`,
			"4:15 (A/items/$ref)", `"#/components/schemas/a" points to nothing; read as api.yaml:4:3 (/components/schemas/A)`},
		{"dangling mapping", `{discriminator: {propertyName: k, mapping: {b: "#/B"}}}`, `{"discriminator":{"propertyName":"k"}}`,
			"4:50 (A/discriminator/mapping/b)", `"#/B" points to nothing; left out of the mapping`},
		{"repeated key", `{title: a, title: b}`, `{"title":"b"}`,
			"4:17 (A/title)", `"title" is also on line 4; the last one counts`},
	} {
		var position, pointer string
		if _, err := fmt.Sscanf(c.place, "%s (%s", &position, &pointer); err != nil {
			t.Fatal(err)
		}
		scenarios = append(scenarios, scenario{
			name: c.name, api: schemaA(v30, c.schema), want: map[string]string{a: c.want},
			warnings: []string{"api.yaml:" + position + " (/components/schemas/" + pointer + ": " + c.message},
		})
	}
	run(t, scenarios)
}

func TestEnumMembersAreExact(t *testing.T) {
	doc := scenario{api: schemaA(v31, `{enum: [9007199254740993, 18446744073709551615, 0.1, "é", {b: 1, a: [true]}, null]}`)}.mustLoad(t)
	got := fmt.Sprint(load.Enum(doc.API.Components.Schemas["A"].Value))
	if want := `[9007199254740993 18446744073709551615 0.1 "é" {"b":1,"a":[true]}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
