package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"
)

// send attempts a prepared request until it succeeds or may not be repeated.
// Every request of every call goes through here.
func (s *Session) send(ctx context.Context, step *Step, req *request) (Answer, *Error) {
	retry := s.config.retry
	policy := retry.policyFor(req, step.Repeat)
	outcome, attempts := req.before, 0
	var last *Error
	for {
		a := &attempt{session: s, step: step, req: req, policy: policy, number: attempts + 1, caller: ctx}
		a.afterUnclear = s.config.key.resumed || req.guard.unclear && (attempts > 0 || req.guard.named != nil)
		answer, failure := a.run()
		if failure == nil {
			if s.call.transfer {
				req.guard.note(a, Applied) // the key is given out if a later step fails
			}
			return answer, nil
		}
		own := failure.Outcome
		if a.started {
			attempts++
			req.guard.note(a, own)
		} else if last != nil {
			failure = interrupted(last, failure)
		}
		if outcome = outcome.then(own); req.guard.concluded && outcome == Unknown {
			outcome = Rejected
		}
		failure.Operation, failure.Outcome, failure.Key, failure.Attempts = req.op.ID, outcome, req.key, attempts
		// The only credential that the key may go with is no longer taken.
		failure.unsettled = failure.unsettled || a.status == http.StatusUnauthorized && req.guard.pinned
		if !a.unprocessed && (!a.passing || !policy.repeats) || attempts >= retry.Attempts {
			return answer, failure // the journal keeps a receipt that did not decode
		}
		wait := max(retry.backoff(attempts), failure.RetryAfter)
		if a.unprocessed && attempts == 1 {
			wait = 0 // another connection is all that it takes
		}
		if obstacle := req.guard.obstacle(wait); obstacle != nil && !a.unprocessed {
			return Answer{}, interrupted(failure, obstacle)
		}
		if !retry.allowsWait(ctx, wait) {
			failure.RetryAfter = cmp.Or(failure.RetryAfter, wait)
			return Answer{}, failure
		}
		if req.stream != nil {
			// A context that ends here is reported after the wait, which it cuts short.
			if err := req.stream.Rewind(ctx); err != nil && ctx.Err() == nil {
				return Answer{}, failure.Because(fmt.Errorf("not repeated: %w", err))
			}
		}
		if !s.spendRepeat() {
			return Answer{}, failure.Because(errBudgetSpent)
		}
		done, err := s.beforeRepeat(ctx, step, failure, wait)
		if done || err != nil {
			return Answer{Meta: Meta{Key: req.key, Attempts: attempts}}, err
		}
		last = failure
	}
}

var errBudgetSpent = errors.New("the call's retry budget is spent")

// beforeRepeat waits, and makes sure that the request should go again.
func (s *Session) beforeRepeat(ctx context.Context, step *Step, last *Error, wait time.Duration) (done bool, failure *Error) {
	logger := cmp.Or(s.call.client.logger, slog.Default())
	logger.LogAttrs(ctx, slog.LevelWarn, "tenaz: repeating a request", append(last.attributes(), slog.Duration("wait", wait))...)
	sleep(ctx, wait)
	if ctx.Err() != nil {
		return false, interrupted(last, NewError(KindTransport, NotSent, contextError(ctx)))
	}
	if step.BeforeRepeat == nil {
		return false, nil
	}
	done, err := step.BeforeRepeat(ctx, last)
	if err != nil {
		failure = asError(err, KindTransport)
		failure.Outcome, failure.Key, failure.Attempts = last.Outcome, last.Key, last.Attempts
	}
	return done, failure
}

// interrupted reports what kept a repeat from starting, with the failure that
// called for it still visible.
func interrupted(last, obstacle *Error) *Error {
	failure := last.Because(obstacle.cause)
	failure.unsettled, failure.RetryAfter = obstacle.unsettled, cmp.Or(obstacle.RetryAfter, last.RetryAfter)
	if !obstacle.unsettled {
		failure.Kind = obstacle.Kind
	}
	return failure
}

// contextError matches both ctx.Err and the cause that the caller gave.
func contextError(ctx context.Context) error {
	err, cause := ctx.Err(), context.Cause(ctx)
	if errors.Is(cause, err) {
		return cause
	}
	return fmt.Errorf("%w: %w", err, cause)
}
