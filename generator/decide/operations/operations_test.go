package operations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func signature(op *contract.Operation) string {
	var parts []string
	for _, p := range append(op.PathParams, op.Params...) {
		parts = append(parts, p.Name+" "+p.Type.String())
	}
	for _, body := range op.Bodies {
		parts = append(parts, body.Field+" "+body.Type.String())
	}
	for _, result := range op.Results {
		parts = append(parts, "→"+result.Field+" "+result.Type.String())
	}
	return strings.Join(parts, ", ")
}

func TestBodiesAndResults(t *testing.T) {
	thing, other := "{schema: "+decidetest.Object("a: {}")+"}", "{schema: "+decidetest.Object("b: {}")+"}"
	for _, test := range []struct{ method, members, want string }{
		{"post", "requestBody: {required: true, content: {application/x-www-form-urlencoded: " + thing + "}}, " + decidetest.NoContent, "Body ActBody"},
		{"post", "requestBody: {content: {image/png: {}}}, " + decidetest.NoContent, "Body *runtime.File"},
		{"post", "requestBody: {required: true, content: {text/json: " + thing + ", application/json: " + thing + ", multipart/form-data: " + other + ", text/csv: {}}}, " + decidetest.NoContent,
			"Body *ActBody, BodyMultipart *ActBodyMultipart, BodyRaw *runtime.File"},
		{"get", "requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: object, additionalProperties: false}}}}, " + decidetest.NoContent, ""},
		{"post", "responses: {'200': {content: {application/json: " + thing + "}}, '201': {content: {application/json: " + thing + "}}, '202': {content: {application/json: " + other + "}}}",
			"→Body ActResponse, →Body202 ActResponse202"},
		{"get", "responses: {'200': {content: {application/json: " + thing + ", text/plain: " + thing + "}}}", "→Body ActResponse"},
		{"get", "responses: {'200': {content: {application/json: " + thing + ", application/pdf: {}}}}", "→Body ActResponse, →BodyRaw io.ReadCloser"},
		{"get", "responses: {'200': {content: {text/plain: {}}}}", "→Body string"},
		{"get", "responses: {default: {content: {application/json: " + thing + "}}}", "→Body ActResponse"},
		{"get", "responses: {'302': {description: d}}", "→Body io.ReadCloser"},
		{"get", "parameters: [{name: body, in: query, schema: {type: string}}, {name: id, in: header, schema: {type: integer}}, {name: id, in: query, required: true, schema: {type: string}}, " +
			decidetest.Header("Content-Type", "schema: {type: string}") + "], " + decidetest.NoContent, "BodyQuery *string, IDHeader *int64, ID string"},
	} {
		if op, _ := decidetest.BuildOne(t, test.method, test.members); signature(op) != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.members, signature(op), test.want)
		}
	}
}

func TestARedirectThatCarriesAnErrorIsNoResult(t *testing.T) {
	fault := decidetest.JSONBody(decidetest.Object("message: {type: string}"))
	op, _ := decidetest.BuildOne(t, "post", "responses: {'204': {}, '301': "+fault+", '303': {}, '404': "+fault+"}")
	if got := fmt.Sprint(op.Replies); got != "[{204   0 <nil>} {303   0 <nil>}]" {
		t.Errorf("got %s", got)
	}
}

func TestAQueryTemplateIsNoPathVariable(t *testing.T) {
	api, _, err := decidetest.Build(t, "paths: {'/a{?page}': {get: {parameters: [{name: page, in: query, schema: {type: integer}}], "+decidetest.NoContent+"}}}")
	if op := api.Operations[0]; err != nil || op.Template != "/a" || signature(op) != "Page *int64" {
		t.Errorf("got %s with %s, %v", op.Template, signature(op), err)
	}
}
