package safety_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestAKeyUnderOAuthWithNoScopeGetsOneWarning(t *testing.T) {
	const everywhere, schemes = "{target: $, update: {x-tenaz-key: {scope: account}}}", `
components: {securitySchemes: {
  oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /t, scopes: {}}}},
  oidc: {type: openIdConnect, openIdConnectUrl: /o}, bearer: {type: http, scheme: bearer}}}`
	for _, test := range []struct{ general, own, scheme, want string }{
		{"{header: K}", "{}", "oauth", everywhere},
		{"{}", "{header: K}", "oidc", everywhere},
		{"false", "{header: K}", "oauth", `.post", update: {x-tenaz-key: {scope: account}}}`},
		{"{header: K}", "{}", "bearer", ""},
		{"{header: K}", "false", "oauth", ""},
		{"{header: K, scope: credential}", "{}", "oauth", ""},
		{"{header: K}", "{scope: account}", "oauth", ""},
	} {
		write := "{post: {x-tenaz-key: " + test.own + ", " + decidetest.NoContent + "}}"
		_, warnings, err := decidetest.Build(t, "x-tenaz-key: "+test.general+"\nsecurity: [{"+test.scheme+": []}]\npaths: {/a: "+write+", /b: "+write+"}"+schemes)
		if err != nil || len(warnings) != min(1, len(test.want)) || !strings.Contains(warnings.Error(), test.want) {
			t.Errorf("%+v: got %v, %v", test, warnings, err)
		}
	}
}

func TestAnAnswerWhoseCodeCannotBeFoundGetsAWarning(t *testing.T) {
	other := ", /b: {get: {responses: {'400': " + decidetest.JSONBody(decidetest.Object("code: {type: string}")) + "}}}"
	for _, test := range []struct {
		answers, others string
		want            int
	}{
		{"in-flight: [BUSY, WAIT]", "", 1}, {"conclusive: [{status: 422, code: 7}]", "", 1},
		{"in-flight: [BUSY]", other, 0}, {"applied: [{status: 409}]", "", 0}, {"in-flight: ['urn:busy']", "", 0},
	} {
		_, warnings, err := decidetest.Build(t, "paths: {/a: {post: {x-tenaz-key: {header: K, "+test.answers+"}, "+decidetest.NoContent+"}}"+test.others+"}")
		if err != nil || len(warnings) != test.want || strings.Count(warnings.Error(), "x-tenaz-errors") != test.want {
			t.Errorf("%s: got %v, %v", test.answers, warnings, err)
		}
	}
}

func TestADefaultLifetimeIsTheShortestKnownForItsHeader(t *testing.T) {
	for name, want := range map[string]time.Duration{
		"Idempotency-Key": 5 * time.Minute, "Repeatability-Request-ID": 5 * time.Minute, "PayPal-Request-Id": 3 * time.Hour, "X-Line-Retry-Key": 24 * time.Hour,
	} {
		if op, _ := decidetest.BuildOne(t, "post", "parameters: ["+keyHeader(name, "")+"], "+decidetest.NoContent); op.Key.Lifetime != want {
			t.Errorf("%s: got %v, want %v", name, op.Key.Lifetime, want)
		}
	}
}
