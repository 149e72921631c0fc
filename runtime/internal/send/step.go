package send

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/readonly"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// Step is one request of a session, with its repeats.
type Step struct {
	// Operation is nil for the session's own, which is sent with the caller's
	// params, key and precondition. Another one takes the caller's path values
	// of the same name, and a fresh key if it is keyed.
	Operation *descriptor.Operation
	// Params is a pointer to the params struct of Operation, or nil.
	Params any
	// Values replace what the params have in the same places.
	Values []request.Value
	// URL replaces the server, path and query. Credentials go with it only to
	// the origin of the operation's server.
	URL *url.URL
	// Signed says that URL is its own credential. Whatever its origin, it is treated
	// as another's, and gets no credential, cookie or extra header.
	Signed bool
	// Earlier are the credentials of the request whose answer gave URL, which may hold them.
	Earlier []secrets.Secret
	// Body replaces the body of the params.
	Body *request.Body
	// FirstForm is as in request.Input.
	FirstForm bool
	// Adjust may change the headers of each request, redirected ones too, before
	// credentials are added. foreign is as in Unread.
	Adjust func(header http.Header, target *url.URL, foreign bool)

	Repeat verdict.Repeat
	// Busy lists further statuses by which the step's protocol says "not now".
	Busy []int
	// BeforeRepeat runs after the wait for each repeat, with the failure so far.
	// If it says that the request has had its effect, Run returns a Response with
	// no Status.
	BeforeRepeat func(ctx context.Context, last *runtime.Error) (done bool, err error)

	// Consume reads a successful response within the attempt. A failure to read
	// the body, io.ErrUnexpectedEOF and an *Error of KindTransport lead to a
	// repeat. Any other *Error is final, as is any other error, as KindProtocol.
	Consume func(*Unread) error
	// Declared keeps from Consume a page or an error that stands in for the declared stream.
	Declared bool
	// Result points to the operation's result struct, to be filled.
	Result any
	// KeepBody fills Response.Body although Result is set.
	KeepBody bool
}

// Unread is a successful response whose body has not been read. The body
// reports stalls and other failures as *Error, and is closed for the consumer.
type Unread struct {
	*http.Response
	// URL is where the response came from. It may be signed: never log it.
	URL *url.URL
	// Foreign says that URL is not at the origin of the operation's server.
	Foreign bool
	// Redirects are the headers of the redirects that led there, in their order.
	Redirects []http.Header
	Stream    *Body // is Body, for a consumer that takes it out of the attempt
}

// Prepare builds the request of a step, under the given key if one is set.
func (s *Session) Prepare(step *Step, key settings.Key) (*request.Request, *runtime.Error) {
	in := request.Input{Operation: step.Operation, Params: step.Params, Values: step.Values, URL: step.URL, Body: step.Body, Key: key, FirstForm: step.FirstForm}
	if in.Operation == nil {
		in.Operation, in.Params = s.Call.Op, s.Call.Params
		if s.Config.IfMatch != nil {
			in.IfMatch = *s.Config.IfMatch
		}
		if s.Config.IfNoneMatch != nil {
			in.IfNoneMatch = *s.Config.IfNoneMatch
		}
	}
	var err *runtime.Error
	if in.Server, err = s.Call.Client.Bases.For(in.Operation); err != nil {
		return nil, err
	}
	in.Path = s.pathValues(step)
	if s.Config.WithoutReadOnly {
		in.Params, in.Path = readonly.Without(in.Params), readonly.Without(in.Path)
	}
	req := take(&s.spare.request)
	if err = req.Build(&in); err != nil {
		return nil, err
	}
	if s.Call.Client.sign == nil && req.Claims {
		req.Close()
		return nil, fault.Invalid("the body is the claims of a JWT, which a client made with WithSigner must wrap")
	}
	// The other steps of a transfer are harmless to repeat, with or without a key.
	if step.Repeat == verdict.RepeatAsDeclared || step.Repeat == verdict.RepeatRefused {
		s.Call.Client.guardKey(req, key)
	}
	return req, nil
}

// pathValues returns a step's path values in the order of its template.
func (s *Session) pathValues(step *Step) []any {
	if step.Operation == nil && len(step.Values) == 0 {
		return s.Call.path
	}
	own := request.PathNames(s.Call.Op)
	names := request.PathNames(cmp.Or(step.Operation, s.Call.Op))
	values := make([]any, len(names))
	for i, name := range names {
		if inherited := slices.Index(own, name); inherited >= 0 && inherited < len(s.Call.path) {
			values[i] = s.Call.path[inherited]
		}
		for _, value := range step.Values {
			if value.At == (descriptor.Place{In: descriptor.InPath, Name: name}) {
				values[i] = value.Value
			}
		}
	}
	return values
}
