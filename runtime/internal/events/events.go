// Package events yields the server-sent events or JSON values of a response, and tells a
// stream that has ended from one that was cut.
package events

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/sse"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const (
	eventStream = "text/event-stream"
	// usualEnd is no JSON, so it can end a stream of JSON that does not declare it.
	usualEnd   = "[DONE]"
	errorEvent = "error"
)

var (
	errNoEventStream = errors.New("the response is not an event stream")
	errCutEvent      = fmt.Errorf("the stream ended within an event: %w", io.ErrUnexpectedEOF)
	errNoEndMarker   = fmt.Errorf("the stream ended before its end marker: %w", io.ErrUnexpectedEOF)
	errNoEndEvent    = fmt.Errorf("the stream ended before an event that ends it: %w", io.ErrUnexpectedEOF)
	errErrorEvent    = errors.New("the stream reported an error")
)

// All makes a call each time it is ranged over, and yields the events of
// the response. An error comes last.
func All[T any](ctx context.Context, call send.Call, stream descriptor.Stream, opts []runtime.CallOption) iter.Seq2[runtime.Event[T], error] {
	call, opts = call.Detached(), slices.Clone(opts)
	return func(yield func(runtime.Event[T], error) bool) {
		if err := streamEvents(ctx, call, &stream, opts, yield); err != nil {
			yield(runtime.Event[T]{}, err)
		}
	}
}

func streamEvents[T any](ctx context.Context, call send.Call, stream *descriptor.Stream, opts []runtime.CallOption, yield func(runtime.Event[T], error) bool) (err error) {
	ctx, session, err := send.Begin(ctx, call, opts)
	if err != nil {
		return err
	}
	defer func() { err = session.End(err) }()
	body, err := open(ctx, stream, session)
	if body == nil {
		return err
	}
	defer body.Close()

	var event runtime.Event[T]
	return each(ctx, stream, body, reflect.ValueOf(&event.Data).Elem(), func(raw sse.Event) bool {
		event.ID, event.Name = raw.ID, raw.Name
		return yield(event, nil)
	})
}

// each decodes the data of one event after another into data, and calls yield for each.
func each(ctx context.Context, s *descriptor.Stream, body *send.Body, data reflect.Value, yield func(sse.Event) bool) error {
	isText, next := data.Kind() == reflect.String && s.Media == "", eventsOf(s, body)
	whole := len(s.EndEvents) == 0 // whether the stream may close here
	for {
		raw, err := next()
		trimmed := bytes.TrimSpace(raw.Data)
		kinds := kindsOf(s, raw)
		ends, fails := kinds.among(s.EndEvents), kinds.among(s.ErrorEvents)
		isError := !s.PlainError && slices.Contains(kinds[:], errorEvent)
		declared := len(trimmed) > 0 && string(trimmed) == s.End
		marker := declared || string(trimmed) == usualEnd && !isText
		switch {
		case marker && !ends && !fails && !isError:
			if !declared && !whole {
				return body.Failure(runtime.KindTransport, errNoEndEvent)
			}
			return nil
		case err != nil:
			return ending(s, err, body, whole)
		case ctx.Err() != nil:
			return body.Failure(runtime.KindTransport, fault.ContextError(ctx))
		case s.Failures && !fails && (isError || !ends && !slices.Contains(kinds[:], errorEvent) && hasErrorMember(raw)):
			return eventFailure(raw, kinds, body)
		case len(trimmed) == 0 && !isText && !ends && !fails && !isError:
			continue
		}
		data.SetZero()
		misfit := decode(s, raw, data)
		if misfit != nil && ends && !runtime.RawJSON(raw.Data).IsValid() {
			misfit = nil // its name is all that it has to say
		}
		switch {
		case misfit == nil && !yield(raw):
			return nil
		case fails, isError && !ends:
			return eventFailure(raw, kinds, body)
		case misfit != nil && !slices.Contains(heartbeats, raw.Name):
			return body.Failure(runtime.KindSchema, fmt.Errorf("an event: %w", misfit))
		case ends && !s.ReadOn:
			return nil
		}
		whole = ends || whole && !kinds.resume(s.EndEvents)
	}
}

// heartbeats name events that documents leave out of their schemas.
var heartbeats = []string{"ping", "heartbeat", "keepalive", "keep-alive"}

// open returns no body after a 204, by which a server says that it has no events.
func open(ctx context.Context, s *descriptor.Stream, session *send.Session) (body *send.Body, err error) {
	values := []request.Value{{At: descriptor.Place{In: descriptor.InHeader, Name: "Accept"}, Value: cmp.Or(s.Media, eventStream)}, {At: descriptor.Place{In: descriptor.InHeader, Name: "Accept-Encoding"}, Value: "identity"}}
	if s.Switch.In != 0 {
		values = append(values, request.Value{At: s.Switch, Value: runtime.RawJSON(s.On)})
	}
	_, err = session.Run(ctx, send.Step{Values: values, Consume: func(resp *send.Unread) error {
		if resp.StatusCode == http.StatusNoContent {
			return nil
		}
		if !isFramed(s, wire.MediaType(resp.Header.Get("Content-Type"))) {
			return errNoEventStream
		}
		if encoding := resp.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
			return errors.New("the stream is compressed, which was not asked for")
		}
		resp.Stream.Detach(true)
		body = resp.Stream
		return nil
	}})
	return body, err
}

func decode(s *descriptor.Stream, event sse.Event, into reflect.Value) error {
	data := runtime.RawJSON(event.Data)
	switch {
	case s.Media != "":
	case into.Kind() == reflect.String:
		into.SetString(string(data))
		return nil
	case s.Framed && wire.Find(data, "/data") == nil:
		frame := map[string]any{"event": event.Name, "data": string(data)}
		if data.IsValid() {
			frame["data"] = data
		}
		data, _ = codec.Marshal(frame) // the reader has made all of it valid UTF-8
	case into.Kind() == reflect.Slice && into.Type() != reflect.TypeFor[runtime.RawJSON]() && data.Kind() != '[':
		// Some documents describe the whole stream, as an array of its events.
		data = slices.Concat(runtime.RawJSON("["), data, runtime.RawJSON("]"))
	}
	return response.DecodeJSON(data, into)
}
