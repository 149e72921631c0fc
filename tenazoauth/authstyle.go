package tenazoauth

import (
	"cmp"
	"sync/atomic"

	"golang.org/x/oauth2"
)

// An authStyle finds out, and remembers, where the server wants the client's secret.
// x/oauth2 tries the second place after any failure: even after one that spent a
// refresh token, and so that a broken request ends as the second place's refusal.
type authStyle struct{ found atomic.Int32 }

// try asks in the configured style. Without one it asks with the secret in the header
// and then, if mayBeOfStyle holds of that failure, in the params.
func (s *authStyle) try(configured oauth2.AuthStyle, mayBeOfStyle func(error) bool, ask func(oauth2.AuthStyle) (*oauth2.Token, error)) (*oauth2.Token, error) {
	if known := cmp.Or(configured, oauth2.AuthStyle(s.found.Load())); known != oauth2.AuthStyleAutoDetect {
		return ask(known)
	}
	style := oauth2.AuthStyleInHeader
	token, err := ask(style)
	if err != nil && mayBeOfStyle(err) {
		style = oauth2.AuthStyleInParams
		token, err = ask(style)
	}
	if err == nil {
		s.found.Store(int32(style))
	}
	return token, err
}
