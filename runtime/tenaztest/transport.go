package tenaztest

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/origins"
)

// Fault handles one request in place of the transport next.
type Fault func(next http.RoundTripper, req *http.Request) (*http.Response, error)

// Transport gives each request the next of its faults, and passes requests on
// unharmed once those are used up. It is safe for concurrent use.
type Transport struct {
	base http.RoundTripper

	mu       sync.Mutex
	faults   []Fault
	requests int
}

// NewTransport returns a Transport over base. A nil base is http.DefaultTransport.
func NewTransport(base http.RoundTripper, faults ...Fault) *Transport {
	if base == nil {
		base = http.DefaultTransport
	}
	t := &Transport{base: base}
	t.Add(faults...)
	return t
}

// Client returns a client that uses t, for runtime.WithHTTPClient.
func (t *Transport) Client() *http.Client { return &http.Client{Transport: t} }

// Add queues more faults.
func (t *Transport) Add(faults ...Fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, faults...)
}

// Requests returns how many requests t has been given.
func (t *Transport) Requests() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.requests
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	return t.nextFault()(t.base, req)
}

func (t *Transport) nextFault() Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.requests++; len(t.faults) == 0 {
		return Pass()
	}
	fault := t.faults[0]
	t.faults = t.faults[1:]
	return fault
}

// ForOtherOrigins lets t see the requests that a client makes to other origins,
// without passing them to a base that may add credentials. Tests need not call it.
func (t *Transport) ForOtherOrigins(choose origins.Choice) http.RoundTripper {
	return otherOrigins{t, choose(t.base)}
}

type otherOrigins struct {
	faults *Transport
	base   http.RoundTripper
}

func (a otherOrigins) RoundTrip(req *http.Request) (*http.Response, error) {
	return a.faults.nextFault()(a.base, req)
}

// Pass leaves a request alone, so that the next fault hits a later one.
func Pass() Fault { return http.RoundTripper.RoundTrip }

var (
	errLost = fmt.Errorf("tenaztest lost the response: %w", io.ErrUnexpectedEOF)
	errCut  = fmt.Errorf("tenaztest cut the body: %w", io.ErrUnexpectedEOF)
)

// LoseResponse lets the server act and answer, and then fails as a broken connection does.
func LoseResponse() Fault {
	return func(next http.RoundTripper, req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		resp.Body.Close()
		return nil, errLost
	}
}

// CutBody breaks the response's body after so many bytes, or at its end if it is shorter.
func CutBody(after int64) Fault {
	return func(next http.RoundTripper, req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err == nil {
			resp.Body = cutBody{io.LimitReader(resp.Body, after), resp.Body}
		}
		return resp, err
	}
}

type cutBody struct {
	start io.Reader
	io.Closer
}

func (b cutBody) Read(p []byte) (int, error) {
	n, err := b.start.Read(p)
	if err == io.EOF {
		err = errCut
	}
	return n, err
}

// Refuse answers with a status, such as 429 or 503, and keeps the request from
// the server. A retryAfter above zero is sent as Retry-After, rounded up to seconds.
func Refuse(status int, retryAfter time.Duration) Fault {
	return func(_ http.RoundTripper, req *http.Request) (*http.Response, error) {
		if req.Body != nil {
			req.Body.Close()
		}
		resp := &http.Response{
			Status: fmt.Sprintf("%d %s", status, http.StatusText(status)), StatusCode: status,
			Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
			Header: http.Header{}, Body: http.NoBody, Request: req,
		}
		if retryAfter > 0 {
			resp.Header.Set("Retry-After", strconv.FormatInt(int64((retryAfter-1)/time.Second+1), 10))
		}
		return resp, nil
	}
}
