package runtime

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Step is one request of a session, with its repeats. For tenaz's own packages.
type Step struct {
	// Operation is nil for the session's own, which is sent with the caller's
	// params, key and precondition. Another one takes the caller's path values
	// of the same name, and a fresh key if it is keyed.
	Operation *Operation
	// Params is a pointer to the params struct of Operation, or nil.
	Params any
	// Values replace what the params have in the same places.
	Values []Value
	// URL replaces the server, path and query. Credentials go with it only to
	// the origin of the operation's server.
	URL *url.URL
	// Body replaces the body of the params.
	Body *StepBody
	// Adjust may change the headers of each request, redirected ones too, before
	// credentials are added. foreign is as in Response.
	Adjust func(header http.Header, target *url.URL, foreign bool)

	Repeat Repeat
	// Passing lists further statuses that are no decision in the step's protocol.
	Passing []int
	// BeforeRepeat runs after the wait for each repeat, with the failure so far.
	// If it says that the request has had its effect, Run returns an Answer with
	// no Status.
	BeforeRepeat func(ctx context.Context, last *Error) (done bool, err error)

	// Consume reads a successful response within the attempt. A failure to read
	// the body, io.ErrUnexpectedEOF and an *Error of KindTransport lead to a
	// repeat. Any other *Error is final, as is any other error, as KindProtocol.
	Consume func(*Response) error
	// Result points to the operation's result struct, to be filled as Do does.
	Result any
	// KeepBody fills Answer.Body although Result is set.
	KeepBody bool
}

// Value is a scalar, slice or model and its place in a request. For tenaz's own
// packages.
type Value struct {
	At    Place
	Value any
}

// StepBody is a streamed request body. For tenaz's own packages.
type StepBody struct {
	// Open is called for each attempt, and its reader read from another
	// goroutine. Their failures are final, and an *Error keeps its Kind.
	Open   func() (io.ReadCloser, error)
	Length int64
	// ContentType defaults to the operation's.
	ContentType string
}

// Repeat says whether a step is repeated. An operation that is known to be
// marked "never" is not, whatever the step says. For tenaz's own packages.
type Repeat uint8

// The ways to repeat.
const (
	RepeatAsDeclared Repeat = iota // as a plain call: a write only under its key, or if safe
	RepeatAlways                   // after a 500 only if it is a read
	RepeatPart                     // after a 500 too
)

// Response is a successful response whose body has not been read. The body
// reports stalls and other failures as *Error, and is closed for the consumer.
// For tenaz's own packages.
type Response struct {
	*http.Response
	// URL is where the response came from. It may be signed: never log it.
	URL *url.URL
	// Foreign says that URL is not at the origin of the operation's server.
	Foreign bool
	body    *responseBody
}

// Answer is the response to a step. For tenaz's own packages.
type Answer struct {
	Meta
	// Body is the whole body, where the step has neither Consume nor Result.
	Body []byte
	// URL is where the response came from, for resolving its links. It may be
	// signed: never log it.
	URL *url.URL
	// Redirects are the headers of the redirects that led there, in their order.
	Redirects []http.Header
	// secrets are those that the request carried.
	secrets []secret
}

// Lookup returns a header, or the text of a string, number or boolean in the body.
func (a *Answer) Lookup(at Place) (text string, ok bool) {
	switch at.In {
	case InHeader:
		text = a.Header.Get(at.Name)
		return text, text != ""
	case InBody:
		return wire.Text(a.JSON(at.Name))
	}
	return "", false
}

// JSON returns the value at a pointer into the body, or nil.
func (a *Answer) JSON(pointer string) RawJSON { return wire.Find(a.Body, pointer) }
