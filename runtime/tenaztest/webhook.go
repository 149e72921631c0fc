package tenaztest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// Signer signs a delivery. The verifiers webhook.Standard, GitHub, Stripe and HMAC do.
type Signer interface {
	Sign(id string, at time.Time, body []byte) (http.Header, error)
}

// Webhook is a delivery to make.
type Webhook struct {
	// Signer may be nil, for a delivery with no signature.
	Signer Signer
	// ID defaults to a random one. Where the sender has it in the body, put it there.
	ID string
	// Time defaults to now.
	Time time.Time
	// Header has further headers, such as the one that names the event.
	Header http.Header
	// Body is sent as it is if it is a string or a []byte, and else as JSON.
	Body any
	// Twice sends it again after the first answer, as if that had been lost.
	Twice bool
}

// Deliver signs a webhook, posts it to handler with no network between, and
// returns the status of each answer.
func Deliver(t testing.TB, handler http.Handler, webhook Webhook) (statuses []int) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("tenaztest.Deliver: %v", err)
		}
	}
	body, err := webhook.bytes()
	must(err)
	signed := http.Header{}
	if webhook.Signer != nil {
		signed, err = webhook.Signer.Sign(cmp.Or(webhook.ID, rand.Text()), cmp.Or(webhook.Time, time.Now()), body)
		must(err)
	}
	for len(statuses) == 0 || len(statuses) == 1 && webhook.Twice {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "/", bytes.NewReader(body))
		must(err)
		request.Header.Set("Content-Type", "application/json")
		for _, header := range []http.Header{signed, webhook.Header} {
			for name, values := range header {
				request.Header[http.CanonicalHeaderKey(name)] = values
			}
		}
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, request)
		statuses = append(statuses, answer.Code)
	}
	return statuses
}

func (w Webhook) bytes() ([]byte, error) {
	switch body := w.Body.(type) {
	case nil:
		return nil, nil
	case string:
		return []byte(body), nil
	case []byte:
		return body, nil
	}
	return codec.Marshal(w.Body)
}
