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
	usualEnd = "[DONE]"
)

var (
	errNoEventStream = errors.New("the response is not an event stream")
	errCutEvent      = fmt.Errorf("the stream ended within an event: %w", io.ErrUnexpectedEOF)
	errNoEndMarker   = fmt.Errorf("the stream ended before its end marker: %w", io.ErrUnexpectedEOF)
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

	isText := reflect.TypeFor[T]().Kind() == reflect.String
	reader := sse.NewReader(body, session.config.maxEvent)
	for {
		raw, err := reader.Next()
		switch trimmed := string(bytes.TrimSpace(raw.Data)); {
		case trimmed == stream.End && trimmed != "", trimmed == usualEnd && !isText:
			return nil
		case err != nil:
			return stream.ending(err, body)
		case ctx.Err() != nil:
			return body.failure(KindTransport, contextError(ctx))
		case stream.Failures && reportsFailure(raw):
			return eventFailure(raw, body)
		case trimmed == "" && !isText:
			continue
		}
		event := Event[T]{ID: raw.ID, Name: raw.Name}
		if err := stream.decode(raw, reflect.ValueOf(&event.Data).Elem()); err == nil {
			if !yield(event, nil) {
				return nil
			}
		} else if !slices.Contains(heartbeats, raw.Name) {
			return body.failure(KindSchema, fmt.Errorf("an event: %w", err))
		}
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

// ending says what the reader's last error means.
func (s *Stream) ending(err error, body *responseBody) error {
	switch {
	case body.broken != nil:
		return body.broken
	case errors.Is(err, sse.ErrTooLong):
		limit := body.attempt.session.config.maxEvent
		return body.failure(KindProtocol, fmt.Errorf("an event is longer than %d bytes; WithMaxEventBytes raises the limit", limit))
	case !errors.Is(err, io.EOF):
		return body.failure(KindTransport, errCutEvent)
	case s.End != "":
		return body.failure(KindTransport, errNoEndMarker)
	}
	return nil
}

func reportsFailure(event sse.Event) bool {
	if event.Name == "error" {
		return true
	}
	if !bytes.Contains(event.Data, []byte(`"error"`)) {
		return false
	}
	report := RawJSON(wire.Find(event.Data, "/error"))
	return (report.Kind() == '{' || report.Kind() == '"') && len(report) > len(`""`)
}

// usualEventErrors reads an error event where the operation's envelope finds nothing.
var usualEventErrors = Envelope{
	Codes:   []Place{{InBody, "/error/code"}, {InBody, "/error/type"}, {InBody, "/code"}},
	Message: []Place{{InBody, "/error/message"}, {InBody, "/message"}, {InBody, "/error"}},
}

func eventFailure(event sse.Event, body *responseBody) *Error {
	failure := body.failure(KindAPI, errErrorEvent)
	answer := &Answer{Meta: Meta{Status: failure.Status, Header: body.header}, Body: event.Data}
	sent := textsOf(body.attempt.secrets)
	if failure.readEnvelope(body.attempt.req.op.Errors, answer, sent); failure.Code == "" {
		failure.readEnvelope(&usualEventErrors, answer, sent)
	}
	if failure.Message == "" {
		failure.Message = string(event.Data)
	}
	failure.Advice = "The server gave up after it had begun; decide on the code."
	return failure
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
