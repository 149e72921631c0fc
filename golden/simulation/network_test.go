package simulation

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strconv"
	"syscall"
	"testing/iotest"
	"time"
)

// maxExchanges is more than any scenario needs; a call that passes it is in a loop.
const maxExchanges = 400

var (
	errRefused = &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	errReset   = &net.OpError{Op: "read", Net: "tcp", Err: syscall.ECONNRESET}
)

type mishapKey struct{}

// exchange is one request, and what the server said to it.
type exchange struct {
	id              int
	call            *call
	sent            time.Time
	method          string
	key, credential string
	fault           fault

	status int
	code   string
	// heard says that the client got the response whole.
	heard bool
	// hurry is closed when the request has to land.
	hurry chan struct{}
}

// network carries the requests of one process to the server.
type network struct{ *process }

func (n network) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		defer req.Body.Close()
	}
	ctx := req.Context()
	if n.step(); n.dead.Load() {
		return nil, errRefused
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x := n.begin(req)
	defer n.end(x)
	trace := httptrace.ContextClientTrace(ctx)
	if trace == nil || n.Plan.Opaque {
		trace = &httptrace.ClientTrace{}
	}
	if trace.GetConn != nil {
		trace.GetConn(req.URL.Host)
	}
	if x.fault.wire == refused {
		return nil, errRefused
	}
	body, err := write(req, trace)
	if err != nil {
		return nil, err
	}

	var answered <-chan *httptest.ResponseRecorder
	if x.fault.wire != requestLost && x.fault.wire != requestStalled {
		answered = n.deliver(x, req, body)
	}
	switch x.fault.wire {
	case requestLost, requestCut, requestLate:
		return nil, breakAfter(ctx, PromptTransit)
	case responseLost:
		return nil, breakAfter(ctx, 2*PromptTransit)
	case requestStalled, responseStalled:
		return nil, breakAfter(ctx, n.Plan.stall())
	case gatewayGivesUp:
		answer := httptest.NewRecorder()
		page(http.StatusGatewayTimeout).write(answer)
		return n.receive(&exchange{}, req, answer), nil
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case answer := <-answered:
		if trace.GotFirstResponseByte != nil {
			trace.GotFirstResponseByte()
		}
		return n.receive(x, req, answer), nil
	}
}

func (n network) begin(req *http.Request) *exchange {
	x := &exchange{call: callOf(req.Context()), sent: time.Now(), method: req.Method, key: req.Header.Get(keyHeader), credential: credential(req)}
	x.hurry = make(chan struct{})
	n.locked(func() {
		if len(n.exchanges) < len(n.faults) {
			x.fault = n.faults[len(n.exchanges)]
		}
		n.exchanges = append(n.exchanges, x)
		x.id = len(n.exchanges)
		x.call.exchanges = append(x.call.exchanges, x)
	})
	if x.fault != (fault{}) {
		x.call.disturbed.Store(true)
	}
	if x.id > maxExchanges {
		x.call.cancel(errEndless)
	}
	n.note("  #%d call %d: %s %s key %.4q %s [%v]", x.id, x.call.id, req.Method, req.URL.Path, x.key, x.credential, x.fault)
	return x
}

func (n network) end(x *exchange) {
	if n.Plan.Quiet > 0 {
		time.AfterFunc(n.Plan.Quiet+n.overdue-time.Millisecond, func() { close(x.hurry) })
	}
	if x.id == n.Plan.RotateAfter {
		x.call.disturbed.Store(true)
		n.rotate()
	}
	n.step()
}

// write reads a request as net/http does, with the same reports to trace.
func write(req *http.Request, trace *httptrace.ClientTrace) (body []byte, err error) {
	conn, _ := net.Pipe()
	if trace.GotConn != nil {
		trace.GotConn(httptrace.GotConnInfo{Conn: conn})
	}
	if trace.WroteHeaderField != nil {
		for name, values := range req.Header {
			trace.WroteHeaderField(name, values)
		}
	}
	if trace.WroteHeaders != nil {
		trace.WroteHeaders()
	}
	if req.Body != nil {
		body, err = io.ReadAll(req.Body)
	}
	// Nothing has left the buffer yet, so a client that has closed the connection sends nothing.
	if err == nil {
		err = conn.SetDeadline(time.Time{})
	}
	if trace.WroteRequest != nil {
		trace.WroteRequest(httptrace.WroteRequestInfo{Err: err})
	}
	return body, err
}

// deliver has the server handle a request, whatever becomes of its sender.
func (n network) deliver(x *exchange, req *http.Request, body []byte) <-chan *httptest.ResponseRecorder {
	mishap := x.fault.mishap
	mishap.Hurry = x.hurry
	arriving := req.Clone(context.WithValue(context.Background(), mishapKey{}, mishap))
	arriving.Header.Set("X-Request-Id", strconv.Itoa(x.id))
	arriving.Body = io.NopCloser(bytes.NewReader(body))
	if x.fault.wire == requestCut && len(body) > 0 {
		arriving.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body[:len(body)/2]), iotest.ErrReader(io.ErrUnexpectedEOF)))
	}
	// Uneven times keep the order of events from depending on the scheduler.
	transit := max(x.fault.transit, 5*time.Millisecond+time.Duration((n.seed+uint64(x.id))*7919%40_000)*time.Microsecond)
	answered := make(chan *httptest.ResponseRecorder, 1)
	n.locked(func() { n.underWay++ })
	n.landing.Go(func() {
		mishap.take(transit)
		answer := httptest.NewRecorder()
		n.server.ServeHTTP(answer, arriving)
		var envelope struct{ Error struct{ Code string } }
		if answer.Code >= http.StatusBadRequest {
			_ = json.Unmarshal(answer.Body.Bytes(), &envelope) // A gateway's page has no code.
		}
		n.locked(func() { n.underWay--; x.status, x.code = answer.Code, envelope.Error.Code })
		n.note("  #%d is answered %d %s", x.id, answer.Code, envelope.Error.Code)
		answered <- answer
	})
	return answered
}

func (n network) receive(x *exchange, req *http.Request, answer *httptest.ResponseRecorder) *http.Response {
	body := answer.Body.Bytes()
	if req.Method == http.MethodHead {
		body = nil
	}
	var content io.Reader = bytes.NewReader(body)
	switch {
	case len(body) > 0 && x.fault.wire == responseCut:
		content = io.MultiReader(bytes.NewReader(body[:len(body)/2]), iotest.ErrReader(io.ErrUnexpectedEOF))
	case len(body) > 0 && x.fault.wire == bodyStalled:
		content = io.MultiReader(bytes.NewReader(body[:len(body)/2]), silence{req.Context(), n.Plan.stall()})
	default:
		n.locked(func() { x.heard = true })
	}
	return &http.Response{
		StatusCode: answer.Code, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: req,
		Header: answer.Header(), ContentLength: int64(len(body)), Body: io.NopCloser(content),
	}
}

// silence is a body that has stalled.
type silence struct {
	ctx   context.Context
	lasts time.Duration
}

func (s silence) Read([]byte) (int, error) { return 0, breakAfter(s.ctx, s.lasts) }

func breakAfter(ctx context.Context, d time.Duration) error {
	if err := sleep(ctx, d); err != nil {
		return err
	}
	return errReset
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
