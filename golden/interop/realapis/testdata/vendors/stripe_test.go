package driver

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"driver/stripe"

	"github.com/tenaz-go/tenaz/runtime"
)

// From https://docs.stripe.com/idempotency and https://docs.stripe.com/error-low-level.
var stripeAPI = vendor{
	keyHeader: "Idempotency-Key", tokenHeader: "Authorization",
	accountScope: true, lifetime: 24 * time.Hour, storesFailures: true,
	unauthorized: answer{status: 401, body: `{"error":{"type":"invalid_request_error","code":"api_key_expired"}}`},
	made: func(n int) answer {
		return answer{status: 200, body: fmt.Sprintf(`{"id":"%d","object":"charge"}`, n)}
	},
	known: func(first entry, r request) answer {
		switch {
		case first.body != r.body:
			return answer{status: 400, body: `{"error":{"type":"idempotency_error"}}`}
		case first.answer.status == 0:
			return answer{status: 409, body: `{"error":{"type":"invalid_request_error","code":"idempotency_key_in_use"}}`}
		}
		return answer{first.answer.status, first.answer.body, map[string]string{"Idempotent-Replayed": "true"}}
	},
	write: func(s *server, amount int64, opts ...runtime.CallOption) (string, error) {
		charge, err := stripeClient(s).PostCharges(s.t.Context(), chargeOf(amount), opts...)
		if err != nil {
			return "", err
		}
		return charge.Body.ID, nil
	},
}

func stripeClient(s *server) *stripe.Client {
	return must(stripe.New(address, s.with(stripe.WithBearerAuthFunc(s.token))...))
}

func chargeOf(amount int64) *stripe.PostChargesParams {
	return &stripe.PostChargesParams{Body: &stripe.PostChargesBody{Amount: &amount, Currency: new("usd")}}
}

func stripeError(status int, shouldRetry string) answer {
	a := answer{status: status, body: `{"error":{"type":"api_error"}}`}
	if shouldRetry != "" {
		a.header = map[string]string{"Stripe-Should-Retry": shouldRetry}
	}
	return a
}

func TestStripe(t *testing.T) {
	testKeys(t, stripeAPI, 200)

	scenario(t, "lost response, key in use and rotation", stripeAPI, []turn{slow, {rotate: true}}, func(t *testing.T, s *server) {
		charge, err := stripeClient(s).PostCharges(t.Context(), chargeOf(100))
		if err != nil || charge.Body.ID != "1" || !charge.Replayed {
			t.Errorf("got %v, want a replay of the first charge", err)
		}
		s.saw(1, 0, 409, 401, 200)
	})

	scenario(t, "key in use by another process", stripeAPI, []turn{slow}, func(t *testing.T, s *server) {
		key := s.fails(runtime.Unknown, noRepeat).Key
		time.Sleep(200 * time.Millisecond)
		s.makes(runtime.WithKey(key))
		s.saw(1, 0, 409, 200)
	})

	for _, c := range []struct {
		status      int
		shouldRetry string
		repeats     bool
		outcome     runtime.Outcome
	}{
		{400, "true", true, 0},
		{500, "true", true, 0},
		{429, "", true, 0},
		{503, "", true, 0},
		{400, "", false, runtime.Rejected},
		{429, "false", false, runtime.Rejected},
		{409, "false", false, runtime.Unknown},
		{503, "false", false, runtime.Unknown},
	} {
		turns := []turn{{refused: stripeError(c.status, c.shouldRetry)}}
		scenario(t, fmt.Sprintf("%d should-retry=%s", c.status, c.shouldRetry), stripeAPI, turns, func(t *testing.T, s *server) {
			if c.repeats {
				s.makes()
				s.saw(1, c.status, 200)
				return
			}
			s.fails(c.outcome)
			s.saw(0, c.status)
		})
	}

	scenario(t, "stored 500", stripeAPI, []turn{{fails: stripeError(500, "")}}, func(t *testing.T, s *server) {
		key := s.fails(runtime.Unknown).Key
		s.saw(1, 500)
		s.fails(runtime.Unknown, runtime.ResumeKey(key))
		s.saw(1, 500, 500)
	})

	scenario(t, "another body", stripeAPI, []turn{lost}, func(t *testing.T, s *server) {
		key := s.fails(runtime.Unknown, noRepeat).Key
		_, err := s.write(s, 200, runtime.ResumeKey(key))
		// The refusal shows that the key was used, so it cannot mean that nothing happened.
		failure(t, err, runtime.Unknown)
		if !errors.Is(err, stripe.Code("idempotency_error")) {
			t.Errorf("got %v, want the code idempotency_error", err)
		}
		s.saw(1, 0, 400)
	})

	scenario(t, "DELETE repeats without a key", stripeAPI, []turn{{refused: stripeError(503, "")}}, func(t *testing.T, s *server) {
		if _, err := stripeClient(s).DeleteCustomersCustomer(t.Context(), "cus_1", nil); err != nil {
			t.Error(err)
		}
		if key := s.saw(1, 503, 200)[0].key; key != "" {
			t.Errorf("sent the key %q", key)
		}
	})
}
