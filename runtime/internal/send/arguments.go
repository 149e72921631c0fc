package send

import (
	"net/url"
	"reflect"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
)

// Operation returns the session's own operation and the caller's params.
func (s *Session) Operation() (op *descriptor.Operation, params any) { return s.Call.Op, s.Call.Params }

// Argument returns the caller's query, header or cookie value at a place, or nil.
func (s *Session) Argument(at descriptor.Place) any {
	fields, wanted := structs.Of(s.Call.Params), structs.NewParam(0, at, "").At
	if !fields.IsValid() {
		return nil
	}
	for _, p := range structs.Params(fields) {
		if value := fields.Field(p.Field); p.At == wanted && !structs.IsUnset(value) {
			return reflect.Indirect(value).Interface()
		}
	}
	return nil
}

// ExtraHeader returns what WithHeader gives for a canonical name, or "". It
// counts as a credential.
func (s *Session) ExtraHeader(name string) string {
	for _, header := range s.Config.Headers {
		if header.Name == name {
			return header.Value()
		}
	}
	return ""
}

// URL returns the server and path of the session's own operation. It may hold a
// secret: never log it.
func (s *Session) URL() (*url.URL, error) {
	server, failure := s.Call.Client.Bases.For(s.Call.Op)
	if failure != nil {
		return nil, failure
	}
	own, failure := request.AddressOf(s.Call.Op, server, s.Call.path)
	if failure != nil {
		return nil, failure
	}
	return own, nil
}

// Resumed reports whether the caller's key may have been sent by an earlier call.
func (s *Session) Resumed() bool { return s.Config.Key.Resumed || s.recalled }

// Keyed reports whether the session's own operation repeats under a key.
func (s *Session) Keyed() bool { return s.Call.Op.Retry == descriptor.RetryKeyed }

// ValuesFor returns all that a further request is sent with: the constants of its
// body, the given values, and the caller's at the places that it shares.
func (s *Session) ValuesFor(further descriptor.Request, given ...request.Value) (values []request.Value) {
	// The codec fills in only the constants of a model, and such a body may be made without one.
	for _, fixed := range further.Fixed {
		values = append(values, request.Value{At: descriptor.Place{In: descriptor.InBody, Name: fixed.Pointer}, Value: runtime.RawJSON(fixed.JSON)})
	}
	values = append(values, given...)
	for _, at := range further.Shared {
		if value := s.Argument(at); value != nil {
			values = append(values, request.Value{At: at, Value: value})
		}
	}
	return values
}
