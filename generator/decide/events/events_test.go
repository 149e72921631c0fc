package events_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestEndingEventsAreThoseOfTheWholeAnswer(t *testing.T) {
	for _, test := range []struct{ method, extension, types, ends, errors string }{
		{"post", "", "response.created, response.text.done, response.completed, response.incomplete, response.failed, response.call.failed",
			"response.completed, response.incomplete", "error, response.failed"},
		{"post", "", "message_start, content_block_delta, content_block_stop, message_stop, ping", "message_stop", ""},
		{"post", "", "messageStart, contentBlockStop, messageStop", "messageStop", ""},
		{"post", "", "speech.audio.delta, speech.audio.done, error", "speech.audio.done", ""},
		{"post", "", "token, tool.done, DONE", "DONE", ""},
		{"get", "", "text.delta, text.done", "text.done", ""},
		{"post", "", "text_delta, tool_start, tool_end", "", ""},
		{"post", "", "image.partial_image", "", ""},
		{"post", "", "send, append, undone", "", ""},
		{"post", "", "run.step, run.cancelled", "", ""},
		{"get", "", "order.created, order.completed, order.failed", "", ""},
		{"post", "end: '[DONE]'", "run.step, run.done", "", ""},
		{"post", "end-events: []", "run.step, run.done", "", ""},
		{"post", "error-events: []", "run.step, run.done, run.failed", "run.done, run.failed", "none"},
		{"get", "end-events: [a, b], error-events: [c, error]", "a", "a, b", "error, c"},
	} {
		op, _ := decidetest.BuildOne(t, test.method, "x-tenaz-events: {"+test.extension+"}, responses: {'200': {description: d, content: {text/event-stream: "+
			"{schema: {type: object, properties: {type: {type: string, enum: ["+test.types+"]}}}}}}}")
		if got := op.Events.Binding(); got["end-events"] != test.ends || got["error-events"] != test.errors {
			t.Errorf("%s {%s} %s: got %v", test.method, test.extension, test.types, got)
		}
	}
}
