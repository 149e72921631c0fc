package runtime

import (
	"context"
	"errors"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/fingerprint"
)

// ErrUnsettled matches the error of a call that may have happened and may not be
// sent again: it has no key that the server honours, its key has outlived the
// server's memory, or the credential that the key belongs to is gone. Only a
// look at the server can tell what became of it.
var ErrUnsettled = errors.New("the call may have happened, and may not be sent again")

var (
	errKeyExpired      = errors.New("the server may have forgotten the key, so the call is not sent again")
	errSentOnce        = errors.New("the operation is never repeated, so the call is not sent again")
	errOtherCredential = errors.New("the key was sent with another credential, so the call is not sent again; " +
		"if keys outlive a change of credential, say so with x-tenaz-key: {scope: account}, and else confirm what became of the call")
)

// barred is the failure of a request that was kept from going again.
func barred(cause error) *Error {
	return &Error{Kind: KindInvalid, Outcome: NotSent, cause: cause, unsettled: true}
}

// keyPast is what is known of the sends under one key.
type keyPast struct {
	firstSent  time.Time          // zero if there was none
	unclear    bool               // one of them may have had an effect
	partial    bool               // there may have been others before them
	credential *fingerprint.Print // of those that were unclear
	notBefore  time.Time          // by the last Retry-After
	dated      string             // the Repeatability-First-Sent that they had
}

// keyGuard lets a key go again only while the server is sure to know it.
type keyGuard struct {
	keyPast
	op     *Operation // nil where the request does not rely on a key
	named  *ledger    // nil without Once
	kept   []secret   // the credentials of the last attempt
	pinned bool       // the next attempt carries them too
	// concluded says that the last answer showed that no send had an effect.
	concluded bool
}

// outlived reports whether the server may have forgotten a key by the time that
// a request sent now arrives.
func (k *Key) outlived(firstSent time.Time) bool {
	transit := min(k.Lifetime/20, 10*time.Second)
	now := time.Now()
	// The monotonic clock stands still while a machine sleeps, and the wall clock may be set back.
	age := max(now.Sub(firstSent), now.Round(0).Sub(firstSent))
	// The clocks of machines that share a journal differ a little.
	return age >= k.Lifetime-transit || age < -min(transit, time.Second)
}

// bindsCredential reports whether the server may keep the key apart by credential.
func (g *keyGuard) bindsCredential() bool { return g.op != nil && !g.op.Key.AccountScope }

// obstacle says why the key must not be sent after a wait, if so.
func (g *keyGuard) obstacle(wait time.Duration) *Error {
	switch {
	case g.op == nil || !g.unclear:
		return nil
	case g.op.Retry == RetryNever:
		return barred(errSentOnce)
	case g.op.Key.outlived(g.firstSent), g.op.Key.outlived(g.firstSent.Add(-wait)):
		return barred(errKeyExpired)
	}
	return nil
}

// mayCarry says why the key must not go with a credential, if so.
func (g *keyGuard) mayCarry(source, credential string) *Error {
	if g.unclear && g.credential.Differs(source, credential) {
		return barred(errOtherCredential)
	}
	return nil
}

// admit is asked last before each attempt, and may choose other credentials for it.
func (g *keyGuard) admit(ctx context.Context, a *attempt) (failure *Error) {
	if g.op == nil {
		return nil
	}
	if g.named != nil {
		failure = g.named.admit(ctx, g, a)
	} else if !g.unclear && (g.firstSent.IsZero() || g.op.Key.outlived(g.firstSent)) {
		g.firstSent = time.Now()
	}
	if failure == nil {
		failure = g.obstacle(0)
	}
	if failure == nil && g.unclear && g.bindsCredential() {
		failure = g.mayCarry(ownCredentials, identityOf(a.secrets))
	}
	if g.unclear {
		a.keySince = g.firstSent
	}
	return failure
}

// note takes in how an attempt ended; outcome is its own.
func (g *keyGuard) note(a *attempt, outcome Outcome) {
	if g.op == nil {
		return
	}
	g.kept, g.concluded = a.secrets, a.conclusive && g.hasHeld(a)
	if outcome == Unknown || outcome == Applied {
		g.unclear = true
		if g.bindsCredential() {
			g.credential = g.credential.With(ownCredentials, identityOf(a.secrets))
			for source, credential := range a.trace.added {
				g.credential = g.credential.With(source, credential)
			}
		}
	}
	g.pinned = g.unclear && g.bindsCredential()
}

// hasHeld reports whether the server is known to have taken the attempt's key
// for that of every earlier send.
func (g *keyGuard) hasHeld(a *attempt) bool {
	if g.partial || g.op.Retry != RetryKeyed || g.op.Key.outlived(g.firstSent) {
		return false
	}
	// A transport that shows nothing of what it sends may have added a credential.
	return !g.bindsCredential() || len(a.secrets) > 0 || len(g.op.Security) == 0 || a.trace.connected.Load()
}

// mayCarryAdded is mayCarry for a credential that shows only as the request is written.
func (g *keyGuard) mayCarryAdded(ctx context.Context, source, credential string) *Error {
	if obstacle := g.mayCarry(source, credential); obstacle != nil || g.named == nil {
		return obstacle
	}
	return g.named.bind(ctx, g, source, credential)
}

// keyExpired says that the request must not go any more, if so.
func (a *attempt) keyExpired() *Error {
	if a.keySince.IsZero() || !a.req.op.Key.outlived(a.keySince) {
		return nil
	}
	return barred(errKeyExpired)
}
