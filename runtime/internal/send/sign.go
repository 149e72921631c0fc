package send

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/pile"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// This file runs the caller's signer and verifier.

// sign lets the signer change a request, and returns the body to send.
func (a *attempt) sign(out *http.Request) ([]byte, *runtime.Error) {
	body, streamed := a.req.Body, a.req.Stream != nil
	if a.asGet {
		body, streamed = nil, false
	}
	sign := a.session.Call.Client.sign
	if sign == nil || a.foreign {
		return body, nil
	}
	message := &runtime.Message{Method: out.Method, URL: new(*out.URL), Header: out.Header.Clone()}
	if !streamed {
		message.Body = append([]byte{}, body...)
	}
	// Its own requests are no part of the attempt, so it does not get that context.
	if err := sign(a.caller, message); err != nil {
		return nil, fault.New(runtime.KindTransport, runtime.NotSent, fmt.Errorf("signing: %w", secrets.TextsOf(a.allSecrets()).Scrub(err)))
	}
	signed := http.Header{}
	for name, values := range message.Header {
		if !wire.ValidHeaderName(name) || !wire.ValidHeaderValue(strings.Join(values, "")) {
			return nil, fault.Invalid("the signer set a header that cannot be sent")
		}
		signed[http.CanonicalHeaderKey(name)] = append(signed[http.CanonicalHeaderKey(name)], values...)
	}
	changed := func(name string) bool { return !slices.Equal(signed.Values(name), out.Header.Values(name)) }
	switch key := a.req.Op.Key; {
	case message.Method != out.Method, message.URL == nil || message.URL.String() != out.URL.String():
		return nil, fault.Invalid("the signer changed the method or the URL")
	case slices.ContainsFunc(fixedHeaders, changed), key != nil && key.At.In == descriptor.InHeader && changed(key.At.Name):
		return nil, fault.Invalid("the signer changed the idempotency key or the precondition")
	case streamed && message.Body != nil:
		return nil, fault.Invalid("the signer cannot replace a body that is streamed")
	case a.changesKeyIn(body, message.Body):
		return nil, fault.Invalid("the signer changed the idempotency key in the body")
	}
	a.Secrets = slices.Clip(a.Secrets)
	for name, values := range signed {
		for _, value := range values {
			if changed(name) {
				added := secretHeader(name, value)
				added.Added = true
				a.Secrets = append(a.Secrets, added)
			}
		}
	}
	out.Header = signed
	return message.Body, nil
}

var fixedHeaders = []string{"If-Match", "If-None-Match", "If-Unmodified-Since", request.FirstSentHeader}

// changesKeyIn reports whether a body has another key in the place of the
// request's. One that has none there is taken to wrap it.
func (a *attempt) changesKeyIn(before, after []byte) bool {
	key := a.req.Op.Key
	if key == nil || key.At.In != descriptor.InBody || bytes.Equal(before, after) {
		return false
	}
	now, found := wire.Text(wire.Find(after, key.At.Name))
	return found && now != a.req.Key
}

// verify has the verifier pass a response, and puts back what it made of the body.
func (a *attempt) verify(resp *http.Response) *runtime.Error {
	reply := response.ReplyFor(a.req.Op, resp.StatusCode, resp.Header.Get("Content-Type"))
	streamed := reply != nil && (a.step.Consume != nil || a.step.Result != nil && !a.step.KeepBody && reply.As == descriptor.AsStream)
	message := &runtime.Message{Method: a.req.Op.Method, URL: new(*a.url), Status: resp.StatusCode, Header: resp.Header}
	if !streamed {
		var body pile.Pile
		read := a.readWhole
		if reply == nil {
			read = func(body *pile.Pile, resp *http.Response) *runtime.Error { return a.readBody(body, resp, maxErrorBody) }
		}
		if failure := read(&body, resp); failure != nil {
			return failure
		}
		if message.Body = body.Bytes(); message.Body == nil {
			message.Body = []byte{}
		}
	}
	if err := a.session.Call.Client.verify(a.caller, message); err != nil {
		return a.body.Failure(runtime.KindIntegrity, fmt.Errorf("verifying: %w", secrets.TextsOf(a.allSecrets()).Scrub(err)))
	}
	if message.Header != nil {
		resp.Header, a.body.Header = message.Header, message.Header
	}
	if !streamed {
		a.body.source.Close()
		resp.Body = io.NopCloser(bytes.NewReader(message.Body))
		a.body.source, resp.ContentLength = resp.Body, int64(len(message.Body))
		resp.Header.Del("Content-Encoding")
	}
	return nil
}
