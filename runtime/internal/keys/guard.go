// Package keys makes idempotency keys and says when one may be sent again.
//
// A key protects a repeat only while the server knows it: within its lifetime
// and, unless it belongs to the account, under one credential. A [Guard] holds a
// request to that. Its [Past] comes from the call's own attempts, from the keys
// that the client has [Reported], or from a journal's entry.
package keys

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fingerprint"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
)

// The reasons why a request is not sent again.
var (
	ErrExpired         = errors.New("the server may have forgotten the key, so the call is not sent again")
	ErrSentOnce        = errors.New("no key protects a repeat, so the call is not sent again")
	ErrOtherCredential = errors.New("the key was sent with another credential, so the call is not sent again; " +
		"if keys outlive a change of credential, say so with x-tenaz-key: {scope: account}, and else let runtime.Confirm find out what became of the call")
)

// Past is what is known of the sends under one key.
type Past struct {
	FirstSent  time.Time          // zero if there was none
	Unclear    bool               // one of them may have had an effect
	Partial    bool               // there may have been others before them
	Credential *fingerprint.Print // of those that were unclear
	NotBefore  time.Time          // by the last Retry-After
	Dated      string             // the Repeatability-First-Sent that they had
}

// Guard lets a key go again only while the server is sure to know it.
type Guard struct {
	Past
	Op     *descriptor.Operation // nil where the request does not rely on a key
	Named  SharedPast            // nil without Once
	Kept   []secrets.Secret      // the credentials of the last attempt
	Pinned bool                  // the next attempt carries them too
	// Concluded says that the last answer showed that no send had an effect.
	Concluded bool
}

// SharedPast is the journal's side of a key that other processes may send too.
type SharedPast interface {
	// Admit brings the journal up to date before an attempt.
	Admit(context.Context, *Guard, *Try) *runtime.Error
	// Bind has the journal know a credential before the key goes with it.
	Bind(ctx context.Context, g *Guard, source, credential string) *runtime.Error
}

// Try is an attempt, as the guard sees it.
type Try struct {
	Number  int
	Secrets []secrets.Secret
	// KeySince is the first send of the key, where its lifetime limits this attempt.
	KeySince time.Time
}

// Tried is how an attempt ended.
type Tried struct {
	Outcome    runtime.Outcome // its own
	Conclusive bool            // its refusal came after the key was looked up
	// Seen says that the transport showed what it sent, and Added has the
	// credentials that it put in, by source.
	Seen  bool
	Added map[string]string
}

// Admit is asked last before each attempt, and may choose other credentials for it.
func (g *Guard) Admit(ctx context.Context, a *Try) (failure *runtime.Error) {
	if g.Named != nil {
		failure = g.Named.Admit(ctx, g, a)
	} else if g.Op != nil && !g.Unclear && (g.FirstSent.IsZero() || outlived(g.Op.Key, g.FirstSent)) {
		g.FirstSent = time.Now()
	}
	if failure == nil {
		failure = g.Obstacle(0)
	}
	if failure == nil && g.Unclear && g.BindsCredential() {
		failure = g.MayCarry(OwnCredentials, IdentityOf(a.Secrets))
	}
	if g.Unclear && g.Op != nil {
		a.KeySince = g.FirstSent
	}
	return failure
}

// Note takes in how an attempt ended.
func (g *Guard) Note(a *Try, end Tried) {
	if g.Op == nil {
		return
	}
	g.Kept = slices.DeleteFunc(slices.Clone(a.Secrets), func(s secrets.Secret) bool { return s.Added })
	g.Concluded = end.Conclusive && g.hasHeld(a, end)
	if end.Outcome == runtime.Unknown || end.Outcome == runtime.Applied {
		g.Unclear = true
		if g.BindsCredential() {
			g.Credential = g.Credential.With(OwnCredentials, IdentityOf(a.Secrets))
			for source, credential := range end.Added {
				g.Credential = g.Credential.With(source, credential)
			}
		}
	}
	g.Pinned = g.Unclear && g.BindsCredential()
}

// hasHeld reports whether the server is known to have taken the attempt's key
// for that of every earlier send.
func (g *Guard) hasHeld(a *Try, end Tried) bool {
	if g.Partial || g.Op.Retry != descriptor.RetryKeyed || outlived(g.Op.Key, g.FirstSent) {
		return false
	}
	// A transport that shows nothing of what it sends may have added a credential.
	return !g.BindsCredential() || len(a.Secrets) > 0 || len(g.Op.Security) == 0 || end.Seen
}
