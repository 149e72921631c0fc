package send

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// attempt is one try at a request, redirects included.
type attempt struct {
	session    *Session
	step       *Step
	req        *request.Request
	permission verdict.Permission
	keys.Try
	caller context.Context
	// renewed are the credentials in place of those that got a 401, and spent says
	// that the request has had its one such repeat.
	renewed []secrets.Secret
	spent   bool
	// others are what an answer may echo beside Secrets: cookies, and the
	// credentials of the requests before.
	others []secrets.Secret

	line     *line       // nil until it has started
	timeout  *time.Timer // of the http.Client, or nil
	place    throttle.Place
	observed http.Header    // what the observer added, or nil
	upload   *replay.Reader // the streamed body under way, or nil

	firstURL url.URL
	url      *url.URL // of the latest request, without credentials
	foreign  bool     // a request has left the server's origin
	asGet    bool     // a 303 has made it a GET
	status   int
	body     Body

	redirects []http.Header // of those that were followed

	started bool        // it counts as an attempt
	ending  verdict.End // what it has found out, for the verdict
	verdict verdict.Verdict
}

// run makes the attempt. A failure has the outcome of this attempt alone.
func (a *attempt) run() (answer response.Response, failure *runtime.Error) {
	client, ctx := a.session.Call.Client, a.caller
	if failure = a.enter(); failure != nil {
		return answer, failure
	}
	defer func() {
		// Before the place is free, so that whoever takes it is held back too.
		a.holdBack(failure)
		a.place.Leave(a.load())
	}()
	if failure = a.req.Guard.Admit(ctx, &a.Try); failure != nil {
		return answer, failure
	}

	a.started = true
	if client.observer != nil {
		var end func(int, *runtime.Error)
		a.observed = http.Header{}
		if ctx, end = client.observer.BeginAttempt(ctx, a.info()); end != nil {
			defer func() { end(a.status, failure) }()
		}
	}
	a.begin(ctx)
	defer func() {
		if !a.body.detached || failure != nil {
			a.end()
		}
	}()
	resp, failure := a.follow()
	if obstacle := a.line.close(); obstacle != nil {
		a.started = a.status != 0
		return answer, obstacle
	}
	a.conceal(a.line.cookies)
	if failure == nil {
		a.Secrets = append(slices.Clip(a.Secrets), a.line.addedSecrets()...)
		answer, failure = a.receive(resp)
	}
	if failure != nil {
		a.judge(failure)
	}
	return answer, failure
}

// judge gives a failure its outcome, and the attempt its verdict.
func (a *attempt) judge(failure *runtime.Error) {
	end, s, req := &a.ending, a.session, a.req
	end.Failure, end.Lasting = failure, end.Lasting || a.caller.Err() != nil
	end.Permission, end.Retry, end.Number, end.Busy = a.permission, s.Config.Retry, a.Number, a.step.Busy
	if req.Key != "" {
		end.Key, end.CallersKey = req.Op.Key, req.CallersKey
		end.AfterUnclear = s.Config.Key.Resumed || req.Guard.Unclear && (a.Number > 1 || req.Guard.Named != nil)
	}
	// A key that belongs to a credential cannot go with the next one (K8).
	end.MayRenew = a.hasRenewable() && !a.spent && (!req.Guard.Unclear || !req.Guard.BindsCredential())
	if a.verdict = verdict.Of(end); a.hasRenewable() && !a.verdict.Renew {
		a.leaveStale()
	}
	failure.Outcome, detail.Of(failure).InFlight = a.verdict.Outcome, a.verdict.InFlight
}

var errClientTimeout = fmt.Errorf("the http.Client's Timeout passed: %w", context.DeadlineExceeded)

func (a *attempt) begin(ctx context.Context) {
	l := newLine(ctx, a)
	a.line = l
	if limit := a.session.Call.Client.HTTP.Timeout; limit > 0 {
		a.timeout = time.AfterFunc(limit, func() { l.cancel(errClientTimeout) })
	}
}

// end releases what the attempt holds. It may be called more than once.
func (a *attempt) end() {
	a.line.watchdog.stop()
	if a.timeout != nil {
		a.timeout.Stop()
	}
	a.line.cancel(errBodyClosed)
	if a.line.release != nil {
		a.line.release()
	}
	if a.body.source != nil {
		a.body.source.Close()
	}
	if a.upload != nil {
		a.upload.Close()
	}
}

// cause says why the network failed: by the caller's wish, by ours, or by itself.
func (a *attempt) cause(err error) error {
	switch {
	case a.caller.Err() != nil:
		return fault.ContextError(a.caller)
	case a.line.ctx.Err() != nil:
		return context.Cause(a.line.ctx)
	}
	return secrets.TextsOf(a.allSecrets()).Scrub(err)
}

// noResponse accounts for a request that got no response.
func (a *attempt) noResponse(err error) *runtime.Error {
	if a.upload != nil {
		// The transport may still be running, and must not get the body once it counts as unsent.
		a.upload.Close()
	}
	switch {
	case a.status != 0: // the server has had the request that it redirected
	case a.line.provesUnprocessed(err):
		a.ending.Reach = verdict.Unprocessed
	case a.neverConnected(err):
		a.ending.Reach = verdict.Unconnected
	}
	if a.upload != nil && a.upload.Err() != nil && a.caller.Err() == nil {
		kind := runtime.KindStorage
		if errors.Is(a.upload.Err(), replay.ErrChanged) {
			kind = runtime.KindIntegrity
		}
		a.ending.Lasting = true
		return fault.From(a.upload.Err(), kind)
	}
	a.ending.Lasting = isTLSRefusal(err)
	return fault.New(runtime.KindTransport, runtime.Unknown, a.cause(err))
}

// allSecrets returns all that an answer may echo.
func (a *attempt) allSecrets() []secrets.Secret { return append(slices.Clip(a.Secrets), a.others...) }

// conceal adds to what no error or journal may hold.
func (a *attempt) conceal(more []secrets.Secret) {
	for _, secret := range more {
		if !slices.Contains(a.others, secret) {
			a.others = append(slices.Clip(a.others), secret)
		}
	}
}

func (a *attempt) isBodiless() bool {
	return len(a.req.Body) == 0 && (a.req.Stream == nil || a.req.Stream.Len() == 0)
}

// neverConnected needs evidence: a caller's RoundTripper may report nothing to
// httptrace and still have sent the request.
func (a *attempt) neverConnected(err error) bool {
	if a.line.connected.Load() {
		return false
	}
	_, standard := a.transport().(*http.Transport)
	failed, ok := errors.AsType[*net.OpError](err)
	return standard || a.line.dialing.Load() || ok && failed.Op == "dial"
}

// isTLSRefusal reports whether one side does not accept the other's
// certificate, or the server does not speak TLS.
func isTLSRefusal(err error) bool {
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" {
		// crypto/tls exports no type for the alerts that it receives.
		return memo.Matches(`certificate|access denied|handshake failure|protocol version`, alert.Err.Error())
	}
	return isA[*tls.CertificateVerificationError](err) || isA[tls.RecordHeaderError](err) ||
		isA[x509.UnknownAuthorityError](err) || isA[x509.HostnameError](err) || isA[x509.CertificateInvalidError](err)
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// tell lets the guard of the key know how the attempt ended.
func (a *attempt) tell(outcome runtime.Outcome) {
	a.req.Guard.Note(&a.Try, keys.Tried{Outcome: outcome, Conclusive: a.verdict.Conclusive, Seen: a.line.connected.Load(), Added: a.line.added})
}
