package send

import (
	"errors"
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// This file makes an attempt wait for its turn, once the server has asked for less.

var errHeldBack = errors.New("the server has asked for a longer wait than the call allows")

// enter gathers the attempt's credentials and takes a place among the requests in flight.
func (a *attempt) enter() (failure *runtime.Error) {
	ctx, s := a.caller, a.session
	for wait := a.held(); ; {
		if wait > 0 && ctx.Err() == nil && !verdict.AllowsWait(ctx, s.Config.Retry, wait) {
			return fault.Because(&runtime.Error{Kind: runtime.KindTransport, Outcome: runtime.NotSent, RetryAfter: wait}, errHeldBack)
		}
		if wait > 0 {
			verdict.Sleep(ctx, verdict.WithJitter(ctx, s.Config.Retry, wait, wait))
		}
		if guard := &a.req.Guard; guard.Pinned {
			a.Secrets = guard.Kept
		} else if a.renewed != nil {
			a.Secrets = a.renewed
		} else if a.Secrets, failure = s.SecretsFor(ctx, a.step, a.req); failure != nil {
			// Before the gate, since a credential func may itself use the client.
			return failure
		}
		if ctx.Err() != nil || s.Call.Client.gate.Enter(ctx, &a.place) != nil {
			return fault.CancelledUnsent(ctx)
		}
		if wait = a.held(); wait <= 0 {
			return nil
		}
		a.place.Leave(throttle.Neutral)
	}
}

// held returns how long the waits that the server has asked for still last.
func (a *attempt) held() time.Duration {
	wait := max(a.session.Call.Client.holds.Left(a.req.Op.ID), a.session.holds.Left(""))
	if until := a.req.Guard.NotBefore; !until.IsZero() {
		wait = max(wait, time.Until(until))
	}
	return wait
}

// holdBack makes the other requests of the operation, and of the transfer, wait
// as long as this one is asked to.
func (a *attempt) holdBack(failure *runtime.Error) {
	s := a.session
	// The wait for a request that is still running concerns its own key alone.
	if failure == nil || failure.RetryAfter <= 0 || failure.RetryAfter > verdict.LimitOf(s.Config.Retry.MaxWait) || detail.Of(failure).InFlight {
		return
	}
	until := verdict.AfterWait(failure.RetryAfter)
	s.Call.Client.holds.Extend(a.req.Op.ID, until)
	s.holds.Extend("", until)
}

func (a *attempt) load() throttle.Result {
	switch {
	case a.status == http.StatusTooManyRequests, a.verdict.Throttled:
		return throttle.Throttled
	case response.IsSuccess(a.status):
		return throttle.Succeeded
	}
	return throttle.Neutral
}
