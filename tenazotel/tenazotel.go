// Package tenazotel traces generated clients with OpenTelemetry.
//
//	client, err := api.New(baseURL, tenazotel.WithTracing(nil, nil))
//
// Each logical call is a span named after its operation. Each attempt is a child
// of it, and follows the semantic conventions for HTTP client spans. No span
// holds a credential, a query, a header, a body or an idempotency key.
package tenazotel

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/tenaz-go/tenaz/runtime"
)

// The attributes of a call's span that have no convention.
const (
	operationKey = attribute.Key("tenaz.operation")
	outcomeKey   = attribute.Key("tenaz.outcome")
)

// WithTracing traces a client's calls, and sends the trace context with each
// attempt. A nil provider is the global one. So is a nil propagator, or W3C
// Trace Context while the program has set none.
func WithTracing(provider trace.TracerProvider, propagator propagation.TextMapPropagator) runtime.ClientOption {
	if provider == nil {
		provider = otel.GetTracerProvider()
	}
	tracer := provider.Tracer("github.com/tenaz-go/tenaz/tenazotel", trace.WithSchemaURL(semconv.SchemaURL))
	return runtime.WithObserver(observer{tracer, propagator})
}

type observer struct {
	tracer     trace.Tracer
	propagator propagation.TextMapPropagator // or nil
}

func (o observer) BeginCall(ctx context.Context, call runtime.CallInfo) (context.Context, func(*runtime.Error)) {
	ctx, span := o.tracer.Start(ctx, call.Operation, trace.WithAttributes(operationKey.String(call.Operation)))
	return ctx, func(failure *runtime.Error) {
		if failure != nil {
			span.SetAttributes(outcomeKey.String(failure.Outcome.String()))
		}
		end(span, failure)
	}
}

func (o observer) BeginAttempt(ctx context.Context, attempt runtime.AttemptInfo) (context.Context, func(int, *runtime.Error)) {
	template, _, _ := strings.Cut(attempt.Path, "?")
	port, _ := strconv.Atoi(cmp.Or(attempt.URL.Port(), defaultPorts[attempt.URL.Scheme]))
	attributes := []attribute.KeyValue{
		semconv.HTTPRequestMethodKey.String(attempt.Method),
		semconv.ServerAddress(attempt.URL.Hostname()),
		semconv.ServerPort(port),
		semconv.URLFull(attempt.URL.String()),
		semconv.URLTemplate(template),
	}
	if attempt.Number > 1 {
		attributes = append(attributes, semconv.HTTPRequestResendCount(attempt.Number-1))
	}
	ctx, span := o.tracer.Start(ctx, attempt.Method+" "+template, trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(attributes...))
	o.currentPropagator().Inject(ctx, propagation.HeaderCarrier(attempt.Header))
	return ctx, func(status int, failure *runtime.Error) {
		if status != 0 {
			span.SetAttributes(semconv.HTTPResponseStatusCode(status))
		}
		end(span, failure)
	}
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func (o observer) currentPropagator() propagation.TextMapPropagator {
	if o.propagator != nil {
		return o.propagator
	}
	if global := otel.GetTextMapPropagator(); len(global.Fields()) > 0 {
		return global
	}
	return propagation.TraceContext{}
}

// end leaves a call that its caller cancelled without an error, as the conventions ask.
func end(span trace.Span, failure *runtime.Error) {
	if failure != nil && !errors.Is(failure, context.Canceled) {
		span.SetAttributes(semconv.ErrorTypeKey.String(errorType(failure)))
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// errorType is the status of a refusal, "timeout", or the kind of the failure.
func errorType(failure *runtime.Error) string {
	switch {
	case failure.Kind == runtime.KindAPI && failure.Status >= http.StatusMultipleChoices:
		return strconv.Itoa(failure.Status)
	case errors.Is(failure, context.DeadlineExceeded):
		return "timeout"
	}
	return failure.Kind.String()
}
