// Package hooks is what generated code calls to receive webhooks. It stands apart
// from impl so that other clients do not link it. Programs have no need of it, and
// it may change in any release.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/receive"
	"github.com/tenaz-go/tenaz/runtime/webhook"
)

// New is NewWebhooks. other is for the events that have no handler of their own.
func New(verifier webhook.Verifier, opts []webhook.Option, other *receive.Handler, api descriptor.Webhooks) (http.Handler, error) {
	handler, err := build(verifier, opts, other, api)
	if err != nil {
		return nil, fmt.Errorf("webhook: %w", err)
	}
	return handler, nil
}

func build(verifier webhook.Verifier, opts []webhook.Option, other *receive.Handler, api descriptor.Webhooks) (http.Handler, error) {
	const cure = "to accept unsigned requests, give webhook.Unverified()"
	switch v := reflect.ValueOf(verifier); v.Kind() {
	case reflect.Invalid:
		return nil, errors.New("the verifier is nil; " + cure)
	case reflect.Pointer, reflect.Func, reflect.Map, reflect.Slice, reflect.Chan:
		if v.IsNil() {
			return nil, fmt.Errorf("the verifier is nil, of the type %T; %s", verifier, cure)
		}
	}
	if checker, ok := verifier.(interface{ Check() error }); ok {
		if err := checker.Check(); err != nil {
			return nil, err
		}
	}
	settings := receive.Defaults()
	switch scheme := verifier.(type) {
	case webhook.HMAC:
		settings.IDPointer, settings.Unpacked = scheme.IDPointer, scheme.Unpacked
	case *webhook.HMAC:
		settings.IDPointer, settings.Unpacked = scheme.IDPointer, scheme.Unpacked
	}
	for _, option := range opts {
		if option != nil {
			option(&settings)
		}
	}
	return receive.New(api, other, verifier.Verify, settings)
}

// On wraps a field of WebhookHandlers. It returns nil for nil.
//
//go:noinline
func On[T any](handle func(context.Context, webhook.Delivery[T]) error) *receive.Handler {
	if handle == nil {
		return nil
	}
	return &receive.Handler{
		NewBody: func() any { return new(T) },
		Run: func(ctx context.Context, d *receive.Delivery, body any) error {
			return handle(ctx, webhook.Delivery[T]{ID: d.ID, Event: d.Event, Header: d.Header, Raw: d.Raw, Body: *body.(*T)})
		},
	}
}
