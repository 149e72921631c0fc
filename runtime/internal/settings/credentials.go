package settings

import (
	"context"
	"encoding/base64"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func FixedCredential(token string) Credential {
	return func(context.Context) (string, error) { return token, nil }
}

func BasicToken(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}

// WithCredential sets a scheme's token; an empty one is none.
func WithCredential(scheme *descriptor.Scheme, token string) ForClient {
	if token == "" {
		return WithCredentialFunc(scheme, nil)
	}
	return WithCredentialFunc(scheme, FixedCredential(token))
}

// WithCredentialFunc has a scheme's token asked for at every attempt.
func WithCredentialFunc(scheme *descriptor.Scheme, token func(context.Context) (string, error)) ForClient {
	return ForClient(func(c *Client) { c.Credentials[scheme.Name] = token })
}

// WithPassword sets the user and password of a basic scheme.
func WithPassword(scheme *descriptor.Scheme, user, password string) ForClient {
	return WithCredential(scheme, BasicToken(user, password))
}
