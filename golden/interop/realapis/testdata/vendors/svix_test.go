package driver

import (
	"fmt"
	"testing"
	"time"

	"driver/svix"

	"github.com/tenaz-go/tenaz/runtime"
)

// From server/svix-server/src/core/idempotency.rs in https://github.com/svix/svix-webhooks.
var svixAPI = vendor{
	keyHeader: "Idempotency-Key", tokenHeader: "Authorization", lifetime: 12 * time.Hour, lock: 5 * time.Second,
	unauthorized: answer{status: 401, body: `{"code":"authentication_failed","detail":"Invalid token"}`},
	made: func(n int) answer {
		return answer{status: 202, body: fmt.Sprintf(`{"id":"%d","eventType":"order.paid"}`, n)}
	},
	known: func(first entry, _ request) answer { return first.answer },
	write: func(s *server, amount int64, opts ...runtime.CallOption) (string, error) {
		client := must(svix.New(address, s.with(svix.WithHTTPBearerFunc(s.token))...))
		message, err := client.V1MessageCreate(s.t.Context(), "app_1", &svix.V1MessageCreateParams{
			Body: svix.MessageIn{EventType: "order.paid", Payload: fmt.Appendf(nil, `{"amount":%d}`, amount)},
		}, opts...)
		if err != nil {
			return "", err
		}
		return message.Body.ID, nil
	},
}

func TestSvix(t *testing.T) {
	testKeys(t, svixAPI, 202)

	scenario(t, "twin is held for 4 s", svixAPI, []turn{{cut: true, takes: 4 * time.Second}}, func(t *testing.T, s *server) {
		s.makes()
		s.saw(1, 0, 202)
	})

	// These two are the limit that docs/profiles.md states, and its way out.
	tooSlow := []turn{{cut: true, takes: 6 * time.Second}}
	scenario(t, "twin runs after 5 s, unseen", svixAPI, tooSlow, func(t *testing.T, s *server) {
		if id, err := s.write(s, 100); id != "2" || err != nil {
			t.Errorf("made %q, %v; want the second effect", id, err)
		}
		s.saw(2, 0, 202)
	})
	scenario(t, "a later repeat gets the replay", svixAPI, tooSlow, func(t *testing.T, s *server) {
		s.makes(runtime.WithRetry(runtime.Retry{BaseDelay: time.Minute, MaxDelay: time.Minute}))
		s.saw(1, 0, 202)
	})

	broken := answer{status: 500, body: `{"code":"server_error","detail":"Internal error"}`}
	scenario(t, "500 is not stored, so not repeated", svixAPI, []turn{{fails: broken}}, func(t *testing.T, s *server) {
		s.fails(runtime.Unknown)
		s.saw(1, 500)
	})
}
