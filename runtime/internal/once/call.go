// Package once makes the calls and uploads that runtime.Once names.
//
// A name's entry is in the journal before its request is sent, and changes only
// by compare-and-swap, so any number of processes may work on it and die at any
// point. A ledger is one sender's view of that entry; package entry has its
// states and stored format.
package once

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

var errNoReceipt = errors.New("the call has succeeded before, and its receipt is not kept")

// ErrSpent is the cause where a call with no attempt left finds that it would have to send.
var ErrSpent = errors.New("the call has no attempt left")

// Run is Session.Run for a plain call that has a name.
func Run(ctx context.Context, s *send.Session, step *send.Step) (response.Response, *runtime.Error) {
	named := ledgerFor(s.Call.Client, *s.Config.Once)
	s.Config.Once = nil
	for {
		if err := named.load(ctx); err != nil {
			if err.Kind == runtime.KindTransport {
				err.Outcome = runtime.NotSent
				s.Recall(s.Unsent(err))
			}
			return response.Response{}, err
		}
		req, next, err := prepareNamed(ctx, s, step, named)
		if err != nil {
			return response.Response{}, named.explain(s.Unsent(err))
		}
		s.Tried = true
		if answer, err := sendNamed(ctx, s, step, req, named, next); err != errOvertaken {
			return answer, err
		}
	}
}

// prepareNamed returns the request, and the entry that it goes on with.
func prepareNamed(ctx context.Context, s *send.Session, step *send.Step, named *ledger) (*request.Request, *entry.Entry, *runtime.Error) {
	key := s.Config.Key
	if old := named.entry; old != nil {
		key.Kept = string(old.Key)
		req, err := prepareWhole(ctx, s, step, key)
		if err != nil {
			return nil, nil, err
		}
		same := req.Key == key.Kept && digest(req, named.content) == old.Digest
		if !same && !hadNoEffect(old) && old.Digest != "" {
			if first := inFirstForm(ctx, s, *step, key, old, named.content); first != nil {
				req, same = first, true
			}
		}
		switch {
		case old.State == entry.Rejected:
			// A server may keep the refusal, and give it again for this key.
		case same && old.Request != nil:
			// Other headers may have changed, and one of them may scope the key.
			req.Header = headerFields(old.Request.Header)
			return req, old, nil
		case hadNoEffect(old) && (!same || old.Closed):
		case same || old.Digest == "":
			return req, old, nil
		default:
			return nil, nil, nameReused()
		}
	}
	req, err := prepareWhole(ctx, s, step, s.Config.Key)
	if err != nil {
		return nil, nil, err
	}
	return req, named.newEntry(req), nil
}

func hadNoEffect(e *entry.Entry) bool { return e.State == entry.Rejected || e.State == entry.NotSent }

func nameReused() *runtime.Error {
	err := fault.New(runtime.KindInvalid, runtime.NotSent, runtime.ErrNameReused)
	err.Advice = "Make the first request again exactly as it was. Only a call that is meant to have an effect of its own takes a new name."
	return err
}

// sendNamed sends req if its entry allows, and records the start and the end.
// It returns errOvertaken where the entry has changed since it was loaded.
func sendNamed(ctx context.Context, s *send.Session, step *send.Step, req *request.Request, named *ledger, e *entry.Entry) (response.Response, *runtime.Error) {
	if isStandIn(req.Op, e.Receipt) {
		// Format 1 took any 2xx for a receipt.
		e.State, e.Unclear, e.Receipt, e.Request = entry.Unknown, true, nil, stored(req)
		return response.Response{}, cmp.Or(named.store(ctx, e), errOvertaken)
	}
	applied := e.State == entry.Applied
	if applied && (e.Receipt != nil || e.Closed) {
		return named.receipt(req.Op, step.Result)
	}
	named.lease = leaseFor(s.Config.Retry)
	obstacle := readyNamed(ctx, s, step, req, named, e)
	if obstacle == nil && s.Config.Retry.Attempts == 0 {
		if obstacle = fault.Barred(ErrSpent); hadNoEffect(e) {
			return response.Response{}, fault.New(runtime.KindInvalid, runtime.Rejected, ErrSpent)
		}
	}
	switch {
	case obstacle == errOvertaken:
		return response.Response{}, obstacle
	case applied && obstacle != nil && detail.Of(obstacle).Unsettled:
		return named.receipt(req.Op, step.Result)
	case obstacle != nil:
		return response.Response{}, named.explain(s.Unsent(obstacle))
	case applied:
		// The response broke off, and the server can give it again.
		req.Before = runtime.Applied
	default:
		// Recover cannot send the headers of this call, and one of them may scope the key.
		e.Request.Withheld = e.Request.Withheld || s.Config.HasCallHeader()
		if err := named.begin(ctx, e); err == errOvertaken {
			return response.Response{}, err
		} else if err != nil {
			err.Outcome = verdict.Then(err.Outcome, req.Before)
			return response.Response{}, err
		}
	}

	step.KeepBody = true
	stop := named.keepAlive(ctx)
	answer, failure := s.Send(ctx, step, req)
	stop()
	if failure == nil || failure.Outcome == runtime.Applied {
		receipt := receiptOf(answer, failure)
		if failure != nil && isStandIn(req.Op, receipt) {
			receipt = nil // an earlier attempt showed the effect (E6)
		}
		answer.Stored = named.keep(ctx, e, answer, receipt)
		return answer, failure
	}
	named.endSend(ctx, req, failure, s.Config.Retry)
	if failure = unlessCancelled(ctx, failure); named.hasReceiptFor(e) {
		return named.receipt(req.Op, step.Result)
	}
	return response.Response{}, named.withAllSenders(e, failure)
}

// unlessCancelled returns the failure of a call that may have waited for a rival.
func unlessCancelled(ctx context.Context, failure *runtime.Error) *runtime.Error {
	if ctx.Err() == nil || failure.Kind == runtime.KindTransport || failure.Outcome != runtime.Unknown && failure.Status != http.StatusConflict {
		return failure
	}
	return fault.Interrupted(failure, fault.CancelledUnsent(ctx))
}
