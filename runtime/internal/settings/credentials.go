package settings

import (
	"context"
	"encoding/base64"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// FixedCredential gives the same token each time.
func FixedCredential(token string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return token, nil }
}

// BasicToken is the token of a user and password.
func BasicToken(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}

// WithCredential sets a scheme's token; an empty one is none.
func WithCredential(scheme *descriptor.Scheme, token string) ForClient {
	if token == "" {
		return WithCredentialFunc(scheme, nil)
	}
	return func(c *Client) { c.Credentials[scheme.Name] = Credential{Ask: FixedCredential(token), Fixed: true} }
}

// WithCredentialFunc has a scheme's token asked for at every attempt.
func WithCredentialFunc(scheme *descriptor.Scheme, token func(context.Context) (string, error)) ForClient {
	return func(c *Client) { c.Credentials[scheme.Name] = Credential{Ask: token} }
}

// WithPassword sets the user and password of a basic scheme.
func WithPassword(scheme *descriptor.Scheme, user, password string) ForClient {
	return WithCredential(scheme, BasicToken(user, password))
}

// StaleKey is where the context of a credential func holds the token that was refused.
type StaleKey struct{}
