package runtime

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const maxRedirects = 10

var (
	errInsecureLink     = errors.New("the server pointed from https to http, or to no HTTP URL")
	errSwitched         = errors.New("the server switched to another protocol")
	errTooManyRedirects = fmt.Errorf("more than %d redirects", maxRedirects)
)

// follow sends the request, and again to wherever it may be redirected. It
// returns the first response that is not followed.
func (a *attempt) follow() (*http.Response, *Error) {
	target, err := a.req.url()
	if err != nil {
		return nil, invalid("the base URL and the path make no valid URL")
	}
	out := a.newRequest(target)
	var via []*http.Request
	for {
		resp, err := a.roundTrip(out)
		if err != nil {
			return nil, a.noResponse(err)
		}
		target, err := a.redirectTarget(resp)
		if err == nil && target != nil && len(via) == maxRedirects {
			err = errTooManyRedirects
		}
		if resp.StatusCode == http.StatusSwitchingProtocols {
			err = errSwitched // its body is the bare connection, which no context ends
		}
		if err != nil {
			return nil, a.body.failure(KindProtocol, err)
		}
		if target == nil {
			return resp, nil
		}
		from, wasForeign := a.url, a.foreign
		// The answer to a QUERY is there to be fetched, not asked for again.
		a.asGet = a.asGet || resp.StatusCode == http.StatusSeeOther && a.req.op.Method != http.MethodHead
		via, out = append(via, out), a.newRequest(target)
		out.Response = resp
		if check := a.session.call.client.http.CheckRedirect; check != nil {
			if err := check(out, via); errors.Is(err, http.ErrUseLastResponse) {
				a.url, a.foreign = from, wasForeign
				return resp, nil
			} else if err != nil {
				return nil, a.body.failure(KindAPI, textsOf(a.secrets).scrub(err))
			}
		}
		if failure := a.leave(resp); failure != nil {
			return nil, failure
		}
	}
}

// redirectTarget returns the URL to go on to, or nil where resp is the answer.
func (a *attempt) redirectTarget(resp *http.Response) (*url.URL, error) {
	op := a.req.op
	switch resp.StatusCode {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther:
		if !isRead(op.Method) {
			return nil, nil
		}
	default:
		return nil, nil
	}
	location := resp.Header.Get("Location")
	if location == "" {
		return nil, nil
	}
	target, err := a.url.Parse(location)
	switch {
	case err != nil:
		return nil, errors.New("the redirect's Location is no URL")
	case !isRead(op.Method) && originOf(target) != originOf(a.url):
		return nil, nil
	case !isHTTP(target), a.url.Scheme == "https" && target.Scheme != "https":
		return nil, errInsecureLink
	}
	target.User, target.Fragment = nil, ""
	if key := op.Key; key != nil && key.At.In == InQuery && !target.Query().Has(key.At.Name) {
		target.RawQuery = joinQuery(target.RawQuery, wire.Escape(key.At.Name)+"="+wire.Escape(key.sent(a.req.key)))
	}
	return target, nil
}

// leave is done with a redirect, and readies the body to go again.
func (a *attempt) leave(resp *http.Response) *Error {
	a.redirects = append(a.redirects, resp.Header)
	a.body.glance(resp)
	resp.Body.Close()
	if expired := a.keyExpired(); expired != nil {
		return expired
	}
	if a.upload == nil {
		return nil
	}
	if a.upload.Close(); a.asGet {
		return nil
	}
	err := a.req.stream.Rewind(a.ctx)
	if a.ctx.Err() != nil {
		return a.noResponse(a.ctx.Err())
	}
	if err != nil {
		return a.body.failure(KindAPI, fmt.Errorf("not followed: %w", err))
	}
	return nil
}
