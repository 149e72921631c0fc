package operations_test

import (
	"slices"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/problem"
)

func TestWhatIsNotSentAsSpecifiedGetsAWarning(t *testing.T) {
	object := decidetest.Object("a: {type: string}")
	body := func(more string) string {
		return "requestBody: {content: {multipart/mixed: {schema: " + decidetest.Object("part: "+object) + ", " + more + "}}}"
	}
	for members, want := range map[string]string{
		body("encoding: {part: {contentType: application/xml}}"):                                   "part encoding",
		body("encoding: {part: {contentType: application/json}}"):                                  "",
		"parameters: [{name: p, in: query, content: {application/xml: {schema: " + object + "}}}]": "parameter encoding",
	} {
		_, warnings := decidetest.BuildOne(t, "post", members+", "+decidetest.NoContent)
		if !slices.ContainsFunc(warnings, func(p problem.Problem) bool { return p.Kind == want }) && (want != "" || len(warnings) > 0) {
			t.Errorf("%s: got %v, want %q", members, warnings, want)
		}
	}
}

func TestAnEmptySchemaThatAlsoTravelsAsJSONIsNoFile(t *testing.T) {
	const shared = "{schema: {$ref: '#/components/schemas/Thing'}}"
	api, _, err := decidetest.Build(t, "paths: {/things: {post: {requestBody: {content: {multipart/form-data: "+shared+"}}, "+
		"responses: {'200': {description: d, content: {application/json: "+shared+"}}}}}}\n"+
		"components: {schemas: {Thing: "+decidetest.Object("value: {}")+"}}")
	if got := decidetest.Must(api, err).Operations[0].Bodies[0].Type.At("/value"); got.Kind != contract.Raw {
		t.Errorf("the value is a %s", got)
	}
}

func TestAFurtherBodyGetsAKeyOnlyWhereItDeclaresOne(t *testing.T) {
	keyed := "{schema: " + decidetest.Object("key: {type: string}") + "}"
	op, _ := decidetest.BuildOne(t, "patch", "x-tenaz-key: {body: /key}, requestBody: {content: {application/json: "+keyed+
		", application/merge-patch+json: "+keyed+", application/json-patch+json: {schema: {type: array, items: {}}}}}, "+decidetest.NoContent)
	for _, body := range op.Bodies {
		if len(op.Bodies) != 3 || body.Keyless != (body.Field == "BodyJSONPatch") {
			t.Errorf("of %d forms: %+v", len(op.Bodies), body.BodyForm)
		}
	}
}
