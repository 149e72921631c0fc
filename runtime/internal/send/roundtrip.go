package send

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// A body up to this size fits the socket's buffer, so sending it cannot stall.
const smallBody = 16 << 10

// httpClient returns the one that serves the attempt's latest URL.
func (a *attempt) httpClient() *http.Client {
	if a.foreign {
		return a.session.Call.Client.OtherOrigins
	}
	return a.session.Call.Client.HTTP
}

func (a *attempt) transport() http.RoundTripper { return transportOf(a.httpClient()) }

// attachBody leaves GetBody nil, so that net/http cannot send the body again.
func (a *attempt) attachBody(out *outgoing, body []byte) {
	req := a.req
	switch {
	case a.asGet:
	case req.Stream != nil && req.Stream.Len() != 0:
		a.upload = req.Stream.NewReader()
		out.Body, out.ContentLength = a.watched(a.upload, req.Stream.Len()), req.Stream.Len()
	case len(body) > 0:
		// net/http knows this pair of types, and sends it in one write with the headers.
		out.body.Reset(body)
		out.Body, out.ContentLength = io.NopCloser(&out.body), int64(len(body))
		if len(body) > smallBody || a.session.meter != nil {
			out.Body = a.watched(out.Body, out.ContentLength)
		}
	}
}

// roundTrip sends one request. It calls the transport itself, since
// http.Client would put the URL, and a bad Location, into its errors.
func (a *attempt) roundTrip(out *outgoing, body []byte) (*http.Response, error) {
	a.attachBody(out, body)
	a.line.start(&out.Request)
	a.line.watchdog.enter(sending, a.permission.Repeats)
	var resp *http.Response
	var err error
	if a.upload == nil {
		resp, err = a.transport().RoundTrip(&out.Request)
	} else {
		resp, err = roundTripUntilDone(a.line.ctx, a.transport(), &out.Request)
	}
	a.line.watchdog.enter(receiving, false)
	if err != nil {
		return nil, err
	}
	if resp == nil {
		return nil, errors.New("the transport returned neither a response nor an error")
	}
	if resp.Body == nil {
		resp.Body = http.NoBody
	}
	if resp.Header == nil {
		resp.Header = http.Header{}
	}
	if resp.Header["Set-Cookie"] != nil {
		cookies := resp.Cookies()
		a.conceal(secrets.NewSessions(cookies))
		if jar := a.httpClient().Jar; jar != nil && len(cookies) > 0 {
			jar.SetCookies(a.url, cookies)
		}
	}
	a.status, a.body = resp.StatusCode, Body{attempt: a, source: resp.Body, Header: resp.Header, length: resp.ContentLength}
	// An event stream may have nothing to say for hours, but a range of a stored one has.
	a.body.quiet = response.IsSuccess(a.status) && a.status != http.StatusPartialContent &&
		strings.HasPrefix(wire.MediaType(wire.Header(resp.Header, "Content-Type")), "text/event-stream")
	return resp, nil
}

// roundTripUntilDone returns when ctx ends, which net/http does not while it
// is blocked in reading the request's body.
func roundTripUntilDone(ctx context.Context, transport http.RoundTripper, out *http.Request) (*http.Response, error) {
	type result struct {
		resp *http.Response
		err  error
	}
	done := make(chan result)
	go func() {
		resp, err := transport.RoundTrip(out)
		select {
		case done <- result{resp, err}:
		case <-ctx.Done():
			if resp != nil && resp.Body != nil {
				resp.Body.Close()
			}
		}
	}()
	select {
	case r := <-done:
		return r.resp, r.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
