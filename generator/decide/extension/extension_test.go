package extension_test

import (
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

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
		_, _, err := decidetest.Build(t, "paths: {/a: {post: {operationId: act, "+members+", responses: {'400': "+decidetest.JSONBody(decidetest.Object("code: {type: string}"))+"}}}}")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "api.yaml:3:") {
			t.Errorf("%s: got %v, want %q", members, err, want)
		}
	}
}
