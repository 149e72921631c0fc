package simulation

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestTraitsDecideWhatASecondRequestGets(t *testing.T) {
	for name, test := range map[string]struct {
		traits          Traits
		first           Mishap
		token           string
		status, effects int
	}{
		"a replay":             {Traits{}, Mishap{}, "a", 201, 1},
		"credential scope":     {Traits{}, Mishap{}, "b", 201, 2},
		"account scope":        {Traits{AccountScope: true}, Mishap{}, "b", 201, 1},
		"applied as an error":  {Traits{AppliedAsError: true}, Mishap{}, "a", 409, 1},
		"validation first":     {Traits{ValidatesFirst: true, Spent: 412}, Mishap{}, "a", 412, 1},
		"the key first":        {Traits{Spent: 412}, Mishap{}, "a", 201, 1},
		"a stored 500":         {Traits{Stores500: true}, Mishap{Fault: FailsLate}, "a", 500, 1},
		"a 500 rolled back":    {Traits{}, Mishap{Fault: FailsLate}, "a", 201, 1},
		"a gateway's own 200":  {Traits{AppliedAsError: true}, Mishap{Status: 200, Hollow: HollowNull}, "a", 201, 1},
		"a 504 after the work": {Traits{AppliedAsError: true}, Mishap{Status: 504, Forwarded: true}, "a", 409, 1},
	} {
		t.Run(name, func(t *testing.T) {
			test.traits.Lifetime = time.Hour
			mishaps := make(chan Mishap, 1)
			mishaps <- test.first
			close(mishaps)
			server := NewServer(test.traits, func(*http.Request) Mishap { return <-mishaps })
			listener := httptest.NewServer(server)
			defer listener.Close()
			var status int
			for _, token := range []string{"a", test.token} {
				req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, listener.URL+"/orders/order", strings.NewReader(`{"deed":"d"}`))
				if err != nil {
					t.Fatal(err)
				}
				req.Header = http.Header{"Authorization": {"Bearer " + token}, keyHeader: {"k"}}
				response, err := listener.Client().Do(req)
				if err != nil {
					t.Fatal(err)
				}
				response.Body.Close()
				status = response.StatusCode
			}
			if effects := len(server.Effects("d")); status != test.status || effects != test.effects {
				t.Errorf("got %d and %d effects, want %d and %d", status, effects, test.status, test.effects)
			}
		})
	}
}
