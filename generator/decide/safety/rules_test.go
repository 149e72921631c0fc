package safety_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestRules(t *testing.T) {
	header := func(name, more string) string {
		return "parameters: [\n" + decidetest.Header(name, "schema: {type: string}"+more) + "]"
	}
	body := func(properties string) string {
		return "requestBody: " + decidetest.JSONBody(decidetest.Object("\n"+properties))
	}
	const text = ": {type: string}"
	key := header("Idempotency-Key", "")
	decidetest.Rules(t, []string{"key", "no-key"}, [][3]string{
		{"post", key, "key key-header 4"},
		{"post", header("PayPal-Request-Id", ""), "key vendor-header 4"},
		{"post", body("idempotency_key" + text), "key key-property 4"},
		{"post", key + ", requestBody: " + decidetest.JSONBody("{required: [idempotency_key], properties: {\nidempotency_key"+text+"}}"), "key key-header 4, key copy-to-body 5"},
		{"post", "x-tenaz-key: {\nheader: Once}", "key x-tenaz-key 4"},
		{"post", key + ",\nx-tenaz-key: false", "no-key x-tenaz-key 5"},
		{"post", body("parent_idempotency_key" + text), "no-key key-of-another-call 4"},
		{"post", body("idempotentKey" + text), "no-key stored-data 4"},
		{"post", body("a: {required: [b], properties: {b: {}, idempotency_key" + text + "}}, c: {}}, required: [c], x: {"), "no-key optional-part 4"},
		{"post", "requestBody: " + decidetest.JSONBody("{oneOf: [{properties: {\nidempotency_key"+text+"}}, {properties: {b: {}}}]}"), "no-key only-some-forms 4"},
		{"post", body("a: {properties: {idempotency_key" + text + "}}, b: {properties: {idempotency_key" + text + "}}"), "no-key two-candidates 4"},
		{"post", "parameters: [\n{name: idempotency_key, in: query}]", "no-key query-parameter 4"},
		{"post", header("Client-Token", ", description: Ensures idempotency."), "no-key other-name 4"},
		{"get", key, ""},
	})
	decidetest.Rules(t, []string{"retry"}, [][3]string{
		{"get", key, "retry read-method 3"},
		{"post", key, "retry honoured-key 3"},
		{"post", decidetest.NoContent, "retry no-honoured-key 3"},
		{"put", "\nx-tenaz-retry: safe", "retry x-tenaz-retry 4"},
		{"post", key + ",\nx-tenaz-retry: never", "retry x-tenaz-retry 5"},
		{"post", header("Idempotency-Key", ",\ndeprecated: true"), "retry deprecated-key 5, retry no-honoured-key 3"},
		{"post", key + ",\ndescription: The idempotency key is ignored.", "retry wording: negation, limit or condition 5, retry no-honoured-key 3"},
	})
	decidetest.Rules(t, []string{"lifetime", "in-flight"}, [][3]string{
		{"post", key, "lifetime default-lifetime 4"},
		{"post", header("PayPal-Request-Id", ""), "lifetime vendor-header 4"},
		{"post", header("Idempotency-Key", ",\ndescription: Keys expire after 2 minutes."), "lifetime stated-lifetime 5"},
		{"post", header("Idempotency-Key", ",\ndescription: Keys expire after 2 hours."), "lifetime default-lifetime 4"},
		{"post", key + ", x-tenaz-key: {\nlifetime: 1h,\nin-flight: [BUSY]}", "lifetime x-tenaz-key 5, in-flight x-tenaz-key 6"},
		{"post", key + ",\nresponses: {'409': " + decidetest.JSONBody(decidetest.Object("code: {enum: [IDEMPOTENCY_IN_PROGRESS]}")) + "}", "lifetime default-lifetime 4, in-flight in-flight-code 5"},
	})
	decidetest.Rules(t, []string{"if-match"}, [][3]string{
		{"put", header("If-Match", ""), "if-match if-match-header 4"},
		{"put", "responses: {\n'428': {description: d}}", "if-match status-428 4"},
		{"put", "\nx-tenaz-if-match: {required: true}", "if-match x-tenaz-if-match 4"},
		{"put", key, ""},
	})
}
