package send

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
)

var (
	errConnectionLost = errors.New("the connection was lost before a response arrived")
	errEndless1xx     = errors.New("too many informational responses")
)

// wireTrace learns from net/http how far an attempt got, and stops what must
// not reach the wire.
type wireTrace struct {
	hooks      httptrace.ClientTrace
	dialing    atomic.Bool // the transport reports to httptrace
	connected  atomic.Bool
	unanswered atomic.Int32 // requests whose headers were written
	written    atomic.Int32 // the same, answered or not
	interim    atomic.Int32 // 1xx responses
	hinted     atomic.Bool  // the latest request has had one
	http2      atomic.Bool

	// cancelling keeps the end of the context and a change of the request apart.
	cancelling sync.Mutex
	request    atomic.Pointer[http.Request] // the latest

	// The hooks may outlast the attempt.
	mu       sync.Mutex
	closed   bool
	conn     net.Conn
	obstacle *runtime.Error    // why the request was stopped
	added    map[string]string // the credentials that the transport added, by source
}

func (t *wireTrace) attach(ctx context.Context, a *attempt) context.Context {
	req := a.req
	_, standard := a.transport().(*http.Transport)
	watchCredentials := !standard || a.session.Call.Client.HTTP.Jar != nil
	t.hooks.GetConn = func(string) {
		t.dialing.Store(true)
		if t.unanswered.Load() > 0 {
			a.cancel(errConnectionLost)
		}
	}
	t.hooks.GotConn = func(info httptrace.GotConnInfo) {
		t.connected.Store(true)
		t.hinted.Store(false)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.conn = info.Conn
		// Connecting can take long, and so can a transport that fetches a token.
		if expired := a.KeyExpired(a.req.Op); expired != nil || t.unanswered.Load() > 0 {
			// HTTP/2 looks at the context before it writes; HTTP/1 does not.
			t.stop(a, expired, !t.isHTTP2())
		}
	}
	// net/http sends a request again by itself, uncounted, when a connection or
	// stream fails and it has no body or can get it again, as a wrapping transport
	// may arrange. Its asking for a second connection gives it away.
	guarded := !a.permission.LeftToHTTP && (a.isBodiless() || !standard || a.session.Call.Client.sign != nil)
	if guarded {
		t.hooks.WroteHeaders = func() {
			t.unanswered.Add(1)
			t.written.Add(1)
		}
	}
	if guarded && !standard {
		// The caller's transport may go on after a final response, as to meet a challenge.
		t.hooks.GotFirstResponseByte = func() { t.unanswered.Add(-1) }
	}
	t.hooks.Got1xxResponse = func(int, textproto.MIMEHeader) error {
		if !t.hinted.Swap(true) && guarded && !standard {
			t.unanswered.Add(1)
		}
		// With this hook, net/http leaves the limit to it.
		if t.interim.Add(1) > 100 {
			return errEndless1xx
		}
		return nil
	}
	if guarded || watchCredentials {
		t.hooks.WroteHeaderField = func(name string, values []string) {
			if name == ":method" {
				t.http2.Store(true)
				t.forbidResend(a)
			} else if watchCredentials {
				t.watchHeader(a, name, values)
			}
		}
	}
	if req.Stream != nil || len(req.Body) > smallBody {
		t.hooks.WroteRequest = func(httptrace.WroteRequestInfo) { a.watchdog.watch(sending, a.permission.Repeats) }
	}
	return httptrace.WithClientTrace(ctx, &t.hooks)
}

// start readies the trace for one request of the attempt.
func (t *wireTrace) start(out *http.Request) {
	t.unanswered.Store(0)
	t.written.Store(0)
	t.interim.Store(0)
	t.request.Store(out)
}

// stop keeps the request from the wire. The caller holds t.mu.
func (t *wireTrace) stop(a *attempt, obstacle *runtime.Error, hangUp bool) {
	if t.obstacle == nil && !t.closed {
		t.obstacle = obstacle
	}
	a.cancel(errConnectionLost)
	if hangUp && t.conn != nil {
		t.conn.Close()
	}
}

// refuse notes why a request was not given to the transport.
func (t *wireTrace) refuse(obstacle *runtime.Error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.obstacle = obstacle
}

// close waits for a hook that is at work, and returns why the request was stopped, if it was.
func (t *wireTrace) close() *runtime.Error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	return t.obstacle
}

// isHTTP2 reports whether other requests may share the connection.
func (t *wireTrace) isHTTP2() bool {
	if secure, ok := t.conn.(*tls.Conn); ok {
		return secure.ConnectionState().NegotiatedProtocol == "h2"
	}
	return t.conn == nil || t.http2.Load()
}

// forbidResend gives a request without a body an empty one, once HTTP/2 has
// settled how to send it. net/http would send it again after a refusal, a GOAWAY
// and a PROTOCOL_ERROR alike, and hide which it was; the last may have had an
// effect. For a request with a body, it returns an error that tells them apart.
// Where a wrapper has copied the request, GetConn still stops the second send.
func (t *wireTrace) forbidResend(a *attempt) {
	t.cancelling.Lock()
	defer t.cancelling.Unlock()
	if out := t.request.Load(); a.release != nil && a.ctx.Err() == nil && out.Body == nil {
		out.Body = io.NopCloser(strings.NewReader(""))
	}
}

// cancelBetweenHooks is context.WithCancelCause for a request that forbidResend
// may change, as net/http looks at the body when the context ends.
func (t *wireTrace) cancelBetweenHooks(parent context.Context) (_ context.Context, _ context.CancelCauseFunc, release func() bool) {
	ctx, cancelNow := context.WithCancelCause(deadlineOnly{context.WithoutCancel(parent), parent})
	cancel := func(cause error) {
		t.cancelling.Lock()
		defer t.cancelling.Unlock()
		cancelNow(cause)
	}
	return ctx, cancel, context.AfterFunc(parent, func() { cancel(context.Cause(parent)) })
}

// deadlineOnly tells its parent's deadline, and does not end with it.
type deadlineOnly struct {
	context.Context
	parent context.Context
}

func (d deadlineOnly) Deadline() (time.Time, bool) { return d.parent.Deadline() }

// provesUnprocessed reports whether HTTP/2 has said that the server did nothing
// with the request (RFC 9113, 8.7). net/http exports no error for that. Only the
// start of its text counts, since the rest may be the server's.
func (t *wireTrace) provesUnprocessed(err error) bool {
	const proof = `^(http2: Transport: cannot retry err \[)?(stream error: stream ID \d+; REFUSED_STREAM|` +
		`http2: Transport received (Server's graceful shutdown GOAWAY|GOAWAY from server))`
	if t.written.Load() > 1 || t.interim.Load() > 0 {
		return false
	}
	for ; err != nil; err = errors.Unwrap(err) {
		if memo.Matches(proof, err.Error()) {
			return true
		}
	}
	return false
}
