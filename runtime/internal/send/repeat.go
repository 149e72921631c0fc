package send

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// Send attempts a prepared request until it succeeds or may not be repeated.
// Every request of every call goes through here.
func (s *Session) Send(ctx context.Context, step *Step, req *request.Request) (response.Response, *runtime.Error) {
	retry := s.Config.Retry
	permission := verdict.PermissionFor(retry, req.Op, req.Key != "", step.Repeat)
	outcome, attempts := req.Before, 0
	var last *runtime.Error
	var renewed []secrets.Secret
	earlier, spent := step.Earlier, false
	for {
		a := take(&s.spare.attempt)
		a.session, a.step, a.req, a.permission, a.Number, a.caller = s, step, req, permission, attempts+1, ctx
		a.renewed, a.spent, a.others, renewed = renewed, spent, earlier, nil
		answer, failure := a.run()
		if failure == nil {
			if s.Call.transfer {
				a.tell(runtime.Applied) // the key is given out if a later step fails
			}
			return answer, nil
		}
		own := failure.Outcome
		if a.started {
			attempts++
			a.tell(own)
		} else if last != nil {
			failure = fault.Interrupted(last, failure)
		}
		if outcome = verdict.Then(outcome, own); req.Guard.Concluded && outcome == runtime.Unknown {
			outcome = runtime.Rejected
		}
		failure.Operation, failure.Outcome, failure.Key, failure.Attempts = req.Op.ID, outcome, req.Key, attempts
		// The only credential that the key may go with is no longer taken.
		detail.Of(failure).Unsettled = detail.Of(failure).Unsettled || a.status == http.StatusUnauthorized && req.Guard.Pinned
		if !a.verdict.Repeat {
			return answer, failure // the journal keeps a receipt that did not decode
		}
		if a.verdict.Renew {
			var final *runtime.Error
			if renewed, final = a.renew(failure); final != nil {
				return response.Response{}, final
			}
			spent = true
		}
		wait := verdict.WithJitter(ctx, retry, a.verdict.Wait, min(failure.RetryAfter, a.verdict.Wait))
		if obstacle := req.Guard.Obstacle(wait); obstacle != nil {
			return response.Response{}, fault.Interrupted(failure, obstacle)
		}
		if !verdict.AllowsWait(ctx, retry, wait) {
			failure.RetryAfter = cmp.Or(failure.RetryAfter, wait)
			return response.Response{}, failure
		}
		if req.Stream != nil {
			// A context that ends here is reported after the wait, which it cuts short.
			if err := req.Stream.Rewind(ctx); err != nil && ctx.Err() == nil {
				return response.Response{}, fault.Because(failure, fmt.Errorf("not repeated: %w", err))
			}
		}
		if !s.SpendRepeat() {
			return response.Response{}, fault.Because(failure, errBudgetSpent)
		}
		done, err := s.beforeRepeat(ctx, step, failure, wait)
		if done || err != nil {
			return response.Response{Meta: runtime.Meta{Key: req.Key, Attempts: attempts}}, err
		}
		a.conceal(a.Secrets)
		last, earlier = failure, a.others
	}
}

var errBudgetSpent = errors.New("the call's retry budget is spent")

// beforeRepeat waits, and makes sure that the request should go again.
func (s *Session) beforeRepeat(ctx context.Context, step *Step, last *runtime.Error, wait time.Duration) (done bool, failure *runtime.Error) {
	s.LogRepeat(ctx, last, wait)
	verdict.Sleep(ctx, wait)
	if ctx.Err() != nil {
		return false, fault.Interrupted(last, fault.CancelledUnsent(ctx))
	}
	if step.BeforeRepeat == nil {
		return false, nil
	}
	done, err := step.BeforeRepeat(ctx, last)
	if err != nil {
		failure = fault.From(err, runtime.KindTransport)
		failure.Outcome, failure.Key, failure.Attempts = last.Outcome, last.Key, last.Attempts
	}
	return done, failure
}

// LogRepeat keeps a failure visible that the call goes on from (R6).
func (s *Session) LogRepeat(ctx context.Context, last *runtime.Error, wait time.Duration) {
	logger := cmp.Or(s.Call.Client.Logger, slog.Default())
	logger.LogAttrs(ctx, slog.LevelWarn, "tenaz: repeating a request", append(last.LogValue().Group(), slog.Duration("wait", wait))...)
}

// Pause is the wait before the session goes on after a body that broke off outside
// its attempt, for the number'th time in a row. It returns the failure if it may not.
func (s *Session) Pause(ctx context.Context, failure *runtime.Error, number int) *runtime.Error {
	retry := s.Config.Retry
	v := verdict.Of(&verdict.End{
		Failure: failure, Lasting: ctx.Err() != nil,
		Permission: verdict.PermissionFor(retry, s.Call.Op, false, verdict.RepeatPart), Retry: retry, Number: number,
	})
	switch {
	case !v.Repeat, !verdict.AllowsWait(ctx, retry, v.Wait):
		return failure
	case !s.SpendRepeat():
		return fault.Because(failure, errBudgetSpent)
	}
	_, interrupted := s.beforeRepeat(ctx, &Step{}, failure, v.Wait)
	return interrupted
}
