package probing

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/generator/probe"
	sim "github.com/tenaz-go/tenaz/golden/simulation"
)

var servers = flag.Int("servers", 500, "how many servers of the family to probe, in calm and in rough weather each")

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// isSound is the truth about a server.
func isSound(s sim.Traits, check string) bool {
	switch check {
	case probe.KeyConflict:
		return s.Flaw != sim.IgnoresKeys && s.Flaw != sim.IgnoresBody
	case probe.KeyInFlight:
		return s.Flaw != sim.IgnoresKeys && s.Flaw != sim.RacesTwins
	case probe.KeyScope:
		return s.Flaw != sim.IgnoresKeys && s.AccountScope
	}
	return check == probe.ErrorCode || s.Flaw != sim.IgnoresKeys
}

// hidden says why the answers of a server cannot show the truth, or is "".
func hidden(s sim.Traits, check string) string {
	honours := s.Flaw != sim.IgnoresKeys
	alike := s.Receipts == sim.Empty || s.Receipts == sim.Echoing || s.Receipts == sim.Upserted
	marked := honours && (s.MarksReplays || s.AppliedAsError)
	switch {
	case check == probe.ErrorCode:
	case check == probe.KeyConflict:
		if s.Flaw == sim.IgnoresBody && s.AppliedAsError {
			return "another body is refused as the same one is"
		}
	case s.Spent != 0 && (!honours || s.ValidatesFirst) && check != probe.KeyInFlight:
		return "a repeat is refused as a new key is"
	case s.Spent != 0 && check == probe.KeyInFlight && !isSound(s, check):
		return "the second twin is refused as a new key is"
	case alike && !marked && (check != probe.KeyInFlight || !isSound(s, check) || s.Twin == sim.TwinWaits) && (s.Spent == 0 || check != probe.KeyReplay):
		return "all receipts are alike"
	case alike && check == probe.KeyInFlight && s.Spent != 0 && s.ValidatesFirst && s.Twin == sim.TwinWaits:
		return "all receipts are alike"
	}
	return ""
}

// weather deals each request some work and, if it is rough, now and then a failure.
func weather(r *rand.Rand, rough bool) func(*http.Request) sim.Mishap {
	var mu sync.Mutex
	return func(*http.Request) sim.Mishap {
		mu.Lock()
		defer mu.Unlock()
		m := sim.Mishap{}
		if rough && r.IntN(5) == 0 {
			m = pick(r,
				sim.Mishap{Status: 429, RetryAfter: 3 * time.Second}, sim.Mishap{Status: 503, RetryAfter: 45 * time.Second},
				sim.Mishap{Status: 502, Forwarded: true}, sim.Mishap{Status: 504}, sim.Mishap{Status: 302}, sim.Mishap{Status: 307},
				sim.Mishap{Status: 200, Hollow: pick(r, sim.HollowPage, sim.HollowObject, sim.HollowEnvelope, sim.HollowNull)},
				sim.Mishap{Fault: sim.FailsEarly}, sim.Mishap{Fault: sim.FailsLate})
		}
		m.Work = time.Duration(1+r.IntN(700)) * time.Millisecond
		return m
	}
}

func TestTheFamilyOfServersIsJudgedRightly(t *testing.T) {
	api := contractOf(t, "../simulation/api/openapi.yaml")
	for _, rough := range []bool{false, true} {
		counts := map[string]int{}
		for seed := range *servers {
			r := rand.New(rand.NewPCG(uint64(seed), 17))
			traits := sim.DrawTraits(r)
			traits.Flaw = pick(r, "", "", sim.IgnoresKeys, sim.IgnoresBody, sim.RacesTwins)
			traits.Receipts = pick(r, "", "", sim.Stamped, sim.Present, sim.Empty, sim.Echoing, sim.Upserted)
			write := sim.DrawDeclared(r, traits).OperationID()
			var server *sim.Server
			got := ask(t, api, func() http.Handler {
				server = sim.NewServer(traits, weather(r, rough))
				return server
			}, probe.Options{
				Writes: []string{write}, Credentials: map[string][]string{"bearerAuth": {"first-token", "second-token"}},
				Bodies: map[string][][]byte{write: {[]byte(`{"deed": "a1", "revision": 1}`), []byte(`{"deed": "b1", "revision": 1}`)}},
			})
			if got.err != nil && rough {
				continue
			}
			must(t, got.err)
			effects := 0
			for _, deed := range []string{"a1", "a2", "a3", "a4", "a5", "a6", "b1"} {
				effects += len(server.Effects(deed))
			}
			if effects > 0 && effects > got.Created[0].AtMost {
				t.Errorf("seed %d: %d effects, and the report has %v", seed, effects, got.Created)
			}
			for _, f := range got.Findings {
				sound, why := isSound(traits, f.Check), hidden(traits, f.Check)
				counts[fmt.Sprintf("%-13s sound=%-5t %s", f.Check, sound, f.Result)]++
				if f.Result == probe.Holds && !sound || f.Result == probe.Fails && sound || f.Result == probe.Unclear && !rough && why == "" {
					t.Errorf("seed %d, rough %t: %s %s: %s\n%s of %+v", seed, rough, f.Check, f.Result, f.Detail, write, traits)
				}
			}
		}
		for _, kind := range slices.Sorted(maps.Keys(counts)) {
			t.Logf("rough=%t %s %d", rough, kind, counts[kind])
		}
	}
}
