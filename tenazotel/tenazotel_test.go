package tenazotel_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/tenaz-go/tenaz/golden/fixtures/options"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/tenaztest"
	"github.com/tenaz-go/tenaz/tenazotel"
)

// echoTrace answers with a note that holds the request's trace context.
func echoTrace(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, `{"text":"`+r.Header.Get("Traceparent")+`"}`)
}

func traced(url string, faults ...tenaztest.Fault) (*options.Client, *tracetest.SpanRecorder) {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	client, err := options.New(url, tenazotel.WithTracing(provider, nil),
		runtime.WithHTTPClient(tenaztest.NewTransport(nil, faults...).Client()),
		runtime.WithRetry(runtime.Retry{Reads: true, BaseDelay: -1}), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		panic(err)
	}
	return client, spans
}

func ExampleWithTracing() {
	server := httptest.NewServer(http.HandlerFunc(echoTrace))
	defer server.Close()
	client, spans := traced(server.URL, tenaztest.LoseResponse())

	if _, err := client.CreateNote(context.Background(), nil); err != nil {
		panic(err)
	}
	for _, span := range spans.Ended() {
		fmt.Println(span.Name(), span.SpanKind(), span.Status().Code)
	}
	// Output:
	// POST /notes client Error
	// POST /notes client Unset
	// createNote internal Unset
}

func attributesOf(span sdktrace.ReadOnlySpan) string {
	var pairs []string
	for _, pair := range span.Attributes() {
		pairs = append(pairs, fmt.Sprint(pair.Key, "=", pair.Value.AsInterface()))
	}
	return strings.Join(pairs, " ")
}

func TestAttemptsAreConventionalChildrenWithNoSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(echoTrace))
	defer server.Close()
	client, recorder := traced(strings.Replace(server.URL, "//", "//user:s3cret@", 1), tenaztest.Refuse(http.StatusBadGateway, 0))
	got, err := client.GetNote(t.Context(), "7", &options.GetNoteParams{Q: new("s3cret")}, runtime.WithHeader("X-Token", "s3cret"))
	spans := recorder.Ended()
	if err != nil || len(spans) != 3 {
		t.Fatalf("%d spans and %v", len(spans), err)
	}
	common := fmt.Sprintf("http.request.method=GET server.address=127.0.0.1 server.port=%s url.full=%s/notes/7 url.template=/notes/{id} ",
		strings.TrimPrefix(server.URL, "http://127.0.0.1:"), server.URL)
	for i, want := range []string{
		common + "http.response.status_code=502 error.type=502",
		common + "http.request.resend_count=1 http.response.status_code=200",
		"tenaz.operation=getNote",
	} {
		if got := attributesOf(spans[i]); got != want {
			t.Errorf("span %d has\n%s, want\n%s", i, got, want)
		}
	}
	for _, attempt := range spans[:2] {
		if attempt.Parent().SpanID() != spans[2].SpanContext().SpanID() || attempt.SpanKind() != trace.SpanKindClient {
			t.Errorf("%s is no client span under the call", attempt.Name())
		}
	}
	if !strings.Contains(got.Body.Text, spans[1].SpanContext().SpanID().String()) {
		t.Errorf("the server got the trace context %q", got.Body.Text)
	}
}

func TestCallThatSendsNothingHasASpan(t *testing.T) {
	client, recorder := traced("http://127.0.0.1")
	_, _ = client.GetNote(t.Context(), "..", nil)
	spans := recorder.Ended()
	if len(spans) != 1 || spans[0].Status().Code != codes.Error || attributesOf(spans[0]) != "tenaz.operation=getNote tenaz.outcome=not sent error.type=invalid" {
		t.Errorf("got %v", tracetest.SpanStubsFromReadOnlySpans(spans))
	}
}

func TestTraceContextStaysAtTheOrigin(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(echoTrace))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer server.Close()
	client, _ := traced(server.URL)
	if got, err := client.GetNote(t.Context(), "7", nil); err != nil || got.Body.Text != "" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestClientAloneLinksNoOpenTelemetry(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "../golden/fixtures/options").Output()
	if err != nil || strings.Contains(string(linked), "opentelemetry") {
		t.Errorf("%v\n%s", err, linked)
	}
}
