package events

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/sse"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// eventKinds is what an event goes by: its name, and the types within its data.
type eventKinds [3]string

func kindsOf(s *descriptor.Stream, event sse.Event) eventKinds {
	kinds := eventKinds{event.Name}
	if s.EndEvents != nil || s.ErrorEvents != nil || bytes.Contains(event.Data, []byte(`"error"`)) {
		kinds[1], _ = wire.Text(wire.Find(event.Data, "/type"))
		if kinds[1] == "" || s.Framed {
			kinds[2], _ = wire.Text(wire.Find(event.Data, "/event"))
		}
	}
	return kinds
}

func (k eventKinds) among(names []string) bool {
	return slices.ContainsFunc(k[:], func(kind string) bool { return kind != "" && slices.Contains(names, kind) })
}

// resume reports whether the event speaks of the same thing as an ending event,
// which is then under way again.
func (k eventKinds) resume(endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		subject := ending[:strings.LastIndexAny(ending, "._-:")+1]
		return subject != "" && slices.ContainsFunc(k[:], func(kind string) bool { return strings.HasPrefix(kind, subject) })
	})
}

// ending says what the reader's last error means.
func ending(s *descriptor.Stream, err error, body *send.Body, whole bool) error {
	switch {
	case body.Broken != nil:
		return body.Broken
	case errors.Is(err, sse.ErrTooLong):
		limit := body.MaxEvent()
		return body.Failure(runtime.KindProtocol, fmt.Errorf("an event is longer than %d bytes; WithMaxEventBytes raises the limit", limit))
	case errors.Is(err, charset.ErrMisfit):
		return body.Failure(runtime.KindSchema, err)
	case !errors.Is(err, io.EOF):
		return body.Failure(runtime.KindTransport, errCutEvent)
	case s.End != "":
		return body.Failure(runtime.KindTransport, errNoEndMarker)
	case !whole:
		return body.Failure(runtime.KindTransport, errNoEndEvent)
	}
	return nil
}

func hasErrorMember(event sse.Event) bool {
	if !bytes.Contains(event.Data, []byte(`"error"`)) {
		return false
	}
	report := runtime.RawJSON(wire.Find(event.Data, "/error"))
	return (report.Kind() == '{' || report.Kind() == '"') && len(report) > len(`""`)
}

// usualEventErrors reads an error event where the operation's envelope finds nothing.
var usualEventErrors = descriptor.Envelope{
	Codes:   []descriptor.Place{{In: descriptor.InBody, Name: "/error/code"}, {In: descriptor.InBody, Name: "/error/type"}, {In: descriptor.InBody, Name: "/code"}},
	Message: []descriptor.Place{{In: descriptor.InBody, Name: "/error/message"}, {In: descriptor.InBody, Name: "/message"}, {In: descriptor.InBody, Name: "/error"}},
}

func eventFailure(event sse.Event, kinds eventKinds, body *send.Body) *runtime.Error {
	failure := body.Failure(runtime.KindAPI, errErrorEvent)
	answer := &response.Response{Meta: runtime.Meta{Status: failure.Status, Header: body.Header}, Body: event.Data}
	// An event such as job.failed holds the job, and that the error.
	if subject, _, ok := strings.Cut(cmp.Or(kinds[1], kinds[0]), "."); ok && wire.Find(event.Data, "/"+subject+"/error") != nil {
		answer.Body = wire.Find(event.Data, "/"+subject)
	}
	if body.ReadError(failure, body.Envelope(), answer); failure.Code == "" {
		body.ReadError(failure, &usualEventErrors, answer)
	}
	if failure.Message == "" {
		failure.Message = string(event.Data)
	}
	failure.Advice = "The server gave up after it had begun; decide on the code."
	return failure
}
