package runtime

import (
	"context"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// Observer follows the logical calls of a client and their attempts, for
// traces and metrics. It is used from many goroutines.
//
// Each method returns the context to go on with, and a func that is called once
// at the end, with a nil failure after success. That func may be nil.
type Observer interface {
	// BeginCall starts a plain call, a page of a list, an event stream, a transfer
	// or the wait for a job.
	BeginCall(ctx context.Context, call CallInfo) (context.Context, func(failure *Error))
	// BeginAttempt starts one try at a request, with the redirects that it
	// follows. The status at its end is 0 where no response came.
	BeginAttempt(ctx context.Context, attempt AttemptInfo) (context.Context, func(status int, failure *Error))
}

// CallInfo names an operation.
type CallInfo struct {
	Operation string
	Method    string
	Path      string // the template, such as /orders/{id}
}

// AttemptInfo describes an attempt, and holds no credential.
type AttemptInfo struct {
	// CallInfo is that of the request, which in a transfer may differ from the call's.
	CallInfo
	// URL has no query. Of a link that the server gave it has only the origin,
	// since the rest may be signed.
	URL *url.URL
	// Number counts the attempts at this request from 1.
	Number int
	// Header is empty. What the observer adds is sent to the operation's own
	// origin, unless the request has a header of that name.
	Header http.Header
}

// WithObserver reports the client's calls and attempts to observer.
func WithObserver(observer Observer) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Observer = observer })
}
