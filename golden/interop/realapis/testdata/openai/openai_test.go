package driver

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"driver/api"
)

// streaming serves the events to a request that asks for a stream.
func streaming(t *testing.T, events ...string) *api.Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"stream":true`) {
			t.Errorf("the request is %s", body)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		io.WriteString(w, strings.Join(events, "\n\n")+"\n\n")
	}))
	t.Cleanup(server.Close)
	client, err := api.New(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestChatStreamsTypedChunksUpToItsEndMarker(t *testing.T) {
	chunk := func(text string) string { return `data: {"choices":[{"index":0,"delta":{"content":"` + text + `"}}]}` }
	for last, want := range map[string]error{"data: [DONE]": nil, ": cut here": io.ErrUnexpectedEOF} {
		var text string
		var end error
		for event, err := range streaming(t, chunk("Hel"), chunk("lo"), last).CreateChatCompletionEvents(t.Context(), nil) {
			if end = err; err == nil {
				text += event.Data.Choices[0].Delta.Content.Or("")
			}
		}
		if text != "Hello" || !errors.Is(end, want) {
			t.Errorf("got %q and %v, want %v", text, end, want)
		}
	}
}

func TestResponseStreamsAUnionOfEvents(t *testing.T) {
	client := streaming(t,
		"event: response.created\n"+`data: {"type":"response.created","response":{"id":"r"}}`,
		"event: response.output_text.delta\n"+`data: {"type":"response.output_text.delta","delta":"Hello"}`,
		"event: response.completed\n"+`data: {"type":"response.completed","response":{"id":"r"}}`)
	var deltas []string
	for event, err := range client.CreateResponseEvents(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if delta, err := event.Data.AsResponseTextDeltaEvent(); err == nil {
			deltas = append(deltas, event.Name+" "+delta.Delta)
		}
	}
	if got := strings.Join(deltas, ","); got != "response.output_text.delta Hello" {
		t.Errorf("got %s", got)
	}
}
