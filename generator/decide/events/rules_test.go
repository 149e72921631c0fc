package events_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestRules(t *testing.T) {
	stream := func(schema string) string {
		return "responses: {'200': {content: {text/event-stream: {\nschema: " + schema + "}}}}"
	}
	decidetest.Rules(t, []string{"events"}, [][3]string{
		{"get", stream("{}"), "events event-stream 4"},
		{"post", stream("{}") + ", parameters: [\n{name: stream, in: query, schema: {type: boolean}}]", "events event-stream 4, events stream-switch 5"},
		{"post", "description: 'Ends with [DONE].', " + stream("{}"), "events event-stream 4, events done-marker 3"},
		{"post", stream(decidetest.Object("type: {enum: [run.step, run.done]}")), "events event-stream 4, events last-stage 4"},
		{"get", stream("{}") + ",\nx-tenaz-events: {end: bye}", "events event-stream 4, events x-tenaz-events 5"},
		{"get", stream("{}") + ", x-tenaz-events: false", ""},
	})
}
