package errors_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestRules(t *testing.T) {
	answers := func(status, properties string) string {
		return "responses: {\n'" + status + "': " + decidetest.JSONBody(decidetest.Object(properties)) + "}"
	}
	decidetest.Rules(t, []string{"error"}, [][3]string{
		{"get", answers("400", "code: {type: string}"), "error code-name 4"},
		{"get", answers("400", "type: {type: string}"), "error kind-name 4"},
		{"get", answers("400", "why: {enum: [LATE]}"), "error last-resort-code 4"},
		{"get", answers("400", "message: {type: string}"), "error usual-names 4"},
		{"get", answers("200", "error: {properties: {code: {type: string}}}"), "error errors-in-success 4"},
		{"get", "responses: {'400': {headers: {\nX-Error-Code: {},\nX-Request-Id: {}}}}", "error code-header 4, error request-id-header 5"},
		{"get", "\nx-tenaz-errors: {code: '$response.body#/why'}", "error x-tenaz-errors 4"},
		{"get", answers("400", "code: {type: string}") + ",\nx-tenaz-errors: false", "error x-tenaz-errors 5"},
		{"get", answers("200", "code: {type: string}"), ""},
	})
}
