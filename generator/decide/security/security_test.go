package security_test

import (
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestSchemesThatNoOperationNamesAreReported(t *testing.T) {
	_, warnings, err := decidetest.Build(t, "paths: {/a: {get: {"+decidetest.NoContent+"}}}\ncomponents: {securitySchemes: {token: {type: http, scheme: bearer}}}")
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, `{security: [{"token": []}]}`) {
		t.Errorf("got %v, %v", warnings, err)
	}
}
