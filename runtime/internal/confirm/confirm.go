// Package confirm makes a plain call, and settles it by runtime.Confirm where its
// write may have happened and may not be sent again (J8).
//
// A "yes" counts at once. A "no" may only mean that the request is still on its
// way, so it counts only if it was asked Retry.Quiet after the last send ended.
package confirm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/once"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

var (
	errNotQuiet   = errors.New(`the write has not been found so far, and the call cannot wait until a "no" is believed`)
	errNotApplied = errors.New("the write has been confirmed not to have happened")
)

// call is one logical call, over all its sends.
type call struct {
	*send.Session
	name     *string // or nil
	attempts int     // made so far
	limit    int     // Retry.Attempts
	// answer receives the response that the result was filled from, unless it is nil.
	answer *response.Response
	wanted descriptor.Place // of it
}

// Run makes the session's call, and fills its result.
func Run(ctx context.Context, session *send.Session) *runtime.Error {
	return (&call{Session: session}).run(ctx)
}

// RunForAnswer is Run that also returns the response with its body, for the value at a place.
// For a write that Confirm has found, that is the receipt which its result makes.
func RunForAnswer(ctx context.Context, session *send.Session, wanted descriptor.Place) (answer response.Response, failure *runtime.Error) {
	failure = (&call{Session: session, answer: &answer, wanted: wanted}).run(ctx)
	return answer, failure
}

// AskForAnswer asks Confirm, if the call has it, about a write whose own response lacks the
// wanted value. A journal keeps the receipt that it has.
func AskForAnswer(ctx context.Context, session *send.Session, wanted descriptor.Place, key string) (answer response.Response, found bool) {
	if session.Config.Confirm != nil && ctx.Err() == nil {
		c := &call{Session: session, answer: &answer, wanted: wanted}
		found, _ = c.ask(ctx, &runtime.Error{Key: key}, nil) // it has happened, whatever the func says
	}
	return answer, found
}

func (c *call) run(ctx context.Context) *runtime.Error {
	c.name, c.limit = c.Config.Once, c.Config.Retry.Attempts
	var last *runtime.Error
	for {
		failure := c.send(ctx)
		if failure == nil || c.Config.Confirm == nil {
			return failure
		}
		if last != nil && errors.Is(failure, once.ErrSpent) && failure.Outcome == runtime.Rejected {
			return rejected(last)
		}
		if last == nil || failure.Attempts > 0 {
			last = failure
		}
		c.attempts += failure.Attempts
		failure.Attempts = c.attempts
		// The next send has only the attempts that are left (R3).
		if c.Config.Retry.Attempts = max(0, c.limit-c.attempts); c.Call.Op.Never && c.attempts > 0 {
			c.Config.Retry.Attempts = 0
		}
		if again, failure := c.settle(ctx, failure); !again {
			return failure
		}
	}
}

func (c *call) send(ctx context.Context) *runtime.Error {
	var answer response.Response
	var failure *runtime.Error
	step := c.ResultStep()
	if c.Config.Once, c.Tried = c.name, false; c.Named {
		answer, failure = once.Run(ctx, c.Session, step)
	} else {
		step.KeepBody = c.answer != nil
		answer, failure = c.RunStep(ctx, step)
	}
	if c.answer != nil {
		*c.answer = answer
	}
	if failure == nil && c.attempts > 0 {
		answer.Attempts += c.attempts
		response.SetMeta(c.Call.Result, answer.Meta)
	}
	return failure
}

// settle returns how the call ends, unless it is to be made again.
func (c *call) settle(ctx context.Context, failure *runtime.Error) (again bool, _ *runtime.Error) {
	// What was refused before a request was made says nothing of the one that the func looks for.
	if !c.Tried {
		return false, failure
	}
	c.MarkUnsettled(failure)
	applied := failure.Outcome == runtime.Applied && failure.Kind != runtime.KindSchema
	if !applied && !errors.Is(failure, runtime.ErrUnsettled) || ctx.Err() != nil {
		return false, failure
	}
	var entry *once.Unsettled
	if c.Named {
		var unreadable *runtime.Error
		if entry, unreadable = once.OpenUnsettled(ctx, c.Call.Client, *c.name); unreadable != nil {
			return false, fault.Interrupted(failure, unreadable)
		}
	}
	if !applied {
		return c.watch(ctx, failure, entry)
	}
	// It has happened, whatever the func says, and only its result is missing.
	if entry == nil || entry.WantsReceipt() {
		if found, _ := c.ask(ctx, failure, entry); found {
			return false, nil
		}
	}
	return false, failure
}

// watch asks until the answer counts.
func (c *call) watch(ctx context.Context, failure *runtime.Error, entry *once.Unsettled) (again bool, _ *runtime.Error) {
	quiet, ended := c.Config.Retry.Quiet, time.Now()
	for pause := quiet / 16; ; pause = min(2*pause, quiet/2) {
		if entry != nil {
			last, open, unreadable := entry.Look(ctx)
			if unreadable != nil {
				return false, stopped(failure, unreadable.Kind, detail.Of(unreadable).Cause)
			}
			if ended = last; !open {
				return true, nil // the entry now tells what to do
			}
		}
		left := time.Until(ended.Add(quiet))
		switch found, err := c.ask(ctx, failure, entry); {
		case found:
			return false, nil
		case err != nil:
			return false, fault.Because(failure, fmt.Errorf("confirming: %w", err))
		case quiet < 0:
			return false, fault.Because(failure, errNotQuiet)
		case left <= 0:
			if again, final := c.afterNo(ctx, failure, entry); again || final != nil {
				return again, final
			}
		}
		wait := min(max(pause, 10*time.Millisecond), time.Until(ended.Add(quiet)))
		if deadline, limited := ctx.Deadline(); limited && time.Until(deadline) <= wait {
			failure.RetryAfter = max(failure.RetryAfter, time.Until(ended.Add(quiet)))
			return false, fault.Because(failure, fmt.Errorf("%w: %w", errNotQuiet, context.DeadlineExceeded))
		}
		if verdict.Sleep(ctx, wait); ctx.Err() != nil {
			return false, stopped(failure, runtime.KindTransport, fault.ContextError(ctx))
		}
	}
}

func stopped(failure *runtime.Error, kind runtime.Kind, cause error) *runtime.Error {
	failure = fault.Because(failure, cause)
	failure.Kind = kind
	return failure
}

// ask reports whether the write has happened, and then makes what was found the call's result.
func (c *call) ask(ctx context.Context, failure *runtime.Error, entry *once.Unsettled) (found bool, err error) {
	result, err := c.Config.Confirm.Ask(ctx)
	if result == nil {
		if err != nil {
			err = secrets.ScrubOwn(err)
		}
		return false, err
	}
	own := reflect.ValueOf(c.Call.Result).Elem()
	own.Set(reflect.ValueOf(result).Elem())
	meta := own.FieldByName("Meta").Addr().Interface().(*runtime.Meta)
	meta.Key, meta.Attempts = failure.Key, c.attempts
	receipt, err := response.Encode(c.Call.Op, c.Call.Result)
	if err != nil {
		return false, err
	}
	// The result may have a header in Meta alone.
	if name := c.wanted.Name; c.wanted.In == descriptor.InHeader && receipt.Header.Get(name) == "" {
		receipt.Header.Set(name, meta.Header.Get(name))
	}
	if entry != nil {
		receipt.Stored = entry.Keep(ctx, c.withSecrets(ctx, &receipt))
	} else if c.answer != nil {
		c.withSecrets(ctx, &receipt)
	}
	if receipt.Key, receipt.Replayed, receipt.Confirmed = failure.Key, true, true; c.answer != nil {
		*c.answer = receipt
	}
	return true, nil
}

// withSecrets gives a receipt the call's credentials, to be looked for in its headers
// and in the URL of a job. It returns nil where they cannot be had.
func (c *call) withSecrets(ctx context.Context, receipt *response.Response) *response.Response {
	mayEcho := c.Call.Client.IsSecret != nil
	for name := range receipt.Header {
		mayEcho = mayEcho || name != "Content-Type" && name != "Etag"
	}
	var failure *runtime.Error
	if mayEcho {
		if receipt.Secrets, failure = c.OwnSecrets(ctx); failure != nil {
			return nil
		}
	}
	return receipt
}

// afterNo acts on a "no" that counts. With neither result, the entry has changed meanwhile.
func (c *call) afterNo(ctx context.Context, failure *runtime.Error, entry *once.Unsettled) (again bool, _ *runtime.Error) {
	if entry != nil {
		if freed, unwritable := entry.Free(ctx); unwritable != nil {
			return false, stopped(failure, unwritable.Kind, detail.Of(unwritable).Cause)
		} else if !freed {
			return false, nil
		}
	}
	// The caller's own key starts afresh.
	c.Config.Key.Resumed = false
	if failure.Key != "" {
		c.Call.Client.Reported.Remember(c.Call.Op.ID, failure.Key, keys.Past{})
	}
	retry := c.Config.Retry
	if c.attempts == 0 || retry.Attempts > 0 && failure.RetryAfter <= max(retry.Quiet, verdict.LimitOf(retry.MaxWait)) && c.SpendRepeat() {
		c.LogRepeat(ctx, failure, 0)
		return true, nil
	}
	return false, rejected(failure)
}

func rejected(failure *runtime.Error) *runtime.Error {
	failure = fault.Because(failure, errNotApplied)
	failure.Outcome, failure.Advice = runtime.Rejected, ""
	return failure
}
