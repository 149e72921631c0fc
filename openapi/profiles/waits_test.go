package profiles_test

import (
	"strings"
	"testing"
)

const batches = `servers: [{url: 'https://api.openai.com/v1'}]
paths:
  /batches:
    post:
      responses: {'200': {description: d, content: {application/json: {schema: {properties: {id: {type: string}}}}}}}
  /batches/{batch_id}:
    get:
      operationId: retrieveBatch
      parameters: [{name: batch_id, in: path, required: true, schema: {type: string}}]
      responses: {'200': {description: d, content: {application/json: {schema: {properties: {status: {enum: [completed, failed, expired, cancelled]}}}}}}}`

func TestAWaitThatTheDocumentDoesNotFitIsLeftOut(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "POST GET"},
		{", expired", "", "POST GET"},
		{"retrieveBatch", "getBatch", "GET"},
		{"{id:", "{name:", "GET"},
		{"completed", "finished", ""},
		{"status", "state", ""},
		{"operationId:", "x-tenaz-wait: false\n      operationId:", ""},
	} {
		var bound []string
		for _, op := range build(t, "", strings.Replace(batches, c[0], c[1], 1)).Operations {
			if op.Wait != nil && op.Wait.Binding()["failed"] == "failed, expired, cancelled" {
				bound = append(bound, op.Method)
			}
		}
		if got := strings.Join(bound, " "); got != c[2] {
			t.Errorf("with %q for %q: %q have waits, want %q", c[1], c[0], got, c[2])
		}
	}
}
