package runtime

import (
	"context"
	"net/url"
	"reflect"
)

// This file lets the steps of a session see the call that they belong to. It is
// for tenaz's own packages.

// Operation returns the session's own operation and the caller's params.
func (s *Session) Operation() (op *Operation, params any) { return s.call.op, s.call.params }

// Argument returns the caller's query, header or cookie value at a place, or nil.
func (s *Session) Argument(at Place) any {
	fields, wanted := structOf(s.call.params), newParam(0, at, "").at
	if !fields.IsValid() {
		return nil
	}
	for _, p := range structPlans.get(fields.Type(), planStruct).params {
		if value := fields.Field(p.field); p.at == wanted && !isUnset(value) {
			return reflect.Indirect(value).Interface()
		}
	}
	return nil
}

// ExtraHeader returns what WithHeader gives for a canonical name, or "". It
// counts as a credential.
func (s *Session) ExtraHeader(name string) string {
	for _, header := range s.config.headers {
		if header.name == name {
			return header.value()
		}
	}
	return ""
}

// URL returns the server and path of the session's own operation. It may hold a
// secret: never log it.
func (s *Session) URL() (*url.URL, error) {
	server, failure := s.call.client.serverFor(s.call.op)
	if failure != nil {
		return nil, failure
	}
	req := &request{op: s.call.op, server: server}
	if failure := req.setPath(s.call.path); failure != nil {
		return nil, failure
	}
	own, err := req.url()
	if err != nil {
		return nil, invalid("the base URL and the path make no valid URL")
	}
	return own, nil
}

// Resumed reports whether the caller's key may have been sent by an earlier call.
func (s *Session) Resumed() bool { return s.config.key.resumed || s.recalled }

// Keyed reports whether the session's own operation repeats under a key.
func (s *Session) Keyed() bool { return s.call.op.Retry == RetryKeyed }

// Cancelled returns the error of a call whose context has ended. For tenaz's own
// packages.
func Cancelled(ctx context.Context) *Error {
	return NewError(KindTransport, Unknown, contextError(ctx))
}
