package send

import (
	"context"
	"net/http"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// This file tells a credential func that its token has got a 401 (R2).

// withStale returns the context for a credential's func. Where a call could not
// ask again itself, the next one passes the word on.
func (c *Client) withStale(ctx context.Context, scheme string, from settings.Credential, refused []secrets.Secret) context.Context {
	if from.Fixed {
		return ctx
	}
	var stale string
	if i := slices.IndexFunc(refused, func(s secrets.Secret) bool { return s.Scheme == scheme }); i >= 0 {
		stale = refused[i].Token
	} else if left, ok := c.stale.LoadAndDelete(scheme); ok {
		stale = left.(func() string)()
	} else if runtime.StaleCredential(ctx) == "" {
		return ctx // and else it is a call that another credential's func makes
	}
	// As a func, it shows nothing when the context is printed.
	return context.WithValue(ctx, settings.StaleKey{}, func() string { return stale })
}

// hasRenewable reports whether a func gave one of the credentials that were refused.
func (a *attempt) hasRenewable() bool {
	return a.status == http.StatusUnauthorized && !a.foreign && slices.ContainsFunc(a.Secrets, func(s secrets.Secret) bool { return s.Scheme != "" })
}

// leaveStale keeps the word for the next call.
func (a *attempt) leaveStale() {
	for _, s := range a.Secrets {
		if s.Scheme != "" {
			a.session.Call.Client.stale.Store(s.Scheme, func() string { return s.Token })
		}
	}
}

// renew asks for other credentials than those that were refused. Without any, it
// returns the failure that ends the call.
func (a *attempt) renew(refusal *runtime.Error) ([]secrets.Secret, *runtime.Error) {
	fresh, failure := a.session.SecretsFor(a.caller, a.step, a.req, a.Secrets...)
	switch {
	case failure != nil:
		return nil, fault.Because(refusal, detail.Of(failure).Cause)
	case keys.IdentityOf(fresh) == keys.IdentityOf(a.Secrets):
		return nil, refusal
	}
	return fresh, nil
}
