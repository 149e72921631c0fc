package send

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// A body up to this size fits the socket's buffer, so sending it cannot stall.
const smallBody = 16 << 10

// Only these headers follow a request to another origin: any other could be a secret.
var harmlessHeaders = []string{
	"Accept", "Accept-Encoding", "Accept-Language", "Content-Type", "User-Agent",
	"Range", "If-Range", "If-None-Match", "If-Modified-Since", "If-Unmodified-Since",
}

// httpClient returns the one that serves the attempt's latest URL.
func (a *attempt) httpClient() *http.Client {
	if a.foreign {
		return a.session.Call.Client.OtherOrigins
	}
	return a.session.Call.Client.HTTP
}

func (a *attempt) transport() http.RoundTripper { return transportOf(a.httpClient()) }

// newRequest builds the request for one URL of the attempt, without its body.
func (a *attempt) newRequest(target *url.URL) *http.Request {
	req, home := a.req, a.req.Server.Origin
	here := home
	if base := req.Server.Parsed; target.Host != base.Host || target.Scheme != base.Scheme {
		here = servers.OriginOf(target)
	}
	a.url, a.foreign = target, a.foreign || here != home || a.step.Signed

	sent := *target
	out := (&http.Request{
		Method: req.Op.Method, URL: &sent, Host: sent.Host,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: make(http.Header, len(req.Header)+len(a.Secrets)),
	}).WithContext(a.ctx)
	for name, values := range a.observed {
		if !a.foreign {
			out.Header[name] = values
		}
	}
	// A link is the server's own word on where the request belongs.
	whole := !a.foreign || a.status == 0 && !wire.IsRead(req.Op.Method)
	values := make([]string, len(req.Header))
	for i, field := range req.Header {
		if whole && (!a.foreign || field.Name != "Cookie") || slices.Contains(harmlessHeaders, field.Name) {
			values[i] = field.Value
			out.Header[field.Name] = values[i : i+1 : i+1]
		}
	}
	if a.asGet {
		out.Method = http.MethodGet
		out.Header.Del("Content-Type")
	}
	if a.session.Call.Client.verify != nil && out.Header["Accept-Encoding"] == nil {
		out.Header.Set("Accept-Encoding", "identity") // a digest may be of the bytes as they travel
	}
	a.setExtraHeaders(out.Header)
	if req.IfMatch != "" {
		out.Header["If-Match"] = []string{req.IfMatch}
	}
	if adjust := a.step.Adjust; adjust != nil {
		adjust(out.Header, target, a.foreign)
	}
	if a.foreign {
		// A redirect often carries the query along, with our credential in it.
		sent.RawQuery = wire.WithoutPairs(sent.RawQuery, func(_, value string) bool {
			return slices.ContainsFunc(a.Secrets, func(s secrets.Secret) bool { return slices.Contains(s.QueryValues(), value) })
		})
	} else {
		for _, s := range a.Secrets {
			s.ApplyTo(out)
		}
	}
	// A jar does not tell one port or scheme of a host from another.
	if jar := a.httpClient().Jar; jar != nil && !a.step.Signed && (here == home || here.Host != home.Host) {
		for _, cookie := range jar.Cookies(target) {
			out.AddCookie(cookie)
		}
	}
	return out
}

// attachBody leaves GetBody nil, so that net/http cannot send the body again.
func (a *attempt) attachBody(out *http.Request, body []byte) {
	req := a.req
	switch {
	case a.asGet:
	case req.Stream != nil && req.Stream.Len() != 0:
		a.upload = req.Stream.NewReader()
		out.Body, out.ContentLength = &requestBody{ReadCloser: a.upload, attempt: a, length: req.Stream.Len()}, req.Stream.Len()
	case len(body) > 0:
		// net/http knows this pair of types, and sends it in one write with the headers.
		out.Body, out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		if len(body) > smallBody || a.session.meter != nil {
			out.Body = &requestBody{ReadCloser: out.Body, attempt: a, length: out.ContentLength}
		}
	}
}

// roundTrip sends one request. It calls the transport itself, since
// http.Client would put the URL, and a bad Location, into its errors.
func (a *attempt) roundTrip(out *http.Request, body []byte) (*http.Response, error) {
	a.attachBody(out, body)
	a.trace.start(out)
	a.watchdog.enter(sending, a.permission.Repeats)
	var resp *http.Response
	var err error
	if a.upload == nil {
		resp, err = a.transport().RoundTrip(out)
	} else {
		resp, err = roundTripUntilDone(a.ctx, a.transport(), out)
	}
	a.watchdog.enter(receiving, false)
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
	if jar := a.httpClient().Jar; jar != nil {
		if cookies := resp.Cookies(); len(cookies) > 0 {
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
