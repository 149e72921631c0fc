package runtime

import (
	"errors"
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
)

// This file makes an attempt wait for its turn, once the server has asked for less.

var errHeldBack = errors.New("the server has asked for a longer wait than the call allows")

// enter gathers the attempt's credentials and takes a place among the requests in flight.
func (a *attempt) enter() (failure *Error) {
	ctx, s := a.caller, a.session
	for wait := a.held(); ; {
		if wait > 0 && ctx.Err() == nil && !s.config.retry.allowsWait(ctx, wait) {
			return &Error{Kind: KindTransport, Outcome: NotSent, RetryAfter: wait, cause: errHeldBack}
		}
		if wait > 0 {
			sleep(ctx, wait)
		}
		if guard := &a.req.guard; guard.pinned {
			a.secrets = guard.kept
		} else if a.secrets, failure = s.secretsFor(ctx, a.step, a.req); failure != nil {
			// Before the gate, since a credential func may itself use the client.
			return failure
		}
		if ctx.Err() != nil || s.call.client.gate.Enter(ctx, &a.place) != nil {
			return NewError(KindTransport, NotSent, contextError(ctx))
		}
		if wait = a.held(); wait <= 0 {
			return nil
		}
		a.place.Leave(throttle.Neutral)
	}
}

// held returns how long the waits that the server has asked for still last.
func (a *attempt) held() time.Duration {
	wait := max(a.session.call.client.holds.Left(a.req.op.ID), a.session.holds.Left(""))
	if until := a.req.guard.notBefore; !until.IsZero() {
		wait = max(wait, time.Until(until))
	}
	return wait
}

// holdBack makes the other requests of the operation, and of the transfer, wait
// as long as this one is asked to.
func (a *attempt) holdBack(failure *Error) {
	s := a.session
	// The wait for a request that is still running concerns its own key alone.
	if failure == nil || failure.RetryAfter <= 0 || failure.RetryAfter > limitOf(s.config.retry.MaxWait) || failure.inFlight {
		return
	}
	until := afterWait(failure.RetryAfter)
	s.call.client.holds.Extend(a.req.op.ID, until)
	s.holds.Extend("", until)
}

func (a *attempt) load() throttle.Result {
	switch {
	case a.status == http.StatusTooManyRequests:
		return throttle.Throttled
	case isSuccess(a.status):
		return throttle.Succeeded
	}
	return throttle.Neutral
}
