package generator_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
)

var suggestedAction = regexp.MustCompile(`\{target: .*\}`)

func TestASuggestedActionSettlesItsProblem(t *testing.T) {
	const (
		v3      = "openapi: 3.1.0\ninfo: {title: T}\n"
		v2      = "swagger: '2.0'\ninfo: {title: T}\n"
		unclear = "{responses: {204: {}}, parameters: [{name: idempotency_key, in: query, type: string}, {name: id, in: path, required: true, type: string}]}"
	)
	withHeader := func(header string) string {
		return v3 + "paths: {/a: {put: {responses: {204: {}}, parameters: [{in: header, " + header + "}]}}}"
	}
	for name, document := range map[string]string{
		"x-ms-paths":      v2 + "x-ms-paths: {'/a/{id}?comp=b': {put: " + unclear + "}}",
		"repaired path":   v2 + "paths: {'a/:id': {POST: " + unclear + "}}",
		"awkward path":    v2 + `paths: {"/a('{id}')\\\"\t": {post: ` + unclear + "}}",
		"further method":  v3 + "paths: {'/a/{id}': {additionalOperations: {LINK: " + unclear + "}}}",
		"reference":       v2 + "paths: {'/a/{id}': {$ref: '#/x-item'}}\nx-item: {post: " + unclear + "}",
		"conditional":     withHeader("name: Idempotency-Key, description: May be ignored., schema: {type: string}"),
		"conditional API": strings.Replace(withHeader("name: Idempotency-Key"), "title: T", "description: Some servers honour idempotency keys.", 1),
		"grammar":         withHeader(`name: Idempotency-Key, schema: {type: string, pattern: '(a)\1'}`),
		"ETag pattern":    withHeader(`name: If-Match, schema: {type: string, pattern: '(a)\1'}`),
		"unused scheme":   v2 + "paths: {}\nsecurityDefinitions: {a b: {type: basic}}",
		"some variants": v3 + "paths: {/a: {post: {requestBody: {content: {application/json: {schema: " +
			"{oneOf: [{properties: {idempotency_key: {type: string}}}, {properties: {b: {}}}]}}}}}}}",
	} {
		t.Run(name, func(t *testing.T) {
			advice := func(source generator.Source) (string, error) {
				_, warnings, err := generator.Contract(source)
				if err != nil {
					return suggestedAction.FindString(err.Error()), err
				}
				return suggestedAction.FindString(warnings.Error()), nil
			}
			source := generator.Source{Document: save(t, []byte(document), nil)}
			action, err := advice(source)
			if action == "" {
				t.Fatalf("no action is suggested (%v)", err)
			}
			source.Overlays = []string{save(t, []byte(strings.Join([]string{"overlay: 1.0.0", "actions:", "- " + action}, "\n")), nil)}
			if again, err := advice(source); again != "" || err != nil {
				t.Errorf("after %s: %s, %v", action, again, err)
			}
		})
	}
}
