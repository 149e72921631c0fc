package webhook

import (
	"errors"
	"net/http"
	"strings"
	"time"
)

// Verifier decides whether a request comes from the sender.
//
// If it also has a method Check() error, NewWebhooks fails with that method's error.
type Verifier interface {
	// Verify returns the delivery's id, or "" if it knows of none. After an error,
	// which is logged, the request gets 401, and after a panic 500. body is all of r.Body.
	Verify(r *http.Request, body []byte) (id string, err error)
}

// Scheme is a [Verifier] that can sign as well, for tests and for senders.
type Scheme interface {
	Verifier
	// Check says what is wrong with the scheme or its secrets, if anything.
	Check() error
	// Sign returns the headers of a delivery, signed with the first secret.
	Sign(id string, at time.Time, body []byte) (http.Header, error)
}

// VerifierFunc makes a [Verifier] of a func.
type VerifierFunc func(r *http.Request, body []byte) (id string, err error)

// Verify calls f.
func (f VerifierFunc) Verify(r *http.Request, body []byte) (string, error) { return f(r, body) }

// Check refuses a nil func.
func (f VerifierFunc) Check() error {
	if f == nil {
		return errors.New("the verifier is nil")
	}
	return nil
}

// Unverified accepts every request. It is for a sender that signs nothing, and
// for an endpoint that something else guards.
func Unverified() Verifier {
	return VerifierFunc(func(*http.Request, []byte) (string, error) { return "", nil })
}

// GitHub verifies X-Hub-Signature-256 under any of the secrets. GitHub signs only
// the body, so a captured delivery can be sent again under another id, at any time.
func GitHub(secrets ...string) Scheme {
	return HMAC{Secrets: secrets, Header: "X-Hub-Signature-256", Form: "sha256={hex}", IDHeader: "X-GitHub-Delivery"}
}

// Stripe verifies Stripe-Signature under any of the secrets. The id is the event's own.
func Stripe(secrets ...string) Scheme {
	return HMAC{Secrets: secrets, Header: "Stripe-Signature", Form: "t={time},v1={hex}", Separator: ",", Signed: "{time}.{body}", IDPointer: "/id"}
}

// Standard verifies Standard Webhooks under any of the secrets, each in base64
// with or without "whsec_". It also takes the headers by Svix's names.
func Standard(secrets ...string) Scheme {
	keys := make([]string, len(secrets))
	for i, secret := range secrets {
		keys[i] = strings.TrimPrefix(secret, "whsec_")
	}
	named := func(prefix string) HMAC {
		return HMAC{
			Secrets: keys, SecretForm: "{base64}", Signed: "{id}.{time}.{body}",
			Header: prefix + "Signature", Form: "v1,{base64}", Separator: " ", IDHeader: prefix + "Id", TimeHeader: prefix + "Timestamp",
		}
	}
	return standard{named("Webhook-"), named("Svix-")}
}

type standard struct {
	HMAC
	svix HMAC
}

func (s standard) Verify(r *http.Request, body []byte) (string, error) {
	if r.Header.Get(s.Header) == "" && r.Header.Get(s.svix.Header) != "" {
		return s.svix.Verify(r, body)
	}
	return s.HMAC.Verify(r, body)
}
