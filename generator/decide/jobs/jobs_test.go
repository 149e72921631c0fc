package jobs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

// The start's binding is on line 8, and the read's on line 14.
const document = `
paths:
  /{shop}/jobs:
    post:
      operationId: start
      parameters: [{name: shop, in: path, required: true, schema: {type: string}}]
      x-tenaz-wait: {operation: show, from: $response.body#/id, into: $request.path.id}
      responses: {'202': {content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}}
  /{shop}/jobs/{id}:
    get:
      operationId: show
      parameters: [{name: shop, in: path, required: true, schema: {type: string}}, {name: id, in: path, required: true, schema: {type: string}}]
      x-tenaz-wait: {state: $response.body#/state, done: [ready], failed: [failed]}
      responses: {'200': {content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}}
components:
  schemas:
    Job:
      properties:
        id: {type: integer}
        over: {type: boolean}
        tags: {type: array, items: {type: string}}
        state: {enum: [running, ready, failed]}
        result:
          oneOf:
            - {required: [kind], properties: {kind: {enum: [a, b]}}}
            - {required: [kind], properties: {kind: {enum: [c, d]}, size: {type: integer}}}
`

func build(t *testing.T, edits []string, include ...string) (map[string]*contract.Operation, error) {
	t.Helper()
	api, _, err := decidetest.Build(t, strings.NewReplacer(edits...).Replace(document), include...)
	if err != nil {
		return nil, err
	}
	byID := map[string]*contract.Operation{}
	for _, op := range api.Operations {
		byID[op.ID] = op
	}
	return byID, nil
}

const (
	startBinding = "{operation: show, from: $response.body#/id, into: $request.path.id}"
	readBinding  = "{state: $response.body#/state, done: [ready], failed: [failed]}"
)

func TestABindingThatDoesNotFitIsRefusedOnceAtItsLine(t *testing.T) {
	for _, c := range [][]string{
		{"14", `"redy" is not among`, "done: [ready]", "done: [redy]"},
		{"14", `"broken" is not among`, "failed: [failed]", "failed: broken"},
		{"14", "both done and failed", "failed: [failed]", "failed: [ready]"},
		{"14", "at least one value in done", "done: [ready]", "done: []"},
		{"14", "must be text, a number", "done: [ready]", "done: [{a: b}]"},
		{"14", `no property at "/phase"`, "#/state", "#/phase"},
		{"14", `no single value at "/tags"`, "#/state", "#/tags"},
		{"14", "declares the header State", "body#/state", "header.State"},
		{"14", "unknown field", "done:", "finished:"},
		{"14", `"yes" is not among`, readBinding, "{state: $response.body#/over, done: ['yes']}"},
		{"14", `"one" is not among`, readBinding, "{state: $response.body#/id, done: [one]}"},
		{"14", `"e" is not among`, readBinding, "{state: $response.body#/result/kind, done: [a, d, e]}"},
		{"14", "no status of a success", readBinding, "{state: $statusCode, done: [404]}"},
		{"14", "belong on the write", readBinding, startBinding},
		{"8", "show has no x-tenaz-wait", readBinding, "false"},
		{"8", "needs operation and from", startBinding, readBinding},
		{"8", "needs operation and from", "from: $response.body#/id, ", ""},
		{"8", `no operation has the id "shows"`, "operation: show", "operation: shows"},
		{"8", "start cannot show the job", "operation: show", "operation: start"},
		{"8", `no property at "/job"`, "#/id", "#/job"},
		{"8", "cannot be the id", "#/id", "#/over"},
		{"8", "or, without into, its URL", ", into: $request.path.id", ""},
		{"8", "no parameter at $request.query.id", "path.id", "query.id"},
		{"8", "is no place in a request", "$request.path.id", "id"},
		{"8", "show requires $request.path.id", "path.id", "path.shop"},
		{"8", "show requires $request.query.view", "{name: id,", "{name: view, in: query, required: true, schema: {type: string}}, {name: id,"},
	} {
		_, err := build(t, c[2:])
		if text := fmt.Sprint(err); strings.Count(text, "api.yaml:") != 1 || !strings.Contains(text, "api.yaml:"+c[0]+":") || !strings.Contains(text, c[1]) {
			t.Errorf("%q: %v", c[2:], err)
		}
	}
}

func TestIncludeBringsTheReadAndAClashRenamesOnlyTheWait(t *testing.T) {
	ops := decidetest.Must(build(t, []string{"components:", "  /other: {get: {operationId: startWait}}\ncomponents:"}, "start"))
	if len(ops) != 2 || ops["start"].Wait.Method != "StartWait2" || ops["show"].Wait.Method != "ShowWait" || ops["start"].Wait.Binding()["done"] != "ready" {
		t.Errorf("%+v", ops)
	}
}

func TestRules(t *testing.T) {
	job := "responses: {'200': " + decidetest.JSONBody(decidetest.Object("status: {enum: [running, done, failed]}")) + "}"
	decidetest.Rules(t, []string{"wait", "wait-overlay"}, [][3]string{
		{"get", job + ",\nx-tenaz-wait: {state: $response.body#/status, done: done}", "wait x-tenaz-wait 4"},
		{"get", job, "wait-overlay job-states 3"},
		{"get", job + ", x-tenaz-wait: false", ""},
		{"post", job, ""},
	})
}

func TestAWaitIsOnlySuggested(t *testing.T) {
	unbound := []string{"x-tenaz-wait: " + startBinding, "", "x-tenaz-wait: " + readBinding, ""}
	ops := decidetest.Must(build(t, unbound))
	for id, binding := range map[string]string{"start": startBinding, "show": readBinding} {
		if op := ops[id]; op.Wait != nil || !strings.Contains(strings.ReplaceAll(op.WaitOverlay, `"`, ""), "update: {x-tenaz-wait: "+binding+"}") {
			t.Errorf("%s: %v, %s", id, op.Wait, op.WaitOverlay)
		}
	}
	for _, c := range []struct {
		path, field string
		want        bool
	}{
		{"things", "state: {enum: [JOB_STATE_RUNNING, JOB_STATE_SUCCEEDED, JOB_STATE_FAILED]}", true},
		{"things", "data: {properties: {status: {enum: [queued, complete, cancelled]}}}", true},
		{"exports", "state: {enum: [pending, done]}", true},
		{"charges", "state: {enum: [pending, succeeded, failed]}", false},
		{"meetings", "state: {enum: [in-progress, completed]}", false},
		{"jobs", "state: {enum: [running, stopped]}", false},
		{"jobs", "desired_state: {enum: [running, done, failed]}", false},
		{"things", "last_build: {properties: {status: {enum: [running, done, failed]}}}", false},
	} {
		ops := decidetest.Must(build(t, append([]string{"jobs", c.path, "state: {enum: [running, ready, failed]}", c.field}, unbound...)))
		if got := ops["show"].WaitOverlay; (got != "") != c.want {
			t.Errorf("%s with %s: %q", c.path, c.field, got)
		}
	}
}
