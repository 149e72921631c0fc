package runtime

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// WithJournal gives the client a journal for the calls that [Once] names.
// Entries belong to account, a label for whoever the server takes the caller to
// be. It is no credential, and must stay the same when credentials are rotated.
func WithJournal(journal Journal, account string) ClientOption {
	return clientOption(func(c *clientConfig) { c.journal, c.account = journal, account })
}

// Once names a keyed call or an upload, so that it takes effect once however
// often the program runs. Any string is a name.
//
// The journal has the call's key and request before they are first sent. A later
// call of that name sends them again if the first has no known end, and returns
// the first's receipt, without sending, if it succeeded.
func Once(name string) CallOption {
	return callOption(func(c *callConfig) { c.once = &name })
}

// ErrNameReused matches the error of a call whose name, given to [Once], belongs
// to another request. The error's Key and Outcome are that other request's.
var ErrNameReused = errors.New("the name belongs to another request")

var errNoReceipt = errors.New("the call has succeeded before, and its receipt is not kept")

// runOnce is run for a named call.
func (s *Session) runOnce(ctx context.Context, step *Step) (Answer, *Error) {
	if step.Operation != nil || step.Result == nil || step.URL != nil {
		return Answer{}, invalid("Once names a plain call, or the Send of an upload")
	}
	if s.call.op.Key == nil {
		return Answer{}, invalid("Once needs an operation that takes an idempotency key")
	}
	named := s.call.client.ledgerFor(*s.config.once)
	s.config.once = nil
	for {
		if err := named.load(ctx); err != nil {
			if err.Kind == KindTransport {
				err.Outcome = NotSent
				s.recall(s.unsent(err))
			}
			return Answer{}, err
		}
		req, next, err := s.prepareNamed(ctx, step, named)
		if err == nil && req.key == "" {
			err = invalid("Once needs an idempotency key, and this form of the body has no place for one")
		}
		if err != nil {
			return Answer{}, named.explain(s.unsent(err))
		}
		if answer, err := s.sendNamed(ctx, step, req, named, next); err != errOvertaken {
			return answer, err
		}
	}
}

// prepareNamed returns the request, and the entry that it goes on with.
func (s *Session) prepareNamed(ctx context.Context, step *Step, named *ledger) (*request, *entry.Entry, *Error) {
	key := s.config.key
	if old := named.entry; old != nil {
		key.kept = string(old.Key)
		req, err := s.prepareWhole(ctx, step, key)
		if err != nil {
			return nil, nil, err
		}
		same := req.key == key.kept && req.digest(named.content) == old.Digest
		switch {
		case old.State == entry.Rejected:
			// A server may keep the refusal, and give it again for this key.
		case same && old.Request != nil:
			// Other headers may have changed, and one of them may scope the key.
			req.header = headerFields(old.Request.Header)
			return req, old, nil
		case hadNoEffect(old) && (!same || old.Closed):
		case same || old.Digest == "":
			return req, old, nil
		default:
			return nil, nil, nameReused()
		}
	}
	req, err := s.prepareWhole(ctx, step, s.config.key)
	if err != nil {
		return nil, nil, err
	}
	return req, named.newEntry(req), nil
}

func hadNoEffect(e *entry.Entry) bool { return e.State == entry.Rejected || e.State == entry.NotSent }

func nameReused() *Error {
	err := NewError(KindInvalid, NotSent, ErrNameReused)
	err.Advice = "Make the first request again exactly as it was. Only a call that is meant to have an effect of its own takes a new name."
	return err
}

// sendNamed sends req if its entry allows, and records the start and the end.
// It returns errOvertaken where the entry has changed since it was loaded.
func (s *Session) sendNamed(ctx context.Context, step *Step, req *request, named *ledger, e *entry.Entry) (Answer, *Error) {
	if hasStandIn(req.op, e) {
		// Format 1 took any 2xx for a receipt.
		e.State, e.Unclear, e.Receipt, e.Request = entry.Unknown, true, nil, req.stored()
		return Answer{}, cmp.Or(named.store(ctx, e), errOvertaken)
	}
	applied := e.State == entry.Applied
	if applied && (e.Receipt != nil || e.Closed) {
		return named.receipt(req.op, step.Result)
	}
	switch obstacle := s.readyNamed(ctx, step, req, named, e); {
	case obstacle == errOvertaken:
		return Answer{}, obstacle
	case applied && obstacle != nil && obstacle.unsettled:
		return named.receipt(req.op, step.Result)
	case obstacle != nil:
		return Answer{}, named.explain(s.unsent(obstacle))
	case applied:
		// The response broke off, and the server can give it again.
		req.before = Applied
	default:
		// Recover cannot send the headers of this call, and one of them may scope the key.
		e.Request.Withheld = e.Request.Withheld || s.config.hasCallHeader()
		if err := named.begin(ctx, e); err == errOvertaken {
			return Answer{}, err
		} else if err != nil {
			err.Outcome = err.Outcome.then(req.before)
			return Answer{}, err
		}
	}

	step.KeepBody = true
	answer, failure := s.send(ctx, step, req)
	if failure == nil || failure.Outcome == Applied {
		named.succeed(ctx, e, receiptOf(answer, failure))
		return answer, failure
	}
	named.endSend(ctx, req, failure, s.config.retry)
	if failure = unlessCancelled(ctx, failure); named.hasReceiptFor(e) {
		return named.receipt(req.op, step.Result)
	}
	return Answer{}, named.weigh(e, failure)
}

// unlessCancelled returns the failure of a call that may have waited for a rival.
func unlessCancelled(ctx context.Context, failure *Error) *Error {
	if ctx.Err() == nil || failure.Kind == KindTransport || failure.Outcome != Unknown && failure.Status != http.StatusConflict {
		return failure
	}
	return interrupted(failure, NewError(KindTransport, NotSent, contextError(ctx)))
}
