package errors_test

import (
	"fmt"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func TestEnvelopesAreFound(t *testing.T) {
	const text = "{type: string}"
	list := func(items string) string { return "{type: array, items: " + items + "}" }
	for schema, want := range map[string]string{
		decidetest.Object("erro: " + decidetest.Object("codigo: {enum: [B, A]}, mensagem: "+text+", request_id: "+text+", caminho: "+text)):          "[/erro/codigo] [/erro/mensagem] [/erro/request_id] [/erro/caminho] [A B]",
		decidetest.Object("error: " + decidetest.Object("type: {enum: [card]}, code: "+text+", charge: "+decidetest.Object("code: "+text))):          "[/error/code /error/type] [] [] [] [card]",
		decidetest.Object("name: {enum: [BAD]}, details: " + list(decidetest.Object("issue: {enum: [EXPIRED]}, field: "+text))):                      "[/details/0/issue /name] [] [] [/details/0/field] [BAD EXPIRED]",
		decidetest.Object("type: {enum: [error]}, status: {type: integer}, code: " + text):                                                           "[/code] [] [] [] []",
		decidetest.Object("type: " + text + ", title: " + text + ", detail: " + text + ", status: {type: integer}"):                                  "[/type] [/detail /title] [] [] []",
		decidetest.Object("error: " + decidetest.Object("code: {type: integer, description: The HTTP status code.}, status: {enum: [GONE]}")):        "[/error/status] [] [] [] [GONE]",
		"{properties: {code: {type: string}}, anyOf: [" + decidetest.Object("code: {const: A}") + "," + decidetest.Object("code: {const: B}") + "]}": "[/code] [] [] [] [A B]",
		decidetest.Object("error: " + decidetest.Object("code: "+text+", source: "+decidetest.Object("type: {enum: [card]}"))):                       "[/error/code] [] [] [] []",
		decidetest.Object("code: {type: integer, enum: [7]}"):                                                                                        "[/code] [] [] [] [7]",
		decidetest.Object("error: " + text):                                                                                                               "[] [/error] [] [] []",
		decidetest.Object("error: " + text + ", error_description: " + text):                                                                              "[/error] [/error_description] [] [] []",
		decidetest.Object("障害: " + decidetest.Object("区分: {enum: [E1]}")):                                                                                 "[/障害/区分] [] [] [] [E1]",
		decidetest.Object("code: {type: integer, description: Suggested HTTP return code.}, reason: " + text):                                             "[/reason] [] [] [] []",
		decidetest.Object("scimType: " + text + ", status: {enum: ['400']}"):                                                                              "[/scimType] [] [] [] []",
		decidetest.Object("_links: {}, tppMessages: " + list(decidetest.Object("category: {enum: [ERROR, WARNING]}, code: {enum: [LATE]}, text: "+text))): "[/tppMessages/0/code] [/tppMessages/0/text] [] [] [LATE]",
		decidetest.Object("error_type: " + text + ", error_codes: " + list("{enum: [no_card]}")):                                                          "[/error_codes/0 /error_type] [] [] [] [no_card]",
		decidetest.Object("errors: " + list(decidetest.Object("extensions: "+decidetest.Object("code: "+text)))):                                          "[/errors/0/extensions/code] [] [] [] []",
		decidetest.Object("error: " + decidetest.Object("type: "+text+", reason: "+text)):                                                                 "[/error/type] [] [] [] []",
		decidetest.Object("status: {enum: [error, fail]}, severity: {enum: [HIGH]}, message: " + text):                                                    "[] [/message] [] [] []",
		list(decidetest.Object("errorCode: " + text)):                                                                                                     "[/0/errorCode] [] [] [] []",
		"{oneOf: [" + decidetest.Object("code: {const: A}") + "," + decidetest.Object("code: {const: B}") + "]}":                                          "[/code] [] [] [] [A B]",
	} {
		op, _ := decidetest.BuildOne(t, "get", "responses: {'400': "+decidetest.JSONBody(schema)+"}")
		e := op.Errors
		if got := fmt.Sprint(names(e.Codes), names(e.Message), names(e.RequestID), names(e.Field), op.Codes); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", schema, got, want)
		}
	}
}

func TestAStringWithPropertiesAtTheDeepestLevelIsRead(t *testing.T) {
	schema := decidetest.Object("code: {type: string}, note: {type: string, properties: {code: {type: string}}}")
	for range 3 {
		schema = decidetest.Object("error: " + schema)
	}
	op, _ := decidetest.BuildOne(t, "get", "responses: {'400': "+decidetest.JSONBody(schema)+"}")
	if got := names(op.Errors.Codes); len(got) == 0 || got[0] != "/error/error/error/code" {
		t.Errorf("got %v", got)
	}
}

func names(places []descriptor.Place) (list []string) {
	for _, at := range places {
		list = append(list, at.Name)
	}
	return list
}

func TestEnvelopesOutsideErrorBodies(t *testing.T) {
	api, _, err := decidetest.Build(t, `
paths:
  /a: {get: {responses: {'200': `+decidetest.JSONBody(decidetest.Object("code: {type: string}, errors: {type: array, items: "+decidetest.Object("code: {enum: [X]}")+"}"))+`}}}
  /b: {get: {`+decidetest.NoContent+`}}
  /c: {get: {responses: {default: {headers: {x-acme-error-code: {schema: {enum: [Y]}}}}}}}
  /d: {get: {x-tenaz-errors: {code: $response.body#/why, codes: [Z, 9]}, `+decidetest.NoContent+`}}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"[/errors/0/code] [X]", "[/errors/0/code] []", "[x-acme-error-code] [Y]", "[/why] [9 Z]"} {
		if op := api.Operations[i]; fmt.Sprint(names(op.Errors.Codes), op.Codes) != want {
			t.Errorf("%s: got %v %v, want %s", op.Path, op.Errors.Codes, op.Codes, want)
		}
	}
}
