package safety_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// proseSites are documents with a place for PROSE.
var proseSites = func() map[string]string {
	post := func(members string) string {
		return "paths: {/a: {post: {" + members + ", " + decidetest.NoContent + "}}}"
	}
	key := "parameters: [" + keyHeader("Idempotency-Key", "") + "]"
	inSchema := func(schema string) string {
		return post("parameters: [" + decidetest.Header("Idempotency-Key", "schema: "+schema) + "]")
	}
	inBody := func(text string) string {
		return decidetest.Object("idempotency_key: {type: string, description: " + text + "}")
	}
	return map[string]string{
		"parameter":         post("parameters: [" + decidetest.Header("Idempotency-Key", "description: PROSE, schema: {type: string}") + "]"),
		"schema":            inSchema("{type: string, description: PROSE}"),
		"title":             inSchema("{type: string, title: PROSE}"),
		"overridden schema": inSchema("{description: A key., allOf: [{type: string, description: PROSE}]}"),
		"property":          post("requestBody: " + decidetest.JSONBody(inBody("PROSE"))),
		"second variant":    post("requestBody: " + decidetest.JSONBody("{oneOf: [{required: [a], allOf: ["+inBody("A key.")+"]}, {required: [b], allOf: ["+inBody("PROSE")+"]}]}")),
		"summary":           post("summary: PROSE, " + key),
		"description":       post("description: PROSE, " + key),
		"path":              "paths: {/a: {description: PROSE, post: {" + key + ", " + decidetest.NoContent + "}}}",
		"body":              post("requestBody: {description: PROSE, content: {text/plain: {}}}, " + key),
		"other parameter":   post("parameters: [" + keyHeader("Idempotency-Key", "") + ", " + decidetest.Header("Mode", "description: PROSE, schema: {}") + "]"),
		"tag":               "tags: [{name: a, description: PROSE}]\n" + post("tags: [a], "+key),
		"chapter":           "tags: [{name: Idempotency, description: PROSE}]\n" + post(key),
	}
}()

func TestProseIsReadWhereverItStands(t *testing.T) {
	for site, document := range proseSites {
		for text, want := range map[string]time.Duration{
			"Requests are not deduplicated.":                    0,
			"The idempotency key is currently a no-op.":         0,
			"Idempotency is for Enterprise accounts only.":      0,
			"The idempotency key is unique. Case is ignored.":   5 * time.Minute,
			"Idempotency keys are kept for 60 seconds.":         time.Minute,
			"Idempotency keys prevent duplicates for 48 hours.": 5 * time.Minute,
		} {
			api, warnings, err := decidetest.Build(t, strings.Replace(document, "PROSE", strconv.Quote(text), 1))
			if err != nil {
				t.Fatal(site, err)
			}
			op := api.Operations[0]
			switch repeats := op.Retry == descriptor.RetryKeyed; {
			case op.Key == nil, repeats != (want > 0), repeats && op.Key.Lifetime != want:
				t.Errorf("%s: %q gives %s", site, text, describeKey(op))
			case repeats == strings.Contains(warnings.Error(), "update: {x-tenaz-key: {"):
				t.Errorf("%s: %q warns %v", site, text, warnings)
			}
		}
	}
}

func TestOnlyAWordOnTheServersConductSettlesAnObjection(t *testing.T) {
	for extension, want := range map[string]bool{
		"{header: Idempotency-Key}": true, "{lifetime: 1h}": true, "{in-flight: [{status: 409}]}": true,
		"{maxLength: 64}": false, "{scope: credential}": false, "{quoted: true}": false,
	} {
		wantRepeat(t, want, "/a", "post", "x-tenaz-key: "+extension+", parameters: ["+keyHeader("Idempotency-Key", "May be ignored.")+"]")
	}
}

func TestAnExtensionsLifetimeOverridesProse(t *testing.T) {
	op, _ := decidetest.BuildOne(t, "post", "x-tenaz-key: {lifetime: 1h}, parameters: ["+keyHeader("Idempotency-Key", "Kept for 60 seconds.")+"], "+decidetest.NoContent)
	if op.Key.Lifetime != time.Hour {
		t.Errorf("got %v", op.Key.Lifetime)
	}
}
