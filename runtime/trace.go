package runtime

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
)

var errConnectionLost = errors.New("the connection was lost before a response arrived")

// wireTrace learns from net/http how far an attempt got.
type wireTrace struct {
	hooks      httptrace.ClientTrace
	dialing    atomic.Bool // the transport reports to httptrace
	connected  atomic.Bool
	unanswered atomic.Int32 // requests whose headers were written
	http2      atomic.Bool
}

func (t *wireTrace) attach(ctx context.Context, a *attempt) context.Context {
	req := a.req
	t.hooks.GetConn = func(string) {
		t.dialing.Store(true)
		if t.unanswered.Load() > 0 {
			a.cancel(errConnectionLost)
		}
	}
	t.hooks.GotConn = func(info httptrace.GotConnInfo) {
		t.connected.Store(true)
		if t.unanswered.Load() > 0 {
			// HTTP/2 looks at the context before it writes; HTTP/1 does not.
			a.cancel(errConnectionLost)
			if !t.isHTTP2(info) {
				info.Conn.Close()
			}
		}
	}
	// net/http sends a request with no body again by itself, uncounted, when a
	// connection or stream fails. Its asking for a second connection gives it away.
	if bodiless := len(req.body) == 0 && (req.stream == nil || req.stream.Len() == 0); bodiless && !a.policy.leftToHTTP {
		t.hooks.WroteHeaders = func() { t.unanswered.Add(1) }
		if _, standard := a.transport().(*http.Transport); !standard {
			// The caller's transport may go on after a response, as to meet a challenge.
			t.hooks.GotFirstResponseByte = func() { t.unanswered.Add(-1) }
		}
		t.hooks.WroteHeaderField = func(name string, _ []string) {
			if name == ":method" {
				t.http2.Store(true)
			}
		}
	}
	if req.stream != nil || len(req.body) > smallBody {
		t.hooks.WroteRequest = func(httptrace.WroteRequestInfo) { a.watchdog.watch(sending, a.policy.repeats) }
	}
	return httptrace.WithClientTrace(ctx, &t.hooks)
}

// isHTTP2 reports whether other requests may share the connection.
func (t *wireTrace) isHTTP2(info httptrace.GotConnInfo) bool {
	if secure, ok := info.Conn.(*tls.Conn); ok {
		return secure.ConnectionState().NegotiatedProtocol == "h2"
	}
	return info.Conn == nil || t.http2.Load()
}
