package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/sse"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Event is one server-sent event.
type Event[T any] struct {
	ID   string // the last id that the stream has set, or ""
	Name string // "message" unless the server names it
	Data T
}

// Stream describes the server-sent events of an operation. For generated code.
type Stream struct {
	// End is the data of the event that the stream must end with, or "".
	End string
	// Switch is where a request asks for a stream, and On the JSON that does so.
	Switch Place
	On     string
	// Framed says that the type may stand for a whole event, with the members
	// event and data, and not for its data alone.
	Framed bool
	// Failures says that the type has no room for an error, so an event that
	// reports one fails the call.
	Failures bool
	// EndEvents are the names or types of the events that end the stream well.
	// If there are any, a stream that closes without one was cut.
	EndEvents []string
	// ReadOn says that an ending event may not be the last, so the stream is read
	// until it closes.
	ReadOn bool
	// ErrorEvents are those that end it badly. So does "error", unless PlainError is set.
	ErrorEvents []string
	PlainError  bool
}

// WithMaxEventBytes limits the data of one server-sent event. The default is
// 16 MiB, zero inherits, and a negative limit is none.
func WithMaxEventBytes(limit int64) Option {
	return sharedOption(func(s *settings) {
		if limit != 0 {
			s.maxEvent = limit
		}
	})
}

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

// Events makes a call each time it is ranged over, and yields the events of
// the response. An error comes last. For generated code.
func Events[T any](ctx context.Context, call Call, stream Stream, opts []CallOption) iter.Seq2[Event[T], error] {
	call, opts = call.detached(), slices.Clone(opts)
	return func(yield func(Event[T], error) bool) {
		if err := streamEvents(ctx, call, &stream, opts, yield); err != nil {
			yield(Event[T]{}, err)
		}
	}
}

func streamEvents[T any](ctx context.Context, call Call, stream *Stream, opts []CallOption, yield func(Event[T], error) bool) (err error) {
	ctx, session, err := Begin(ctx, call, opts)
	if err != nil {
		return err
	}
	defer func() { err = session.End(err) }()
	body, err := stream.open(ctx, session)
	if body == nil {
		return err
	}
	defer body.Close()

	var event Event[T]
	return stream.each(ctx, body, reflect.ValueOf(&event.Data).Elem(), func(raw sse.Event) bool {
		event.ID, event.Name = raw.ID, raw.Name
		return yield(event, nil)
	})
}

// each decodes the data of one event after another into data, and calls yield for each.
func (s *Stream) each(ctx context.Context, body *responseBody, data reflect.Value, yield func(sse.Event) bool) error {
	isText := data.Kind() == reflect.String
	reader := sse.NewReader(body, body.attempt.session.config.maxEvent)
	reader.Signals = slices.Concat(s.EndEvents, s.ErrorEvents)
	if !s.PlainError {
		reader.Signals = append(reader.Signals, errorEvent)
	}
	whole := len(s.EndEvents) == 0 // whether the stream may close here
	for {
		raw, err := reader.Next()
		trimmed := bytes.TrimSpace(raw.Data)
		kinds := s.kindsOf(raw)
		ends, fails := kinds.among(s.EndEvents), kinds.among(s.ErrorEvents)
		isError := !s.PlainError && slices.Contains(kinds[:], errorEvent)
		declared := len(trimmed) > 0 && string(trimmed) == s.End
		marker := declared || string(trimmed) == usualEnd && !isText
		switch {
		case marker && !ends && !fails && !isError:
			if !declared && !whole {
				return body.failure(KindTransport, errNoEndEvent)
			}
			return nil
		case err != nil:
			return s.ending(err, body, whole)
		case ctx.Err() != nil:
			return body.failure(KindTransport, contextError(ctx))
		case s.Failures && !fails && (isError || !ends && !slices.Contains(kinds[:], errorEvent) && hasErrorMember(raw)):
			return eventFailure(raw, kinds, body)
		case len(trimmed) == 0 && !isText && !ends && !fails && !isError:
			continue
		}
		data.SetZero()
		misfit := s.decode(raw, data)
		if misfit != nil && ends && !RawJSON(raw.Data).IsValid() {
			misfit = nil // its name is all that it has to say
		}
		switch {
		case misfit == nil && !yield(raw):
			return nil
		case fails, isError && !ends:
			return eventFailure(raw, kinds, body)
		case misfit != nil && !slices.Contains(heartbeats, raw.Name):
			return body.failure(KindSchema, fmt.Errorf("an event: %w", misfit))
		case ends && !s.ReadOn:
			return nil
		}
		whole = ends || whole && !kinds.resume(s.EndEvents)
	}
}

// heartbeats name events that documents leave out of their schemas.
var heartbeats = []string{"ping", "heartbeat", "keepalive", "keep-alive"}

// open returns no body after a 204, by which a server says that it has no events.
func (s *Stream) open(ctx context.Context, session *Session) (body *responseBody, err error) {
	values := []Value{{Place{InHeader, "Accept"}, eventStream}, {Place{InHeader, "Accept-Encoding"}, "identity"}}
	if s.Switch.In != 0 {
		values = append(values, Value{s.Switch, RawJSON(s.On)})
	}
	_, err = session.Run(ctx, Step{Values: values, Consume: func(resp *Response) error {
		if resp.StatusCode == http.StatusNoContent {
			return nil
		}
		if wire.MediaType(resp.Header.Get("Content-Type")) != eventStream {
			return errNoEventStream
		}
		if encoding := resp.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
			return errors.New("the stream is compressed, which was not asked for")
		}
		resp.body.detach(true)
		body = resp.body
		return nil
	}})
	return body, err
}

func (s *Stream) decode(event sse.Event, into reflect.Value) error {
	data := RawJSON(event.Data)
	switch {
	case into.Kind() == reflect.String:
		into.SetString(string(data))
		return nil
	case s.Framed && wire.Find(data, "/data") == nil:
		frame := map[string]any{"event": event.Name, "data": string(data)}
		if data.IsValid() {
			frame["data"] = data
		}
		data, _ = codec.Marshal(frame) // the reader has made all of it valid UTF-8
	case into.Kind() == reflect.Slice && into.Type() != reflect.TypeFor[RawJSON]() && data.Kind() != '[':
		// Some documents describe the whole stream, as an array of its events.
		data = slices.Concat(RawJSON("["), data, RawJSON("]"))
	}
	return decodeJSON(data, into)
}
