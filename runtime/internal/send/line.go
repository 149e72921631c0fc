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
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
)

var (
	errConnectionLost = errors.New("the connection was lost before a response arrived")
	errEndless1xx     = errors.New("too many informational responses")
)

// line learns from net/http how far an attempt got, and stops what must not
// reach the wire. Its hooks and timers may outlast the attempt, and so hold on
// to the line alone.
type line struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	release  func() bool // lets go of the caller's context, or nil
	watchdog watchdog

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

	mu       sync.Mutex
	closed   bool
	conn     net.Conn
	obstacle *runtime.Error    // why the request was stopped
	added    map[string]string // the credentials that the transport added, by source
	cookies  []secrets.Secret  // those that went out and may be credentials
}

// newLine returns the line of an attempt, whose context ends with ctx.
func newLine(ctx context.Context, a *attempt) *line {
	l := &line{}
	if a.isBodiless() && !a.permission.LeftToHTTP {
		ctx, l.cancel, l.release = l.cancelBetweenHooks(ctx)
	} else {
		ctx, l.cancel = context.WithCancelCause(ctx)
	}
	l.watchdog.limit, l.watchdog.cancel, l.watchdog.patrol = a.session.Config.Retry.Stall, l.cancel, &a.session.Call.Client.patrol
	l.setHooks(a)
	l.ctx = httptrace.WithClientTrace(ctx, &l.hooks)
	return l
}

func (l *line) setHooks(a *attempt) {
	req, op, keySince, repeats := a.req, a.req.Op, a.KeySince, a.permission.Repeats
	_, standard := a.transport().(*http.Transport)
	watchCredentials := !standard || a.session.Call.Client.HTTP.Jar != nil
	l.hooks.GetConn = func(string) {
		l.dialing.Store(true)
		if l.unanswered.Load() > 0 {
			l.cancel(errConnectionLost)
		}
	}
	l.hooks.GotConn = func(info httptrace.GotConnInfo) {
		l.connected.Store(true)
		l.hinted.Store(false)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.conn = info.Conn
		// Connecting can take long, and so can a transport that fetches a token.
		if expired := keys.Expired(op, keySince); expired != nil || l.unanswered.Load() > 0 {
			// HTTP/2 looks at the context before it writes; HTTP/1 does not.
			l.stop(expired, !l.isHTTP2())
		}
	}
	// net/http sends a request again by itself, uncounted, when a connection or
	// stream fails and it has no body or can get it again, as a wrapping transport
	// may arrange. Its asking for a second connection gives it away.
	guarded := !a.permission.LeftToHTTP && (a.isBodiless() || !standard || a.session.Call.Client.sign != nil)
	if guarded {
		l.hooks.WroteHeaders = func() {
			l.unanswered.Add(1)
			l.written.Add(1)
		}
	}
	if guarded && !standard {
		// The caller's transport may go on after a final response, as to meet a challenge.
		l.hooks.GotFirstResponseByte = func() { l.unanswered.Add(-1) }
	}
	l.hooks.Got1xxResponse = func(int, textproto.MIMEHeader) error {
		if !l.hinted.Swap(true) && guarded && !standard {
			l.unanswered.Add(1)
		}
		// With this hook, net/http leaves the limit to it.
		if l.interim.Add(1) > 100 {
			return errEndless1xx
		}
		return nil
	}
	if guarded || watchCredentials {
		var watched *attempt
		if watchCredentials {
			watched = a.share()
		}
		l.hooks.WroteHeaderField = func(name string, values []string) {
			if name == ":method" {
				l.http2.Store(true)
				l.forbidResend()
			} else if watched != nil {
				l.watchHeader(watched, name, values)
			}
		}
	}
	if req.Stream != nil || len(req.Body) > smallBody {
		l.hooks.WroteRequest = func(httptrace.WroteRequestInfo) { l.watchdog.watch(sending, repeats) }
	}
}

// start readies the line for one request of the attempt.
func (l *line) start(out *http.Request) {
	l.unanswered.Store(0)
	l.written.Store(0)
	l.interim.Store(0)
	l.request.Store(out)
}

// stop keeps the request from the wire. The caller holds l.mu.
func (l *line) stop(obstacle *runtime.Error, hangUp bool) {
	if l.obstacle == nil && !l.closed {
		l.obstacle = obstacle
	}
	l.cancel(errConnectionLost)
	if hangUp && l.conn != nil {
		l.conn.Close()
	}
}

// refuse notes why a request was not given to the transport.
func (l *line) refuse(obstacle *runtime.Error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.obstacle = obstacle
}

// close waits for a hook that is at work, and returns why the request was stopped, if it was.
func (l *line) close() *runtime.Error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	return l.obstacle
}

// isHTTP2 reports whether other requests may share the connection.
func (l *line) isHTTP2() bool {
	if secure, ok := l.conn.(*tls.Conn); ok {
		return secure.ConnectionState().NegotiatedProtocol == "h2"
	}
	return l.conn == nil || l.http2.Load()
}

// forbidResend gives a request without a body an empty one, once HTTP/2 has
// settled how to send it. net/http would send it again after a refusal, a GOAWAY
// and a PROTOCOL_ERROR alike, and hide which it was; the last may have had an
// effect. For a request with a body, it returns an error that tells them apart.
// Where a wrapper has copied the request, GetConn still stops the second send.
func (l *line) forbidResend() {
	l.cancelling.Lock()
	defer l.cancelling.Unlock()
	if out := l.request.Load(); l.release != nil && l.ctx.Err() == nil && out.Body == nil {
		out.Body = io.NopCloser(strings.NewReader(""))
	}
}

// cancelBetweenHooks is context.WithCancelCause for a request that forbidResend
// may change, as net/http looks at the body when the context ends.
func (l *line) cancelBetweenHooks(parent context.Context) (_ context.Context, _ context.CancelCauseFunc, release func() bool) {
	ctx, cancelNow := context.WithCancelCause(deadlineOnly{context.WithoutCancel(parent), parent})
	cancel := func(cause error) {
		l.cancelling.Lock()
		defer l.cancelling.Unlock()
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
func (l *line) provesUnprocessed(err error) bool {
	const proof = `^(http2: Transport: cannot retry err \[)?(stream error: stream ID \d+; REFUSED_STREAM|` +
		`http2: Transport received (Server's graceful shutdown GOAWAY|GOAWAY from server))`
	// With no GetBody, net/http rewinds only where a connection was retired before it took the request.
	const untaken = `^(net/http: cannot rewind body after connection loss|http2: client conn (not usable|could not be established))$`
	if l.written.Load() > 1 || l.interim.Load() > 0 {
		return false
	}
	for ; err != nil; err = errors.Unwrap(err) {
		if memo.Matches(proof, err.Error()) || l.written.Load() == 0 && memo.Matches(untaken, err.Error()) {
			return true
		}
	}
	return false
}
