package runtime

import (
	"context"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// Message is a request for a signer, or a response for a verifier.
type Message struct {
	Method string
	// URL is that of the request. A verifier's has no credential.
	URL    *url.URL
	Status int // 0 in a request
	Header http.Header
	// Body is nil for a stream, and else not. A response's is decompressed.
	Body []byte
}

// WithSigner has sign run last before each attempt, with the credentials in
// place. It may add headers, and replace a Body that is not nil. What it adds is
// treated as a credential, and a journal holds the request as it was before.
//
// A change to the method, URL, idempotency key or precondition is KindInvalid.
// If sign fails, the attempt is not sent. Requests to other origins are not signed.
func WithSigner(sign func(context.Context, *Message) error) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Signer = sign })
}

// WithVerifier has verify run on each response, an error too, before it is
// decoded or stored. It may change the headers, and replace a Body that is not nil.
// If it fails, the call ends as KindIntegrity with the outcome Unknown; so let it
// pass what is never signed and should be repeated, such as a gateway's 503.
func WithVerifier(verify func(context.Context, *Message) error) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Verifier = verify })
}

// ShowMessages lets errors print and log the API's Message, less any credential.
// It may echo personal data from the request.
func ShowMessages() ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.ShowMessages = true })
}

// StaleCredential returns, within a credential func, the value that has just got a
// 401, or "". A func that caches should then drop it. If it gives another, the
// request goes once more.
func StaleCredential(ctx context.Context) string {
	if stale, ok := ctx.Value(settings.StaleKey{}).(func() string); ok {
		return stale()
	}
	return ""
}
