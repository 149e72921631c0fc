package safety_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/explain"
)

func TestAnOperationOverridesScopeAndAnswersFieldByField(t *testing.T) {
	api, _, err := decidetest.Build(t, `
x-tenaz-key:
  header: Once
  scope: account
  in-flight: [BUSY, 704, {status: 422, code: "705"}]
  applied: {status: 409, header: X-Accepted-Id}
  conclusive: [{status: 412}, {header: "Looked-Up:  yes: really", code: 7}]
x-tenaz-errors: {code: $response.body#/code}
paths:
  /a: {post: {operationId: a, `+decidetest.NoContent+`}}
  /b: {post: {operationId: b, x-tenaz-key: {scope: credential, in-flight: WAIT, conclusive: []}, `+decidetest.NoContent+`}}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{
		`true ["BUSY" "704" "status 422 with 705"] ["status 409 with header X-Accepted-Id"] ["status 412" "7 with header Looked-Up: yes: really"]`,
		`false ["WAIT"] ["status 409 with header X-Accepted-Id"] []`,
	} {
		key := api.Operations[i].Key
		if got := fmt.Sprintf("%v %q %q %q", key.AccountScope, explain.Answers(key.InFlight), explain.Answers(key.Applied), explain.Answers(key.Conclusive)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAnAnswerThatCannotBeUsedIsAnErrorWithItsPlace(t *testing.T) {
	for fields, want := range map[string]string{
		"scope: tenant":                          "/scope): scope must be account or credential",
		"scope: ''":                              "/scope): scope must be account or credential",
		"in-flight: [A, {}]":                     "/in-flight/1): an empty answer",
		"in-flight: ['']":                        "/in-flight/0): an answer is a code",
		"in-flight: [[A]]":                       "/in-flight/0): an answer is a code",
		"in-flight: true":                        "/in-flight): an answer is a code",
		"in-flight: [{stauts: 409}]":             `/in-flight/0/stauts): unknown field "stauts"`,
		"in-flight: [{status: 4XX}]":             "/in-flight/0/status): status must be a whole number",
		"in-flight: [{status: 202}]":             "/in-flight/0/status): status cannot be 202",
		"applied: [{status: 200}]":               "/applied/0/status): status cannot be 200",
		"applied: [{status: 0, code: A}]":        "/applied/0/status): status cannot be 0",
		"applied: [{status: 409, code: null}]":   "/applied/0/code): code has no value",
		"applied: [{status: 409, code: ''}]":     "/applied/0/code): code must be text or a number",
		"applied: [{status: 409, code: [A, B]}]": "/applied/0/code): code must be text or a number",
		"applied: [{header: 'A B'}]":             "/applied/0/header): header must be",
		"applied: [{header: 'A:'}]":              "/applied/0/header): header must be",
		"conclusive: [{status: 503}]":            "/conclusive/0/status): status cannot be 503",
		"conclusive: {status: 408}":              "/conclusive/status): status cannot be 408",
	} {
		// No operation uses the extension, and it is checked all the same.
		_, _, err := decidetest.Build(t, "x-tenaz-key: {"+fields+"}\npaths: {/a: {get: {"+decidetest.NoContent+"}}}")
		if err == nil || !strings.Contains(err.Error(), "(/x-tenaz-key"+want) || !strings.Contains(err.Error(), "api.yaml:3:") {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}
