// Package tenazoauth gives a generated client OAuth 2 tokens, through
// golang.org/x/oauth2. Hand a func of this package to With<Scheme>Func.
//
// Each func keeps its token until shortly before it expires, or until a 401 has
// made it stale. Callers that need a new one share one request, and each waits
// only as long as its own context lets it.
//
// The token request is no part of the call that causes it. It has a minute, and
// takes nothing from that call's context but the [oauth2.HTTPClient]. A refusal
// is an [*oauth2.RetrieveError] that holds only the status and a standard code.
package tenazoauth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// ClientCredentials returns a credential func for the client credentials grant.
// Its token request is made up to three times where it breaks on the way, and is
// cancelled once no caller waits for it.
func ClientCredentials(config *clientcredentials.Config) func(context.Context) (string, error) {
	if config == nil {
		return unusable("ClientCredentials needs a config")
	}
	m := &machine{config: *config}
	return (&cache{fetch: m.fetch}).get
}

// Refreshing returns a credential func that starts with token and renews it with
// its refresh token. A server may accept each refresh token only once, so make
// one func for a token and share it. A renewal goes on when its callers have left.
//
// save, which may be nil, is given each new token before any call is. If it
// fails, so do the calls that wait; the token is kept, and the next call tries
// to save it again. After invalid_grant the func fails without asking the server.
func Refreshing(config *oauth2.Config, token *oauth2.Token, save func(*oauth2.Token) error) func(context.Context) (string, error) {
	if config == nil || token == nil {
		return unusable("Refreshing needs a config and a token")
	}
	r := &refresher{config: *config, latest: *token, save: save}
	c := &cache{fetch: r.fetch, outlivesCallers: true}
	c.keep(token)
	return c.get
}

func unusable(reason string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return "", errors.New("tenazoauth: " + reason) }
}

const (
	machineAttempts = 3
	firstPause      = 250 * time.Millisecond
)

// A machine asks for tokens by client credentials. That spends nothing, so it is harmless to repeat.
type machine struct {
	config clientcredentials.Config
	style  authStyle
}

func (m *machine) fetch(ctx context.Context) (*oauth2.Token, error) {
	config, lasts := m.config, func(err error) bool { return !mayPass(err) }
	for attempt := 1; ; attempt++ {
		token, err := m.style.try(m.config.AuthStyle, lasts, func(style oauth2.AuthStyle) (*oauth2.Token, error) {
			config.AuthStyle = style
			return config.Token(ctx)
		})
		if err == nil || lasts(err) || attempt == machineAttempts {
			return token, withoutSecrets(err)
		}
		select {
		case <-time.After(firstPause << (attempt - 1)):
		case <-ctx.Done():
			return nil, withoutSecrets(err)
		}
	}
}

// A refresher holds a chain of refresh tokens. Its cache runs one fetch at a time.
type refresher struct {
	config  oauth2.Config
	style   authStyle
	save    func(*oauth2.Token) error
	latest  oauth2.Token
	unsaved bool
	ended   error
}

func (r *refresher) fetch(ctx context.Context) (*oauth2.Token, error) {
	if r.unsaved {
		if token, err := r.store(); err != nil || token.Valid() {
			return token, err
		}
	}
	if r.ended != nil {
		return nil, r.ended
	}
	if r.latest.RefreshToken == "" {
		return nil, errors.New("tenazoauth: the token has expired or was refused, and has no refresh token")
	}
	token, err := r.renew(ctx)
	if err != nil {
		if refusal := refusalIn(err); refusal != nil && refusal.ErrorCode == "invalid_grant" {
			r.ended = withoutSecrets(err)
		}
		return nil, withoutSecrets(err)
	}
	r.latest, r.unsaved = *token, r.save != nil
	return r.store()
}

// store returns the latest token once it is saved.
func (r *refresher) store() (*oauth2.Token, error) {
	if r.unsaved {
		if err := r.save(new(r.latest)); err != nil {
			return nil, fmt.Errorf("tenazoauth: saving the new token: %w", err)
		}
		r.unsaved = false
	}
	return new(r.latest), nil
}

// renew sends the refresh token a second time only after a refusal, which has not spent it.
func (r *refresher) renew(ctx context.Context) (*oauth2.Token, error) {
	config, isRefusal := r.config, func(err error) bool { return refusalIn(err) != nil }
	return r.style.try(config.Endpoint.AuthStyle, isRefusal, func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		config.Endpoint.AuthStyle = style
		return config.TokenSource(ctx, &oauth2.Token{RefreshToken: r.latest.RefreshToken}).Token()
	})
}
