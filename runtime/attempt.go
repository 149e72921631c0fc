package runtime

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
)

// attempt is one try at a request, redirects included.
type attempt struct {
	session *Session
	step    *Step
	req     *request
	policy  policy
	number  int
	caller  context.Context
	// afterUnclear says that an earlier send may have had an effect.
	afterUnclear bool
	// keySince is the first send of the key, where its lifetime limits this attempt.
	keySince time.Time

	ctx      context.Context
	cancel   context.CancelCauseFunc
	timeout  *time.Timer // of the http.Client, or nil
	release  func() bool // lets go of the caller's context, or nil
	place    throttle.Place
	watchdog watchdog
	trace    wireTrace
	secrets  []secret
	observed http.Header    // what the observer added, or nil
	upload   *replay.Reader // the streamed body under way, or nil

	url     *url.URL // of the latest request, without credentials
	foreign bool     // a request has left the server's origin
	asGet   bool     // a 303 has made it a GET
	status  int
	body    responseBody

	redirects []http.Header // of those that were followed

	started     bool // it counts as an attempt
	passing     bool // its failure may not happen again
	unprocessed bool // HTTP/2 has shown that the server did nothing with it
	conclusive  bool // its refusal came after the key was looked up
}

// run makes the attempt. A failure has the outcome of this attempt alone.
func (a *attempt) run() (answer Answer, failure *Error) {
	client, ctx := a.session.call.client, a.caller
	if failure = a.enter(); failure != nil {
		return answer, failure
	}
	defer func() {
		// Before the place is free, so that whoever takes it is held back too.
		a.holdBack(failure)
		a.place.Leave(a.load())
	}()
	if failure = a.req.guard.admit(ctx, a); failure != nil {
		return answer, failure
	}

	a.started = true
	if client.observer != nil {
		var end func(int, *Error)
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
	if obstacle := a.trace.close(); obstacle != nil {
		a.started, a.passing, a.unprocessed = a.status != 0, false, false
		return answer, obstacle
	}
	if failure != nil {
		return answer, failure
	}
	return a.receive(resp)
}

var errClientTimeout = fmt.Errorf("the http.Client's Timeout passed: %w", context.DeadlineExceeded)

func (a *attempt) begin(ctx context.Context) {
	if a.isBodiless() && !a.policy.leftToHTTP {
		ctx, a.cancel, a.release = a.trace.cancelBetweenHooks(ctx)
	} else {
		ctx, a.cancel = context.WithCancelCause(ctx)
	}
	a.watchdog.limit, a.watchdog.cancel = a.session.config.retry.Stall, a.cancel
	a.ctx = a.trace.attach(ctx, a)
	if limit := a.session.call.client.http.Timeout; limit > 0 {
		a.timeout = time.AfterFunc(limit, func() { a.cancel(errClientTimeout) })
	}
}

// end releases what the attempt holds. It may be called more than once.
func (a *attempt) end() {
	a.watchdog.stop()
	if a.timeout != nil {
		a.timeout.Stop()
	}
	a.cancel(errBodyClosed)
	if a.release != nil {
		a.release()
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
		return contextError(a.caller)
	case a.ctx.Err() != nil:
		return context.Cause(a.ctx)
	}
	return textsOf(a.secrets).scrub(err)
}

// noResponse accounts for a request that got no response.
func (a *attempt) noResponse(err error) *Error {
	if a.upload != nil {
		// The transport may still be running, and must not get the body once it counts as unsent.
		a.upload.Close()
	}
	outcome := Unknown
	unprocessed := a.trace.provesUnprocessed(err)
	if unprocessed || a.status == 0 && a.neverConnected(err) {
		outcome = NotSent
	}
	if a.upload != nil && a.upload.Err() != nil && a.caller.Err() == nil {
		kind := KindStorage
		if errors.Is(a.upload.Err(), replay.ErrChanged) {
			kind = KindIntegrity
		}
		failure := asError(a.upload.Err(), kind)
		failure.Outcome = outcome
		return failure
	}
	a.passing = a.caller.Err() == nil && !isTLSRefusal(err)
	a.unprocessed = unprocessed && a.passing
	return NewError(KindTransport, outcome, a.cause(err))
}

func (a *attempt) isBodiless() bool {
	return len(a.req.body) == 0 && (a.req.stream == nil || a.req.stream.Len() == 0)
}

// neverConnected needs evidence: a caller's RoundTripper may report nothing to
// httptrace and still have sent the request.
func (a *attempt) neverConnected(err error) bool {
	if a.trace.connected.Load() {
		return false
	}
	_, standard := a.transport().(*http.Transport)
	failed, ok := errors.AsType[*net.OpError](err)
	return standard || a.trace.dialing.Load() || ok && failed.Op == "dial"
}

// isTLSRefusal reports whether one side does not accept the other's
// certificate, or the server does not speak TLS.
func isTLSRefusal(err error) bool {
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" {
		// crypto/tls exports no type for the alerts that it receives.
		return matches(`certificate|access denied|handshake failure|protocol version`, alert.Err.Error())
	}
	return isA[*tls.CertificateVerificationError](err) || isA[tls.RecordHeaderError](err) ||
		isA[x509.UnknownAuthorityError](err) || isA[x509.HostnameError](err) || isA[x509.CertificateInvalidError](err)
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
