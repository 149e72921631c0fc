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

func TestDataHasTheContentSchemaOfAnItemIfEveryEventIsJSON(t *testing.T) {
	holding := func(schema string) string {
		return "properties: {data: {type: string, contentMediaType: application/json, contentSchema: " + schema + "}}"
	}
	a, b := holding(decidetest.Object("a: {type: string}")), holding(decidetest.Object("b: {type: string}"))
	const text = "properties: {data: {type: string}}"
	for _, row := range [][2]string{
		{a, "ActEventData"},
		{"allOf: [{" + text + "}, {" + a + "}]", "ActEventData"},
		{holding("{type: integer}"), "int64"},
		{holding(decidetest.Object("event: {type: string}, data: {type: string}")), "ActEventData"},
		{text + ", oneOf: [{" + a + "}, {" + b + "}]", "ActEvent"},
		{"oneOf: [{" + a + "}, {properties: {data: {const: '[DONE]'}}}, {properties: {event: {const: ping}}}]", "ActEventData"},
		{"oneOf: [{" + a + "}, {properties: {event: {const: line}}}]", "string"},
		{"oneOf: [{" + a + "}, {" + text + "}]", "string"},
		{holding("{enum: [x, y]}"), "string"},
		{"properties: {data: {contentMediaType: application/xml, contentSchema: {type: object}}}", "string"},
		{"properties: {data: {contentMediaType: application/json, contentEncoding: base64, contentSchema: {type: object}}}", "string"},
		{text, "string"},
	} {
		op, _ := decidetest.BuildOne(t, "get", "responses: {'200': {description: d, content: {text/event-stream: {itemSchema: {"+row[0]+"}}}}}")
		if got := op.Events.Data.String(); got != row[1] || op.Events.Framed {
			t.Errorf("%s: got %s, framed %t", row[0], got, op.Events.Framed)
		}
	}
}
