package generator_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// twice spells out the same schemas under two names.
const twice = `
openapi: 3.1.0
info: {title: Twice, version: '1'}
paths:
  /a: {get: {operationId: a, responses: {'400': &failure {description: '', content: {application/json: {schema: &thing {properties: {id: {type: string}}}}}}}}}
  /b: {get: {operationId: b, responses: {'400': *failure}}}
components:
  schemas:
    Left: &both
      properties:
        owner: {type: [object, 'null'], properties: {role: {enum: [admin, guest]}, home: {$ref: '#/components/schemas/Left'}}}
        label: {oneOf: [{type: string}, *thing]}
        pair: {oneOf: [{title: First, properties: {id: {type: string}}}, {title: Second, properties: {id: {type: string}}}]}
    Right: *both
    Other:
      properties:
        base: *thing
        same: *thing
        required: {properties: {id: {type: string}}, required: [id]}
        typed: {properties: {id: {type: integer}}}
        described: {properties: {id: {type: string, description: Another meaning.}}}
        open: {properties: {id: {type: string}}, additionalProperties: {type: string}}
        role: {enum: [admin, host]}
`

// Two cases of one type do not compile, so a switch shows that types are apart.
const keptApart = `package api
func _(v any) {
	switch v.(type) {
	case Left, Right, AError400, BError400, LeftPairFirst, LeftPairSecond, LeftOwnerRole, OtherRole,
		OtherBase, OtherRequired, OtherTyped, OtherDescribed, OtherOpen:
	}
}`

const shared = `package api
var (
	_ LeftOwner     = RightOwner{Role: new(RightOwnerRoleGuest)}
	_ LeftOwnerRole = RightOwnerRoleAdmin
	_ LeftLabel     = RightLabelFromString("a")
	_ LeftPair      = RightPairOf(RightPairSecond{})
	_ OtherBase     = OtherSame{}
)`

func TestAlikeInlineSchemasShareATypeOnlyInALargePackage(t *testing.T) {
	allowed := loadAllowedImports(t)
	for _, fillers := range []int{0, 1000} {
		var document strings.Builder
		document.WriteString(twice)
		for i := range fillers {
			fmt.Fprintf(&document, "    Filler%d: *thing\n", i)
		}
		sources := generated(t, save(t, []byte(document.String()), nil), filepath.Join(t.TempDir(), "api"))
		sources["apart.go"] = keptApart
		check(t, allowed.compile(sources))
		sources["shared.go"] = shared
		if err := allowed.compile(sources); (err == nil) != (fillers > 0) {
			t.Errorf("with %d more models: %v", fillers, err)
		}
	}
}
