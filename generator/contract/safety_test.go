package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const done = "responses: {'204': {description: d}}"

func header(name, more string) string {
	return "{name: " + name + ", in: header, " + more + "}"
}

func object(properties string) string { return "{type: object, properties: {" + properties + "}}" }

func describeKey(op *contract.Operation) string {
	text := [...]string{"never", "read", "keyed", "safe"}[op.Retry]
	if key := op.Key; key != nil {
		text += fmt.Sprintf(" %s %d-%d %s %v", key.At.Name, key.Min, key.Max, key.Format, key.Lifetime)
	}
	for _, p := range op.Params {
		text += " +" + p.Name
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestKeysAreFoundOnlyWhereSure(t *testing.T) {
	const text = "schema: {type: string}"
	body := func(schema string) string { return "requestBody: " + jsonBody(schema) }
	for _, test := range []struct{ name, method, members, want, warning string }{
		{"header", "post", "parameters: [" + header("x-acme-IdempotencyKey", "schema: {type: string, minLength: 8, maxLength: 40}") + "]", "keyed x-acme-IdempotencyKey 8-40 5m0s", ""},
		{"vendor header", "post", "parameters: [" + header("paypal-request-id", text) + "]", "keyed paypal-request-id 0-0 3h0m0s", ""},
		{"version 7 in prose", "put", "parameters: [" + header("Idempotency-Key", "description: A UUIDv7., schema: {type: string, format: uuid}") + "]", "keyed Idempotency-Key 0-0 uuid7 5m0s", ""},
		{"version 7 by pattern", "post", "x-tenaz-key: {header: Once, pattern: '^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'}", "keyed Once 0-0 uuid7 5m0s", ""},
		{"version 7 among others", "post", "x-tenaz-key: {header: Once, pattern: '^[0-9a-f]{8}-[0-9a-f]{4}-[47][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'}", "keyed Once 0-0 5m0s", ""},
		{"look-alike headers", "post", "parameters: [" + header("Request-Id", text) + "," + header("Idempotency-Expiry", text) + "," + header("Original-Idempotency-Key", text) + "]",
			"never +IdempotencyExpiry +OriginalIdempotencyKey +RequestID", "unclear key"},
		{"header on a read", "get", "parameters: [" + header("Idempotency-Key", text) + "]", "read +IdempotencyKey", ""},
		{"header before query", "post", "parameters: [{name: idempotency_key, in: query, " + text + "}," + header("Idempotency-Key", text) + "]", "keyed Idempotency-Key 0-0 5m0s", ""},
		{"query alone", "post", "parameters: [{name: idempotency_key, in: query, " + text + "}]", "never +IdempotencyKey", "unclear key"},
		{"conditional", "post", "parameters: [" + header("Idempotency-Key", "description: Honoured only if the server supports it., "+text) + "]", "never Idempotency-Key 0-0 5m0s", "conditional key"},
		{"conditional, settled", "post", "x-tenaz-key: {lifetime: 2h}, parameters: [" + header("Idempotency-Key", "description: May be ignored., "+text) + "]", "keyed Idempotency-Key 0-0 2h0m0s", ""},
		{"body", "post", body(object("idempotency_key: {type: string, maxLength: 45}")), "keyed /idempotency_key 0-45 5m0s", ""},
		{"nested", "post", body(object("data: " + object("idempotencyKey: {type: string}"))), "keyed /data/idempotencyKey 0-0 5m0s", ""},
		{"in a list", "post", body(object("all: {type: array, items: " + object("idempotencyKey: {type: string}") + "}")), "never", ""},
		{"read-only", "post", body(object("idempotencyKey: {type: string, readOnly: true}")), "never", ""},
		{"in every variant", "post", body("{oneOf: [" + object("a: {}, idempotency_key: {type: string, maxLength: 50}") + "," + object("b: {}, idempotency_key: {type: string, maxLength: 40}") + "]}"),
			"keyed /idempotency_key 0-40 5m0s", ""},
		{"in one variant", "post", body("{oneOf: [" + object("idempotency_key: {type: string}") + "," + object("b: {}") + "]}"), "never", "unclear key"},
		{"two places", "post", body(object("a: " + object("idempotency_key: {type: string}") + ", b: " + object("idempotency_key: {type: string}"))), "never", "unclear key"},
		{"another call's, by text", "post", body(object("idempotency_key: {type: string, description: The key of the original charge.}")), "never", "unclear key"},
		{"another call's, by name", "post", body(object("parent_idempotency_key: {type: string}")), "never", "unclear key"},
		{"own beside another's", "post", body(object("original_idempotency_key: {type: string}, idempotency_key: {type: string}")), "keyed /idempotency_key 0-0 5m0s", ""},
		{"stored data", "post", body(object("idempotentKey: {type: string}")), "never", "unclear key"},
		{"named", "delete", "x-tenaz-key: {header: Once, minLength: 16, maxLength: 32}", "keyed Once 16-32 5m0s", ""},
		{"switched off", "post", "x-tenaz-key: false, parameters: [" + header("Idempotency-Key", text) + "]", "never +IdempotencyKey", ""},
		{"never", "post", "x-tenaz-retry: never, x-tenaz-key: {header: Once}", "never Once 0-0 5m0s", ""},
		{"safe", "put", "x-tenaz-retry: safe", "safe", ""},
		{"few bits", "post", "x-tenaz-key: {header: Once, pattern: '^[0-9]{4}$'}", "keyed Once 0-0 5m0s", "weak key"},
	} {
		t.Run(test.name, func(t *testing.T) {
			op, warnings := decideOne(t, test.method, test.members+", "+done)
			warning := ""
			for _, w := range warnings {
				warning += w.Kind
			}
			if got := describeKey(op); got != test.want || warning != test.warning {
				t.Errorf("got %q and %v, want %q and %q", got, warnings, test.want, test.warning)
			}
		})
	}
}

func TestDocumentDefaultsCoverWrites(t *testing.T) {
	api, _, err := decide(t, `
x-tenaz-key: {header: Idempotency-Key, maxLength: 255, lifetime: 24h}
x-tenaz-if-match: {required: true}
paths:
  /a:
    get: {operationId: a, `+done+`}
    post: {operationId: b, `+done+`}
    put: {operationId: c, x-tenaz-key: {maxLength: 64}, `+done+`}
    delete: {operationId: d, x-tenaz-key: false, x-tenaz-if-match: false, `+done+`}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"read false", "keyed Idempotency-Key 0-255 24h0m0s false", "keyed Idempotency-Key 0-64 24h0m0s true", "never false"} {
		if got := fmt.Sprint(describeKey(api.Operations[i]), " ", api.Operations[i].IfMatch != nil); got != want {
			t.Errorf("%s: got %q, want %q", api.Operations[i].ID, got, want)
		}
	}
}

func TestPreconditionsAdmitWhatTheDocumentShows(t *testing.T) {
	ifMatch := func(more string) string { return "parameters: [" + header("if-match", more) + "], " + done }
	for members, want := range map[string]descriptor.Match{
		ifMatch("schema: {type: string}"):                                       {},
		ifMatch(`required: true, schema: {type: string, example: 'W/"2"'}`):     {Required: true, Weak: true},
		ifMatch(`example: '17', schema: {type: string}`):                        {Unquoted: true},
		ifMatch(`schema: {type: string, format: guid}`):                         {Unquoted: true},
		ifMatch(`examples: {any: {value: '*'}}, schema: {type: string}`):        {Star: true},
		"responses: {'204': {description: d}, '428': {description: d}}":         {Required: true},
		"x-tenaz-if-match: {accept: any}, " + done:                              {Weak: true, Unquoted: true, Star: true, List: true},
		"x-tenaz-if-match: {accept: exact}, " + ifMatch("schema: {example: x}"): {},
	} {
		if op, _ := decideOne(t, "put", members); op.IfMatch == nil || *op.IfMatch != want || op.Params != nil {
			t.Errorf("%s: got %+v, want %+v", members, op.IfMatch, want)
		}
	}
}

func TestAWeakTagPassesWhereAReadIsShownToGiveOne(t *testing.T) {
	api, _, err := decide(t, `paths: {/a: {get: {responses: {'200': {headers: {ETag: {example: 'W/"1"', schema: {}}}}}}, `+
		"put: {parameters: ["+header("If-Match", "schema: {}")+"], "+done+"}}}")
	if err != nil || *api.Operations[1].IfMatch != (descriptor.Match{Weak: true}) {
		t.Errorf("got %+v, %v", api.Operations[1].IfMatch, err)
	}
}

func TestIfMatchSwitchedOffIsAnOrdinaryParameter(t *testing.T) {
	op, _ := decideOne(t, "put", "x-tenaz-if-match: false, parameters: ["+header("If-Match", "schema: {}")+"], "+done)
	if op.IfMatch != nil || signature(op) != "IfMatch *string" {
		t.Errorf("got %+v and %s", op.IfMatch, signature(op))
	}
}

// Listing every way through these schemas would not end within the test's time.
func TestKeysAndCodesAreFoundAmongSchemasThatAllReferToEachOther(t *testing.T) {
	const all = "{$ref: '#/components/schemas/All'}"
	var links, variants string
	for i := range 100 {
		links += fmt.Sprintf("p%d: %s, ", i, all)
		variants += object(fmt.Sprintf("v%d: {}, code: {type: string}, error: {$ref: '#/components/schemas/NEXT'}", i)) + ", "
	}
	level := func(next string) string { return "{oneOf: [" + strings.ReplaceAll(variants, "NEXT", next) + "]}" }
	api, _, err := decide(t, "paths: {/a: {post: {requestBody: "+jsonBody(all)+", responses: {'400': "+jsonBody(level("B"))+"}}}}\n"+
		"components: {schemas: {All: "+object(links+"idempotency_key: {type: string}")+", B: "+level("C")+", C: "+level("B")+"}}")
	if err != nil {
		t.Fatal(err)
	}
	if op := api.Operations[0]; op.Key.At.Name != "/idempotency_key" || len(op.Errors.Codes) != 3 {
		t.Errorf("got %v and %v", op.Key.At, op.Errors.Codes)
	}
}

func TestEnvelopesAreFound(t *testing.T) {
	const text = "{type: string}"
	list := func(items string) string { return "{type: array, items: " + items + "}" }
	for schema, want := range map[string]string{
		object("erro: " + object("codigo: {enum: [B, A]}, mensagem: "+text+", request_id: "+text+", caminho: "+text)):          "[/erro/codigo] [/erro/mensagem] [/erro/request_id] [/erro/caminho] [A B]",
		object("error: " + object("type: {enum: [card]}, code: "+text+", charge: "+object("code: "+text))):                     "[/error/code /error/type] [] [] [] [card]",
		object("name: {enum: [BAD]}, details: " + list(object("issue: {enum: [EXPIRED]}, field: "+text))):                      "[/details/0/issue /name] [] [] [/details/0/field] [BAD EXPIRED]",
		object("type: {enum: [error]}, status: {type: integer}, code: " + text):                                                "[/code] [] [] [] []",
		object("type: " + text + ", title: " + text + ", detail: " + text + ", status: {type: integer}"):                       "[/type] [/detail /title] [] [] []",
		object("error: " + object("code: {type: integer, description: The HTTP status code.}, status: {enum: [GONE]}")):        "[/error/status] [] [] [] [GONE]",
		"{properties: {code: {type: string}}, anyOf: [" + object("code: {const: A}") + "," + object("code: {const: B}") + "]}": "[/code] [] [] [] [A B]",
		object("error: " + object("code: "+text+", source: "+object("type: {enum: [card]}"))):                                  "[/error/code] [] [] [] []",
		object("code: {type: integer, enum: [7]}"):                                                                             "[/code] [] [] [] [7]",
		object("error: " + text):                                                                                                    "[] [/error] [] [] []",
		object("error: " + text + ", error_description: " + text):                                                                   "[/error] [/error_description] [] [] []",
		object("障害: " + object("区分: {enum: [E1]}")):                                                                                 "[/障害/区分] [] [] [] [E1]",
		object("code: {type: integer, description: Suggested HTTP return code.}, reason: " + text):                                  "[/reason] [] [] [] []",
		object("scimType: " + text + ", status: {enum: ['400']}"):                                                                   "[/scimType] [] [] [] []",
		object("_links: {}, tppMessages: " + list(object("category: {enum: [ERROR, WARNING]}, code: {enum: [LATE]}, text: "+text))): "[/tppMessages/0/code] [/tppMessages/0/text] [] [] [LATE]",
		object("error_type: " + text + ", error_codes: " + list("{enum: [no_card]}")):                                               "[/error_codes/0 /error_type] [] [] [] [no_card]",
		object("errors: " + list(object("extensions: "+object("code: "+text)))):                                                     "[/errors/0/extensions/code] [] [] [] []",
		object("error: " + object("type: "+text+", reason: "+text)):                                                                 "[/error/type] [] [] [] []",
		object("status: {enum: [error, fail]}, severity: {enum: [HIGH]}, message: " + text):                                         "[] [/message] [] [] []",
		list(object("errorCode: " + text)):                                                                                          "[/0/errorCode] [] [] [] []",
		"{oneOf: [" + object("code: {const: A}") + "," + object("code: {const: B}") + "]}":                                          "[/code] [] [] [] [A B]",
	} {
		op, _ := decideOne(t, "get", "responses: {'400': "+jsonBody(schema)+"}")
		e := op.Errors
		if got := fmt.Sprint(names(e.Codes), names(e.Message), names(e.RequestID), names(e.Field), op.Codes); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", schema, got, want)
		}
	}
}

func names(places []descriptor.Place) (list []string) {
	for _, at := range places {
		list = append(list, at.Name)
	}
	return list
}

func TestEnvelopesOutsideErrorBodies(t *testing.T) {
	api, _, err := decide(t, `
paths:
  /a: {get: {responses: {'200': `+jsonBody(object("code: {type: string}, errors: {type: array, items: "+object("code: {enum: [X]}")+"}"))+`}}}
  /b: {get: {`+done+`}}
  /c: {get: {responses: {default: {headers: {x-acme-error-code: {schema: {enum: [Y]}}}}}}}
  /d: {get: {x-tenaz-errors: {code: $response.body#/why, codes: [Z, 9]}, `+done+`}}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"[/errors/0/code] [X]", "[/errors/0/code] []", "[x-acme-error-code] [Y]", "[/why] [9 Z]"} {
		if op := api.Operations[i]; fmt.Sprint(names(op.Errors.Codes), op.Codes) != want {
			t.Errorf("%s: got %v %v, want %s", op.Path, op.Errors.Codes, op.Codes, want)
		}
	}
}

func TestAWrongExtensionIsAnErrorWithItsPlace(t *testing.T) {
	for members, want := range map[string]string{
		"x-tenaz-kye: {}":                                      "/x-tenaz-kye): x-tenaz-kye is not an extension that can stand here",
		"x-tenaz-key: {haeder: A}":                             `/x-tenaz-key/haeder): unknown field "haeder"; this must be an object with some of header,`,
		"x-tenaz-key: {header: A, maxLength: long}":            "/x-tenaz-key/maxLength): maxLength must be a whole number",
		"x-tenaz-key: true":                                    "/x-tenaz-key): x-tenaz-key must be an object",
		"x-tenaz-key: {lifetime: 1h}":                          "/x-tenaz-key): the operation declares no key",
		"x-tenaz-key: {header: A, lifetime: soon}":             "/x-tenaz-key/lifetime): lifetime must be a duration",
		"x-tenaz-key: {header: 'A B'}":                         `/x-tenaz-key/header): "A B" cannot be the name of a header`,
		"x-tenaz-key: {body: /missing}":                        "/x-tenaz-key/body): the document's schemas have no property",
		`x-tenaz-key: {header: A, pattern: '(a)\1'}`:           "x-tenaz-key: {pattern:",
		"x-tenaz-key: {header: A, format: uuid, maxLength: 9}": "no key can be made for Act",
		"x-tenaz-key: {header: A, pattern: '^(a|b)$'}":         "so few keys",
		"x-tenaz-retry: always":                                "/x-tenaz-retry): x-tenaz-retry must be safe or never",
		"x-tenaz-if-match: {accept: weak}":                     "/x-tenaz-if-match/accept): accept must be exact or any",
		"x-tenaz-if-match: {from: $response.body#/v}":          "/x-tenaz-if-match/from): the document's schemas have no property",
		"x-tenaz-errors: {code: /code}":                        `/x-tenaz-errors/code): "/code" is no place in a response`,
		"x-tenaz-errors: {code: $response.body#/cod}":          "/x-tenaz-errors/code): the document's schemas have no property",
	} {
		_, _, err := decide(t, "paths: {/a: {post: {operationId: act, "+members+", responses: {'400': "+jsonBody(object("code: {type: string}"))+"}}}}")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "api.yaml:3:") {
			t.Errorf("%s: got %v, want %q", members, err, want)
		}
	}
}
