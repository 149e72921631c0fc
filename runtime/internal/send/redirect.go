package send

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const maxRedirects = 10

var (
	errSwitched         = errors.New("the server switched to another protocol")
	errTooManyRedirects = fmt.Errorf("more than %d redirects", maxRedirects)
)

// follow sends the request, and again to wherever it may be redirected. It
// returns the first response that is not followed.
func (a *attempt) follow() (*http.Response, *runtime.Error) {
	var failure *runtime.Error
	if a.firstURL, failure = a.req.URL(); failure != nil {
		a.ending.Reach = verdict.Unconnected
		return nil, failure
	}
	out := a.newRequest(&a.firstURL)
	var via []*http.Request
	for {
		body, failure := a.sign(&out.Request)
		// A redirect or a signer can take long.
		if failure = cmp.Or(failure, keys.Expired(a.req.Op, a.KeySince)); failure != nil {
			a.line.refuse(failure)
			return nil, failure
		}
		resp, err := a.roundTrip(out, body)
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
			return nil, a.body.Failure(runtime.KindProtocol, err)
		}
		if target == nil {
			return resp, nil
		}
		from, wasForeign := a.url, a.foreign
		// The answer to a QUERY is there to be fetched, not asked for again.
		a.asGet = a.asGet || resp.StatusCode == http.StatusSeeOther && a.req.Op.Method != http.MethodHead
		via, out = append(via, &out.Request), a.newRequest(target)
		out.Response = resp
		if check := a.session.Call.Client.HTTP.CheckRedirect; check != nil {
			if err := check(&out.Request, via); errors.Is(err, http.ErrUseLastResponse) {
				a.url, a.foreign = from, wasForeign
				return resp, nil
			} else if err != nil {
				return nil, a.body.Failure(runtime.KindAPI, secrets.TextsOf(a.allSecrets()).Scrub(err))
			}
		}
		if failure := a.leave(resp); failure != nil {
			return nil, failure
		}
	}
}

// redirectTarget returns the URL to go on to, or nil where resp is the answer.
func (a *attempt) redirectTarget(resp *http.Response) (*url.URL, error) {
	op := a.req.Op
	switch resp.StatusCode {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther:
		if !wire.IsRead(op.Method) {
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
	case !wire.IsRead(op.Method) && servers.OriginOf(target) != servers.OriginOf(a.url):
		return nil, nil
	case !servers.IsHTTP(target), a.url.Scheme == "https" && target.Scheme != "https":
		return nil, servers.ErrInsecureLink
	}
	target.User, target.Fragment, target.RawQuery = nil, "", wire.EscapeSpaces(target.RawQuery)
	if key := op.Key; key != nil && key.At.In == descriptor.InQuery && !target.Query().Has(key.At.Name) {
		target.RawQuery = wire.JoinQuery(target.RawQuery, wire.Escape(key.At.Name)+"="+wire.Escape(keys.AsSent(key, a.req.Key)))
	}
	return target, nil
}

// leave is done with a redirect, and readies the body to go again.
func (a *attempt) leave(resp *http.Response) *runtime.Error {
	a.redirects = append(a.redirects, resp.Header)
	a.body.glance(resp)
	resp.Body.Close()
	if a.upload == nil {
		return nil
	}
	if a.upload.Close(); a.asGet {
		return nil
	}
	err := a.req.Stream.Rewind(a.line.ctx)
	if a.line.ctx.Err() != nil {
		return a.noResponse(a.line.ctx.Err())
	}
	if err != nil {
		return a.body.Failure(runtime.KindAPI, fmt.Errorf("not followed: %w", err))
	}
	return nil
}
