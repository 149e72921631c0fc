package safety_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/explain"
)

func TestAnOperationOverridesRepeatsFieldByField(t *testing.T) {
	const general = `true ["status 403 with message \"slow\" (wait 1m)"] ["header Retry: yes"] ["no header Transient"]`
	for own, want := range map[string]string{
		"{}":    "never " + general,
		"safe":  "safe " + general,
		"never": "never " + strings.Replace(general, "true", "false", 1),
		"{refused: false, throttled: [], final: {status: 503}}": `never false [] ["header Retry: yes"] ["status 503"]`,
		"false": "never",
	} {
		api, warnings, err := decidetest.Build(t, `
x-tenaz-retry: {refused: true, throttled: [{status: 403, message: slow, wait: 1m}], again: [{header: "Retry: yes"}], final: [{without: Transient}]}
x-tenaz-errors: {message: $response.body#/message}
paths: {/a: {post: {x-tenaz-retry: `+own+`, `+decidetest.NoContent+`}}}`)
		if err != nil || len(warnings) > 0 {
			t.Fatal(err, warnings)
		}
		got := explain.Retry(api.Operations[0].Retry)
		if r := api.Operations[0].Repeats; r != nil {
			got += fmt.Sprintf(" %v %q %q %q", r.Refused, explain.Answers(r.Throttled), explain.Answers(r.Again), explain.Answers(r.Final))
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", own, got, want)
		}
	}
}

func TestARetryExtensionThatCannotBeUsedIsAnErrorWithItsPlace(t *testing.T) {
	for value, want := range map[string]string{
		"safe":                                  "): safe can stand only on an operation",
		"always":                                "): x-tenaz-retry must be safe or never",
		"true":                                  "): x-tenaz-retry must be safe or never",
		"{read: true}":                          `/read): unknown field "read"`,
		"{refused: often}":                      "/refused): refused must be true or false",
		"{throttled: [{status: 503}]}":          "/throttled/0/status): status cannot be 503",
		"{throttled: [{wait: 1m}]}":             "/throttled/0): an empty answer",
		"{throttled: [{code: A, wait: soon}]}":  "/throttled/0/wait): wait must be a duration",
		"{throttled: [{code: A, wait: -1s}]}":   "/throttled/0/wait): wait must be a duration",
		"{again: [{code: A, wait: 1m}]}":        "/again/0/wait): only a throttled answer",
		"{again: [{status: 412}]}":              "/again/0/status): status cannot be 412",
		"{final: [{status: 200}]}":              "/final/0/status): status cannot be 200",
		"{final: [{header: A, without: B}]}":    "/final/0/without): an answer has header or without",
		"{final: [{without: 'A B'}]}":           "/final/0/without): without must be",
		"{final: [{status: 429, message: ''}]}": "/final/0/message): an empty message",
	} {
		_, _, err := decidetest.Build(t, "x-tenaz-retry: "+value+"\npaths: {}")
		if err == nil || !strings.Contains(err.Error(), "(/x-tenaz-retry"+want) || !strings.Contains(err.Error(), "api.yaml:3:") {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}

func TestAnAnswerThatNeedsAnUndeclaredMessageWarns(t *testing.T) {
	_, warnings := decidetest.BuildOne(t, "get", "x-tenaz-retry: {final: [{message: quota}]}, "+decidetest.NoContent)
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, `x-tenaz-errors: {message: "$response.body#/message"}`) {
		t.Error(warnings)
	}
}
