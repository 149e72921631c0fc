package runtime

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// This file holds the key of a named call to the rules of keyGuard, over all the
// processes that send it.

var errEndedMeanwhile = errors.New("the call's entry has ended meanwhile, so it is not sent again")

// pastOf returns what an entry knows of the sends under its key.
func pastOf(e *entry.Entry) keyPast {
	return keyPast{firstSent: e.FirstSent, unclear: !hadNoEffect(e), partial: e.Resumed, credential: e.Credential}
}

// readyNamed makes e the entry of a send of req, or says why there must be none.
func (s *Session) readyNamed(ctx context.Context, step *Step, req *request, named *ledger, e *entry.Entry) *Error {
	// A sender that has begun already was told, wrongly, that its write had failed.
	first := hadNoEffect(e) || e.IsOnlySender(named.sender)
	g := &req.guard
	if !first {
		notBefore := g.notBefore
		g.keyPast, g.notBefore = pastOf(e), notBefore
		g.partial = g.partial || g.bindsCredential() && e.Credential == nil
	}
	obstacle := g.obstacle(0)
	if obstacle == nil && g.op != nil {
		var failure *Error
		if g.kept, failure = s.secretsFor(ctx, step, req); failure != nil {
			named.recaller(ctx)(failure) // another sender may have come and gone meanwhile
			return failure
		}
		if obstacle = g.obstacle(0); obstacle == nil {
			obstacle = g.mayCarry(ownCredentials, identityOf(g.kept))
		}
	}
	if obstacle != nil {
		// What bars this sender need not bar one that is still at work.
		if !first && e.State == entry.Unknown && !errors.Is(obstacle, errKeyExpired) && named.awaitRivals(ctx, s.config.retry) {
			return errOvertaken
		}
		obstacle.Outcome, obstacle.Key = Unknown, req.key
		return unlessCancelled(ctx, obstacle)
	}

	if first {
		if !g.unclear {
			g.firstSent = time.Now()
		}
		// ResumeKey may bring a past with it.
		e.FirstSent, e.Unclear, e.Resumed, e.Credential = g.firstSent.UTC(), g.unclear, g.partial, g.credential
		if g.bindsCredential() {
			e.Credential = e.Credential.With(ownCredentials, identityOf(g.kept))
		}
	}
	if req.dated && e.Request == nil {
		req.setFirstSent(e.FirstSent)
	}
	if g.op != nil {
		e.Expires = e.FirstSent.Add(g.op.Key.Lifetime)
		g.named, g.pinned = named, true
	}
	if e.State != entry.Applied {
		e.Request = req.stored()
	}
	return nil
}

// admit brings the entry up to date for an attempt. Another sender may have had
// an effect under the key although this one has had only refusals.
func (l *ledger) admit(ctx context.Context, g *keyGuard, a *attempt) *Error {
	if l.entry.State == entry.Applied {
		return nil // the call only asks for its receipt
	}
	if a.number > 1 {
		if failure := l.load(ctx); failure != nil {
			return failure
		}
		if l.entry == nil || !l.entry.HasSender(l.sender) {
			return barred(errEndedMeanwhile)
		}
	}
	if a.keySince = g.firstSent; !g.unclear && a.keyExpired() != nil {
		failure := l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
			if a.keySince = g.firstSent; e == nil || !e.IsOnlySender(l.sender) {
				return nil
			}
			a.keySince, e.FirstSent = time.Time{}, time.Now().UTC()
			e.Expires = e.FirstSent.Add(g.op.Key.Lifetime)
			return e
		})
		if failure = cmp.Or(failure, a.keyExpired()); failure != nil {
			return failure
		}
		g.firstSent = l.entry.FirstSent
	}
	if !g.bindsCredential() || g.pinned {
		return nil
	}
	failure := l.bind(ctx, g, ownCredentials, identityOf(a.secrets))
	if failure != nil && failure.unsettled {
		a.secrets, failure = g.kept, nil
	}
	return failure
}

// bind has the entry know a credential before the key goes with it. One that
// differs replaces the last only if no send can have had an effect under that.
func (l *ledger) bind(ctx context.Context, g *keyGuard, source, credential string) (obstacle *Error) {
	failure := l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if obstacle = nil; e == nil || e.Credential == nil {
			return nil
		}
		differs := e.Credential.Differs(source, credential)
		if differs && (g.unclear || !e.IsOnlySender(l.sender)) {
			obstacle = barred(errOtherCredential)
		}
		if obstacle != nil || !differs && e.Credential.Knows(source) {
			return nil
		}
		e.Credential = e.Credential.With(source, credential)
		return e
	})
	if failure != nil {
		return failure
	}
	return obstacle
}

// endSend records a send that failed, and waits for another sender where that
// one's end may change the outcome.
func (l *ledger) endSend(ctx context.Context, req *request, failure *Error, retry Retry) {
	if failure.unsettled && failure.Status != http.StatusUnauthorized {
		failure.Kind = KindInvalid // as for an entry that is barred from the start
	}
	seen := l.entry
	l.end(ctx, failure)
	// The server may have refused because it is busy with this very request, from another process.
	if failure.Status == http.StatusConflict || failure.inFlight || req.guard.concluded {
		l.awaitRivals(ctx, retry)
	}
	if req.guard.concluded && ctx.Err() == nil {
		l.conclude(ctx, seen)
	}
}

// conclude ends an entry after a conclusive refusal. That speaks only for the
// sends that were known, in seen, before the refused request went.
func (l *ledger) conclude(ctx context.Context, seen *entry.Entry) {
	err := l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		newcomer := func(s entry.Sender) bool { return !seen.HasSender(s.ID) }
		if !sameCall(e, seen) || e.State != entry.Unknown || e.Upload != nil && e.Upload.ID != "" ||
			!e.UnclearAt.Equal(seen.UnclearAt) || slices.ContainsFunc(e.Senders, newcomer) {
			return nil
		}
		e.Finish(entry.Rejected, time.Now().UTC())
		return e
	})
	if err != nil {
		l.warn(ctx, err)
	}
}
