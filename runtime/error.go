package runtime

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/equal"
)

// Kind says what sort of failure an [Error] is.
type Kind uint8

// The kinds.
const (
	KindInvalid   Kind = iota + 1 // an argument or option cannot be used
	KindTransport                 // no whole response arrived, or the context ended
	KindAPI                       // the server answered with an error status
	KindSchema                    // a body does not fit its declared type
	KindProtocol                  // a response breaks the rules of the exchange
	KindIntegrity                 // content is not what it should be
	KindStorage                   // a local file or the journal failed
)

func (k Kind) String() string {
	return nameOf(k, "unset", "invalid", "transport", "api", "schema", "protocol", "integrity", "storage")
}

// Outcome says whether a call that failed took effect.
type Outcome uint8

// The outcomes.
const (
	Unknown  Outcome = iota // it may have
	NotSent                 // no attempt had a connection
	Rejected                // the server refused every attempt that reached it
	Applied                 // it did, but the response could not be used
)

func (o Outcome) String() string { return nameOf(o, "unknown", "not sent", "rejected", "applied") }

func nameOf[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

// ErrUnsettled matches the error of a call that may have happened and may not be
// sent again: it has no key that the server honours, its key has outlived the
// server's memory, or the credential that the key belongs to is gone. Only a
// look at the server can tell what became of it.
var ErrUnsettled = errors.New("the call may have happened, and may not be sent again")

// Error is every failure of a call. However it is printed, logged or encoded,
// it shows no credential and no body, and so neither Field nor Body, and Message
// only under [ShowMessages].
type Error struct {
	Kind      Kind
	Outcome   Outcome
	Advice    string // what to do, for people
	Operation string

	Status    int    // 0 without a response
	Code      string // the API's own; decide on this, never on Message
	Message   string // the API's own, for people; it may echo the request
	RequestID string
	Field     string // the part of the request that the API refused
	Body      any    // a pointer to the declared error model, or nil

	Key        string
	Attempts   int
	RetryAfter time.Duration // how long to wait before trying again

	hidden // detail.Of reaches it
}

type hidden = detail.Slot // it keeps the field unexported

// CodeOf returns the API's error code in err, or "".
func CodeOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// BodyOf returns the error model in err, if it is a T.
func BodyOf[T any](err error) (*T, bool) {
	if e, ok := errors.AsType[*Error](err); ok {
		body, ok := e.Body.(*T)
		return body, ok
	}
	return nil, false
}

// Equal reports whether two errors have the same fields, text and response body.
// Its receiver is a value, so that go-cmp finds it for a copy as for a pointer.
func (e Error) Equal(other Error) bool {
	if e.Error() != other.Error() || e.Is(ErrUnsettled) != other.Is(ErrUnsettled) ||
		!slices.Equal(e.RawBody(), other.RawBody()) || !equal.Values(e.Body, other.Body) {
		return false
	}
	e.Body, e.hidden, other.Body, other.hidden = nil, hidden{}, nil, hidden{}
	return reflect.DeepEqual(e, other)
}

// Header returns the headers of the error response, or nil.
func (e *Error) Header() http.Header {
	if detail.Of(e).Reply == nil {
		return nil
	}
	header, _ := detail.Of(e).Reply()
	return header
}

// RawBody returns the first MiB of the error response's body, a stored receipt that
// does not decode, or nil. It may echo the request, credentials included.
func (e *Error) RawBody() []byte {
	if body := detail.Of(e).Body; body != nil {
		return slices.Clone(body())
	}
	return nil
}

// Unwrap returns the cause, if there is one. No Error matches [io.EOF], which a
// loop over a stream takes for success: a connection that was closed matches
// [io.ErrUnexpectedEOF] instead.
func (e *Error) Unwrap() error {
	if errors.Is(detail.Of(e).Cause, io.EOF) {
		return &unexpectedEnd{detail.Of(e).Cause}
	}
	return detail.Of(e).Cause
}

// unexpectedEnd is all that its cause is, except io.EOF.
type unexpectedEnd struct{ cause error }

func (e *unexpectedEnd) Error() string { return e.cause.Error() }

func (e *unexpectedEnd) As(target any) bool { return errors.As(e.cause, target) }

func (e *unexpectedEnd) Is(target error) bool {
	return target == io.ErrUnexpectedEOF || target != io.EOF && errors.Is(e.cause, target)
}

// Is reports whether target is a generated Code that the response carried, or
// [ErrUnsettled] where that holds.
func (e *Error) Is(target error) bool {
	if target == ErrUnsettled {
		return detail.Of(e).Unsettled && e.Outcome == Unknown
	}
	code, ok := target.(interface{ ErrorCode() string })
	return ok && e.hasCode(code.ErrorCode())
}

func (e *Error) hasCode(code string) bool {
	if code == e.Code || detail.Of(e).Reply == nil {
		return code != "" && code == e.Code
	}
	_, codes := detail.Of(e).Reply()
	return slices.Contains(codes, code)
}

func (e *Error) Error() string {
	var text strings.Builder
	if e.Operation != "" {
		text.WriteString(e.Operation + ": ")
	}
	text.WriteString(e.Kind.String() + " error")
	if e.Status != 0 {
		text.WriteString(strings.TrimSpace(fmt.Sprintf(": %d %s", e.Status, http.StatusText(e.Status))))
	}
	if code := printable(e.Code); code != "" {
		text.WriteString(": " + code)
	}
	if message := detail.Of(e).Shown; message != "" {
		text.WriteString(": " + strconv.Quote(message))
	}
	if detail.Of(e).Cause != nil {
		text.WriteString(": " + detail.Of(e).Cause.Error())
	}
	text.WriteString(" (outcome " + e.Outcome.String())
	if e.Attempts > 1 {
		fmt.Fprintf(&text, ", %d attempts", e.Attempts)
	}
	if e.RetryAfter > 0 {
		text.WriteString(", retry after " + e.RetryAfter.Round(time.Millisecond).String())
	}
	if e.Key != "" {
		text.WriteString(", key " + e.Key)
	}
	if id := printable(e.RequestID); id != "" {
		text.WriteString(", request id " + id)
	}
	return text.String() + ")"
}

// printable returns a server's identifier, or "" where the server sent prose
// in its place: prose may echo the request.
func printable(identifier string) string {
	const longest = 200
	if len(identifier) > longest || strings.ContainsFunc(identifier, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return ""
	}
	return identifier
}

// The next three have value receivers, so that a copy is as discreet as a pointer.

// Format prints the text of the error under every verb, %#v included.
func (e Error) Format(state fmt.State, verb rune) {
	text := e.Error()
	if verb == 'q' {
		text = strconv.Quote(text)
	}
	_, _ = io.WriteString(state, text)
}

// LogValue gives slog the fields that are safe to record.
func (e Error) LogValue() slog.Value { return slog.GroupValue(e.attributes()...) }

// MarshalJSON writes the fields that are safe to record.
func (e Error) MarshalJSON() ([]byte, error) {
	members := map[string]any{}
	for _, attribute := range e.attributes() {
		members[attribute.Key] = attribute.Value.Any()
	}
	return codec.Marshal(members)
}

func (e *Error) attributes() []slog.Attr {
	var attributes []slog.Attr
	text := func(name, value string) {
		if value != "" {
			attributes = append(attributes, slog.String(name, strings.ToValidUTF8(value, "?")))
		}
	}
	text("operation", e.Operation)
	text("kind", e.Kind.String())
	text("outcome", e.Outcome.String())
	if e.Status != 0 {
		attributes = append(attributes, slog.Int("status", e.Status))
	}
	text("code", printable(e.Code))
	text("message", detail.Of(e).Shown)
	text("request_id", printable(e.RequestID))
	text("key", e.Key)
	attributes = append(attributes, slog.Int("attempts", e.Attempts))
	if e.RetryAfter > 0 {
		text("retry_after", e.RetryAfter.String())
	}
	if detail.Of(e).Cause != nil {
		text("cause", detail.Of(e).Cause.Error())
	}
	text("advice", e.Advice)
	return attributes
}
