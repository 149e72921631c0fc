package safety_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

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
	body := func(schema string) string { return "requestBody: " + decidetest.JSONBody(schema) }
	for _, test := range []struct{ name, method, members, want, warning string }{
		{"header", "post", "parameters: [" + decidetest.Header("x-acme-IdempotencyKey", "schema: {type: string, minLength: 8, maxLength: 40}") + "]", "keyed x-acme-IdempotencyKey 8-40 5m0s", ""},
		{"vendor header", "post", "parameters: [" + decidetest.Header("paypal-request-id", text) + "]", "keyed paypal-request-id 0-0 3h0m0s", ""},
		{"version 7 in prose", "put", "parameters: [" + decidetest.Header("Idempotency-Key", "description: A UUIDv7., schema: {type: string, format: uuid}") + "]", "keyed Idempotency-Key 0-0 uuid7 5m0s", ""},
		{"version 7 by pattern", "post", "x-tenaz-key: {header: Once, pattern: '^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'}", "keyed Once 0-0 uuid7 5m0s", ""},
		{"version 7 among others", "post", "x-tenaz-key: {header: Once, pattern: '^[0-9a-f]{8}-[0-9a-f]{4}-[47][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'}", "keyed Once 0-0 5m0s", ""},
		{"look-alike headers", "post", "parameters: [" + decidetest.Header("Request-Id", text) + "," + decidetest.Header("Idempotency-Expiry", text) + "," + decidetest.Header("Original-Idempotency-Key", text) + "]",
			"never +IdempotencyExpiry +OriginalIdempotencyKey +RequestID", "unclear key"},
		{"header on a read", "get", "parameters: [" + decidetest.Header("Idempotency-Key", text) + "]", "read +IdempotencyKey", ""},
		{"header before query", "post", "parameters: [{name: idempotency_key, in: query, " + text + "}," + decidetest.Header("Idempotency-Key", text) + "]", "keyed Idempotency-Key 0-0 5m0s", ""},
		{"query alone", "post", "parameters: [{name: idempotency_key, in: query, " + text + "}]", "never +IdempotencyKey", "unclear key"},
		{"conditional", "post", "parameters: [" + decidetest.Header("Idempotency-Key", "description: Honoured only if the server supports it., "+text) + "]", "never Idempotency-Key 0-0 5m0s", "conditional key"},
		{"conditional, settled", "post", "x-tenaz-key: {lifetime: 2h}, parameters: [" + decidetest.Header("Idempotency-Key", "description: May be ignored., "+text) + "]", "keyed Idempotency-Key 0-0 2h0m0s", ""},
		{"body", "post", body(decidetest.Object("idempotency_key: {type: string, maxLength: 45}")), "keyed /idempotency_key 0-45 5m0s", ""},
		{"nested", "post", body(decidetest.Object("data: " + decidetest.Object("idempotencyKey: {type: string}"))), "keyed /data/idempotencyKey 0-0 5m0s", ""},
		{"in a list", "post", body(decidetest.Object("all: {type: array, items: " + decidetest.Object("idempotencyKey: {type: string}") + "}")), "never", ""},
		{"read-only", "post", body(decidetest.Object("idempotencyKey: {type: string, readOnly: true}")), "never", ""},
		{"in every variant", "post", body("{oneOf: [" + decidetest.Object("a: {}, idempotency_key: {type: string, maxLength: 50}") + "," + decidetest.Object("b: {}, idempotency_key: {type: string, maxLength: 40}") + "]}"),
			"keyed /idempotency_key 0-40 5m0s", ""},
		{"in one variant", "post", body("{oneOf: [" + decidetest.Object("idempotency_key: {type: string}") + "," + decidetest.Object("b: {}") + "]}"), "never", "unclear key"},
		{"two places", "post", body(decidetest.Object("a: " + decidetest.Object("idempotency_key: {type: string}") + ", b: " + decidetest.Object("idempotency_key: {type: string}"))), "never", "unclear key"},
		{"another call's, by text", "post", body(decidetest.Object("idempotency_key: {type: string, description: The key of the original charge.}")), "never", "unclear key"},
		{"another call's, by name", "post", body(decidetest.Object("parent_idempotency_key: {type: string}")), "never", "unclear key"},
		{"own beside another's", "post", body(decidetest.Object("original_idempotency_key: {type: string}, idempotency_key: {type: string}")), "keyed /idempotency_key 0-0 5m0s", ""},
		{"stored data", "post", body(decidetest.Object("idempotentKey: {type: string}")), "never", "unclear key"},
		{"named", "delete", "x-tenaz-key: {header: Once, minLength: 16, maxLength: 32}", "keyed Once 16-32 5m0s", ""},
		{"switched off", "post", "x-tenaz-key: false, parameters: [" + decidetest.Header("Idempotency-Key", text) + "]", "never +IdempotencyKey", ""},
		{"never", "post", "x-tenaz-retry: never, x-tenaz-key: {header: Once}", "never Once 0-0 5m0s", ""},
		{"safe", "put", "x-tenaz-retry: safe", "safe", ""},
		{"few bits", "post", "x-tenaz-key: {header: Once, pattern: '^[0-9]{4}$'}", "keyed Once 0-0 5m0s", "weak key"},
	} {
		t.Run(test.name, func(t *testing.T) {
			op, warnings := decidetest.BuildOne(t, test.method, test.members+", "+decidetest.NoContent)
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
	api, _, err := decidetest.Build(t, `
x-tenaz-key: {header: Idempotency-Key, maxLength: 255, lifetime: 24h}
x-tenaz-if-match: {required: true}
paths:
  /a:
    get: {operationId: a, `+decidetest.NoContent+`}
    post: {operationId: b, `+decidetest.NoContent+`}
    put: {operationId: c, x-tenaz-key: {maxLength: 64}, `+decidetest.NoContent+`}
    delete: {operationId: d, x-tenaz-key: false, x-tenaz-if-match: false, `+decidetest.NoContent+`}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"read false", "keyed Idempotency-Key 0-255 24h0m0s false", "keyed Idempotency-Key 0-64 24h0m0s true", "never false"} {
		if got := fmt.Sprint(describeKey(api.Operations[i]), " ", api.Operations[i].IfMatch != nil); got != want {
			t.Errorf("%s: got %q, want %q", api.Operations[i].ID, got, want)
		}
	}
}
