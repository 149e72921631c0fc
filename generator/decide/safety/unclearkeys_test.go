package safety_test

import (
	"strconv"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func keyHeader(name, description string) string {
	return decidetest.Header(name, "schema: {type: string}, description: "+strconv.Quote(description))
}

// wantRepeat requires a write to be keyed with no warning, or else never repeated with one.
func wantRepeat(t *testing.T, want bool, path, method, members string) {
	t.Helper()
	api, warnings, err := decidetest.Build(t, "paths: {'"+path+"': {"+method+": {"+members+"}}}\ncomponents: {schemas: {Job: "+decidetest.Object("idempotency_key: {type: string}")+"}}")
	if err != nil {
		t.Fatal(err)
	}
	if got := api.Operations[0].Retry == descriptor.RetryKeyed; got != want || (len(warnings) == 0) != want {
		t.Errorf("%s %s {%s}: repeats is %v, with %v", method, path, members, got, warnings)
	}
}

func TestKeyHeadersAreKnownInAnySpelling(t *testing.T) {
	for name, want := range map[string]bool{
		"Cko-Idempotency-Key": true, "Idempotence-Key": true, "X-idempotence-uuid": true, "X-Idempotency": true, "Chave-Idempotencia": true,
		"x-id-idempotente": true, "IDEMPOTENCY_KEY_V2": true, "Bold-Idempotency-Key": true, "Resource-Idempotency-Id": true,
		"X-Idempotent": false, "Idempotency-Key-TTL": false, "X-Prev-Idempotency-Key": false, "originalidempotencykey": false,
	} {
		wantRepeat(t, want, "/a", "post", "parameters: ["+keyHeader(name, "")+"]")
	}
}

func TestADescriptionCanObjectToAKey(t *testing.T) {
	for description, want := range map[string]bool{
		"Subsequent requests with the same key are ignored.":             true,
		"If omitted, the request is not deduplicated.":                   true,
		"Repeating a request has no effect. Keys are ignored after 24h.": true,
		"Only supported on POST requests. It is ignored on GET.":         true,
		"Pedidos duplicados são ignorados.":                              true,
		"An unused UUID. It must not be used for another request.":       true,
		"A value that you have not used before.":                         true,
		"Send the key of the original request when you retry.":           true,

		"Only supported on PUT and DELETE.":                   false,
		"Accepted, but ignored; retries create duplicates.":   false,
		"Usada somente se o servidor suportar.":               false,
		"This header has no effect.":                          false,
		"Deprecated, and no longer used.":                     false,
		"For tracing purposes only.":                          false,
		"The server doesn't deduplicate requests.":            false,
		"Honoured when the idempotency feature is enabled.":   false,
		"Passed on to the bank. Not all banks make use of it": false,
		"The key of the payment to cancel.":                   false,
	} {
		wantRepeat(t, want, "/a", "post", "parameters: ["+keyHeader("Idempotency-Key", description)+"]")
	}
	plain := keyHeader("Idempotency-Key", "")
	retired := decidetest.Header("A-Idempotency-Key", "deprecated: true, schema: {type: string}")
	wantRepeat(t, false, "/a", "post", "description: This endpoint does not support idempotency keys., parameters: ["+plain+"]")
	wantRepeat(t, true, "/a", "post", "description: Unknown fields are ignored., parameters: ["+plain+"]")
	wantRepeat(t, false, "/a", "post", "parameters: ["+retired+"]")
	wantRepeat(t, true, "/a", "post", "parameters: ["+retired+","+plain+"]")
}

func TestAPropertyThatMayBeDataIsNoKey(t *testing.T) {
	const key, job = "idempotency_key: {type: string}", "{$ref: '#/components/schemas/Job'}"
	for _, test := range []struct {
		want                 bool
		path, method, schema string
	}{
		{false, "/payments/search", "post", decidetest.Object(key)},
		{false, "/exports", "post", decidetest.Object("filter: " + decidetest.Object(key))},
		{false, "/payments", "post", decidetest.Object("metadata: " + decidetest.Object(key))},
		{false, "/payments/void", "post", decidetest.Object(key + ", reason: {type: string}")},
		{true, "/payments/void", "post", decidetest.Object(key + ", payment_id: {type: string}")},
		{true, "/payments/{id}/void", "post", decidetest.Object(key)},
		{false, "/payments", "post", decidetest.Object("idempotency_key: {type: string, description: Kept for your reference only.}")},
		{false, "/refunds", "post", decidetest.Object("idempotency_key: {type: string, description: The key given when the charge was created.}")},
		{false, "/orders", "post", "{required: [sku], properties: {sku: {}, refund: {required: [sum], properties: {sum: {}, " + key + "}}}}"},
		{true, "/orders", "post", "{required: [sku], properties: {sku: {}, options: " + decidetest.Object(key) + "}}"},
		{false, "/payments/refunds", "post", decidetest.Object("payment_idempotency_key: {type: string}")},
		{true, "/payments/refunds", "post", decidetest.Object("payment_idempotency_key: {type: string}, " + key)},
		{true, "/payments", "post", decidetest.Object("payment_idempotency_key: {type: string}")},
		{true, "/refunds", "post", decidetest.Object("clientIdempotencyKey: {type: string}")},
		{false, "/refunds", "post", decidetest.Object("idempotency_key: {type: string, description: The key of the payment to refund.}")},
		{false, "/functions", "post", decidetest.Object("idempotency: {type: string, description: An expression that gives each event a unique key.}")},
		{false, "/jobs/{id}", "put", job},
		{true, "/jobs", "post", job},
		{false, "/instances", "post", decidetest.Object("ClientToken: {type: string, description: Ensures idempotency.}")},
	} {
		wantRepeat(t, test.want, test.path, test.method, "requestBody: "+decidetest.JSONBody(test.schema)+", responses: {'200': "+decidetest.JSONBody(job)+"}")
	}
}
