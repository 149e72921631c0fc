package soak_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// round is fresh servers, and what their clients were told.
type round struct {
	shop   *catalogoserver.Server
	store  *artifactsserver.Server
	gifts  *giftShop
	depot  *depot
	blob   *io.SectionReader
	digest string // of blob

	mu sync.Mutex
	// outcomes are those of writes by key or name, and of uploads by digest.
	outcomes map[string]runtime.Outcome
	earlier  map[string]runtime.Outcome // those of the round before
	// openDrafts is how many failed uploads may have left a draft.
	openDrafts int
}

func (s *site) begin(t *testing.T, number uint64, before *round) *round {
	r := &round{
		shop: catalogoserver.New(), store: artifactsserver.New(artifactsserver.Config{SliceLength: partSize}),
		gifts: &giftShop{}, depot: newDepot(s.url + "/depot"),
		blob: artifactsserver.Synthetic(number, largestBlob), outcomes: map[string]runtime.Outcome{},
	}
	if before != nil {
		r.earlier = before.outcomes
	}
	r.digest = r.store.Put("seed", r.blob)
	r.outcomes[r.digest] = runtime.Applied
	shop := r.shop
	subscribe(t, shop, s.url+"/hooks")
	shop.InjectFunc(func(r *http.Request) catalogoserver.Fault {
		if strings.HasPrefix(r.URL.Path, "/analises/") && rand.IntN(3) == 0 {
			shop.FinishAnalyses()
		}
		return sometimes(0.1, catalogoserver.CutBefore, catalogoserver.TooManyRequests, catalogoserver.Unavailable,
			catalogoserver.LoseResponse, catalogoserver.CutMidBody, catalogoserver.UnavailableAfter)
	})
	routes := http.NewServeMux()
	for prefix, server := range map[string]http.Handler{
		"/shop": r.shop, "/token": s.issuer(r.shop), "/store": artifactsserver.Faulty(r.store, transferFault),
		"/gifts": artifactsserver.Faulty(r.gifts.routes(), faultsIn(0.2)), "/depot": artifactsserver.Faulty(r.depot.routes(), faultsIn(0.05)),
		"/hooks": artifactsserver.Faulty(s.inbox.routes, deliveryFault),
	} {
		routes.Handle(prefix+"/", http.StripPrefix(prefix, server))
	}
	s.current.Store(routes)
	return r
}

func (s *site) empty(r *round) {
	s.current.Store(http.NewServeMux())
	r.shop, r.store, r.gifts, r.depot, r.blob, r.earlier = nil, nil, nil, nil, nil, nil
}

// issuer gives tokens for five seconds, and revokes half of them after two. The
// next round knows none.
func (s *site) issuer(shop *catalogoserver.Server) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.tally.add(entry{r.Header.Get("X-Protocol"), tokens, ""}, 1)
		life := []time.Duration{2 * time.Second, 5 * time.Second}[rand.IntN(2)]
		token := shop.Issue(catalogoserver.Credential{Company: catalogoserver.DefaultCompany, Expires: time.Now().Add(life)})
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": 5}`, token)
	})
}

func transferFault(r *http.Request) artifactsserver.Fault {
	if strings.HasSuffix(r.URL.Path, "/content") && rand.Float64() < 0.005 {
		return artifactsserver.FlipByte(rand.IntN(partSize))
	}
	return faultsIn(0.05)(r)
}

// faultsIn spoils that share of the requests, before or after their effect.
func faultsIn(share float64) func(*http.Request) artifactsserver.Fault {
	return func(*http.Request) artifactsserver.Fault {
		return sometimes(share, artifactsserver.LoseRequest, artifactsserver.LoseResponse,
			artifactsserver.CutResponse(rand.IntN(partSize)), artifactsserver.Refuse(http.StatusServiceUnavailable))
	}
}

func sometimes[T any](share float64, faults ...T) (none T) {
	if rand.Float64() < share {
		return faults[rand.IntN(len(faults))]
	}
	return none
}

// told books what a caller was told of a write.
func (r *round) told(id string, outcome runtime.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcomes[id] = outcome
}

func (r *round) mayHaveLeftDraft() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.openDrafts++
}

// audit compares what the servers did with what the callers were told. An
// upload with a wrong byte is an effect that no call accounts for.
func (r *round) audit(t *testing.T) {
	effects := map[string]int{}
	for _, effect := range r.shop.Ledger() {
		if effect.Operation != "createWebhook" {
			effects[effect.Key]++
		}
	}
	for _, ids := range [][]string{slices.Collect(maps.Values(r.store.Digests())), r.gifts.made.all(), r.depot.published.all()} {
		for _, id := range ids {
			effects[id]++
		}
	}
	for id := range effects {
		_, known := r.outcomes[id]
		// A request of the round before may land late, on servers that never knew its key.
		if before, late := r.earlier[id]; !known && (!late || before == runtime.Rejected || before == runtime.NotSent) {
			t.Errorf("no call accounts for the effect %s", id)
		}
	}
	for id, outcome := range r.outcomes {
		if n := effects[id]; n > 1 || outcome != runtime.Unknown && (n == 1) != (outcome == runtime.Applied) {
			t.Errorf("the write %s had %d effects, and the outcome %v", id, n, outcome)
		}
	}
	if open := len(r.store.Drafts()); open > r.openDrafts {
		t.Errorf("%d failed uploads left %d drafts", r.openDrafts, open)
	}
}
