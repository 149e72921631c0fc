package once

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// This file holds the key of a named call to the rules of keys.Guard, over all the
// processes that send it.

var errEndedMeanwhile = errors.New("the call's entry has ended meanwhile, so it is not sent again")

// pastOf returns what an entry knows of the sends under its key.
func pastOf(e *entry.Entry) keys.Past {
	return keys.Past{FirstSent: e.FirstSent, Unclear: !hadNoEffect(e), Partial: e.Resumed, Credential: e.Credential}
}

// readyNamed makes e the entry of a send of req, or says why there must be none.
func readyNamed(ctx context.Context, s *send.Session, step *send.Step, req *request.Request, named *ledger, e *entry.Entry) *runtime.Error {
	// A sender that has begun already was told, wrongly, that its write had failed.
	first := hadNoEffect(e) || e.IsOnlySender(named.sender)
	g := &req.Guard
	if !first {
		notBefore := g.NotBefore
		g.Past, g.NotBefore = pastOf(e), notBefore
		g.Partial = g.Partial || g.BindsCredential() && e.Credential == nil
	}
	obstacle := g.Obstacle(0)
	// An opening that does not publish is as harmless as a safe write.
	if !first && req.Key == "" && e.Upload == nil && req.Op.Retry != descriptor.RetrySafe {
		obstacle = fault.Barred(keys.ErrSentOnce)
	}
	if obstacle == nil && g.Op != nil {
		var failure *runtime.Error
		if g.Kept, failure = s.SecretsFor(ctx, step, req); failure != nil {
			named.recaller(ctx)(failure) // another sender may have come and gone meanwhile
			return failure
		}
		if obstacle = g.Obstacle(0); obstacle == nil {
			obstacle = g.MayCarry(keys.OwnCredentials, keys.IdentityOf(g.Kept))
		}
	}
	if obstacle != nil {
		// What bars this sender need not bar one that is still at work.
		if !first && e.State == entry.Unknown && !errors.Is(obstacle, keys.ErrExpired) && named.awaitRivals(ctx, s.Config.Retry) {
			return errOvertaken
		}
		obstacle.Outcome, obstacle.Key = runtime.Unknown, req.Key
		return unlessCancelled(ctx, obstacle)
	}

	if first {
		if !g.Unclear {
			g.FirstSent = time.Now()
		}
		// ResumeKey may bring a past with it.
		e.FirstSent, e.Unclear, e.Resumed, e.Credential = g.FirstSent.UTC(), g.Unclear, g.Partial, g.Credential
		if g.BindsCredential() {
			e.Credential = e.Credential.With(keys.OwnCredentials, keys.IdentityOf(g.Kept))
		}
	}
	if req.Dated && e.Request == nil {
		req.SetFirstSent(e.FirstSent)
	}
	if g.Named = named; g.Op != nil {
		e.Expires, g.Pinned = e.FirstSent.Add(g.Op.Key.Lifetime), true
	}
	if e.State != entry.Applied {
		e.Request = stored(req)
	}
	return nil
}

// Admit brings the entry up to date for an attempt. Another sender may have had
// an effect under the key although this one has had only refusals.
func (l *ledger) Admit(ctx context.Context, g *keys.Guard, a *keys.Try) *runtime.Error {
	if l.entry.State == entry.Applied {
		return nil // the call only asks for its receipt
	}
	// A process that was held up may have been taken for ended.
	if a.Number > 1 || l.hasLapsed() {
		failure := l.load(ctx)
		if failure == nil && l.hasLapsed() {
			failure = l.extend(ctx)
		}
		if failure != nil {
			return failure
		}
		if l.entry == nil || !l.entry.HasSender(l.sender) {
			return fault.Barred(errEndedMeanwhile)
		}
	}
	if g.Op == nil {
		return nil
	}
	if a.KeySince = g.FirstSent; !g.Unclear && keys.Expired(g.Op, a.KeySince) != nil {
		failure := l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
			if a.KeySince = g.FirstSent; e == nil || !e.IsOnlySender(l.sender) {
				return nil
			}
			a.KeySince, e.FirstSent = time.Time{}, time.Now().UTC()
			e.Expires = e.FirstSent.Add(g.Op.Key.Lifetime)
			return e
		})
		if failure = cmp.Or(failure, keys.Expired(g.Op, a.KeySince)); failure != nil {
			return failure
		}
		g.FirstSent = l.entry.FirstSent
	}
	if !g.BindsCredential() || g.Pinned {
		return nil
	}
	failure := l.Bind(ctx, g, keys.OwnCredentials, keys.IdentityOf(a.Secrets))
	if failure != nil && detail.Of(failure).Unsettled {
		a.Secrets, failure = g.Kept, nil
	}
	return failure
}

// Bind has the entry know a credential before the key goes with it. One that
// differs replaces the last only if no send can have had an effect under that.
func (l *ledger) Bind(ctx context.Context, g *keys.Guard, source, credential string) (obstacle *runtime.Error) {
	failure := l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if obstacle = nil; e == nil || e.Credential == nil {
			return nil
		}
		differs := e.Credential.Differs(source, credential)
		if differs && (g.Unclear || !e.IsOnlySender(l.sender)) {
			obstacle = fault.Barred(keys.ErrOtherCredential)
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
func (l *ledger) endSend(ctx context.Context, req *request.Request, failure *runtime.Error, retry settings.Retry) {
	if detail.Of(failure).Unsettled && failure.Status != http.StatusUnauthorized {
		failure.Kind = runtime.KindInvalid // as for an entry that is barred from the start
	}
	seen := l.entry
	l.end(ctx, failure)
	// The server may have refused because it is busy with this very request, from another process.
	if failure.Status == http.StatusConflict || detail.Of(failure).InFlight || req.Guard.Concluded {
		l.awaitRivals(ctx, retry)
	}
	if req.Guard.Concluded && ctx.Err() == nil {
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
