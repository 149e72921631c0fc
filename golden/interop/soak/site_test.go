package soak_test

import (
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime"
)

const (
	partSize    = 256 << 10
	largestBlob = 2 << 20
)

// Connections end early, so that new ones keep drawing their toxics.
const proxyDirectives = `keepalive_requests 40; client_max_body_size 0;
	location / {
		proxy_pass %s; proxy_http_version 1.1; proxy_buffering off; proxy_request_buffering off;
		proxy_set_header X-Protocol $server_protocol;
	}`

var toxics = []servers.Toxic{
	{Type: "limit_data", Stream: "downstream", Toxicity: 0.4, Attributes: map[string]int64{"bytes": 700_000}},
	{Type: "limit_data", Stream: "upstream", Toxicity: 0.4, Attributes: map[string]int64{"bytes": 1_500_000}},
	{Type: "reset_peer", Stream: "downstream", Toxicity: 0.05, Attributes: map[string]int64{"timeout": 20}},
	{Type: "timeout", Stream: "downstream", Toxicity: 0.01, Attributes: map[string]int64{"timeout": 5000}},
	{Type: "latency", Stream: "downstream", Toxicity: 0.2, Attributes: map[string]int64{"latency": 5, "jitter": 5}},
}

// site is both APIs behind nginx, behind Toxiproxy.
type site struct {
	url     string
	roots   *x509.CertPool
	current atomic.Pointer[http.ServeMux]
	tally   tally
}

func newSite(t *testing.T) *site {
	s := &site{tally: tally{counts: map[string]int64{}}}
	s.current.Store(http.NewServeMux())
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.tally.add(r.Header.Get("X-Protocol")+" requests that arrived", 1)
		s.current.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(backend.Close)
	address, roots := servers.NginxTLS(t, fmt.Sprintf(proxyDirectives, backend.URL))
	s.url, s.roots = strings.Replace(servers.Toxiproxy(t, address, toxics...), "http:", "https:", 1), roots
	http.DefaultClient.CloseIdleConnections() // to Toxiproxy's control port
	return s
}

// round is fresh servers, and what their clients were told.
type round struct {
	shop  *catalogoserver.Server
	store *artifactsserver.Server
	blob  *io.SectionReader

	mu       sync.Mutex
	outcomes map[string]runtime.Outcome // of writes, by key
	earlier  map[string]runtime.Outcome // those of the round before
	uploads  map[string]bool            // whether each succeeded, by digest
}

func (s *site) begin(number uint64, before *round) *round {
	r := &round{
		shop: catalogoserver.New(), store: artifactsserver.New(artifactsserver.Config{SliceLength: partSize}),
		blob:     artifactsserver.Synthetic(number, largestBlob),
		outcomes: map[string]runtime.Outcome{}, uploads: map[string]bool{},
	}
	if before != nil {
		r.earlier = before.outcomes
	}
	r.uploads[r.store.Put("seed", r.blob)] = true
	r.shop.InjectFunc(func(*http.Request) catalogoserver.Fault {
		return sometimes(0.1, catalogoserver.CutBefore, catalogoserver.TooManyRequests, catalogoserver.Unavailable,
			catalogoserver.LoseResponse, catalogoserver.CutMidBody, catalogoserver.UnavailableAfter)
	})
	routes := http.NewServeMux()
	routes.Handle("/shop/", http.StripPrefix("/shop", r.shop))
	routes.Handle("/store/", http.StripPrefix("/store", artifactsserver.Faulty(r.store, transferFault)))
	s.current.Store(routes)
	return r
}

func (s *site) empty(r *round) {
	s.current.Store(http.NewServeMux())
	r.shop, r.store, r.blob, r.earlier = nil, nil, nil, nil
}

func transferFault(r *http.Request) artifactsserver.Fault {
	if strings.HasSuffix(r.URL.Path, "/content") && rand.Float64() < 0.005 {
		return artifactsserver.FlipByte(rand.IntN(partSize))
	}
	return sometimes(0.05, artifactsserver.LoseRequest, artifactsserver.LoseResponse,
		artifactsserver.CutResponse(rand.IntN(partSize)), artifactsserver.Refuse(http.StatusServiceUnavailable))
}

func sometimes[T any](share float64, faults ...T) (none T) {
	if rand.Float64() < share {
		return faults[rand.IntN(len(faults))]
	}
	return none
}

func (r *round) wrote(key string, outcome runtime.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcomes[key] = outcome
}

func (r *round) uploaded(digest string, succeeded bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.uploads[digest] = succeeded
}

// audit compares what the servers did with what the callers were told.
func (r *round) audit(t *testing.T) {
	effects := map[string]int{}
	for _, effect := range r.shop.Ledger() {
		effects[effect.Key]++
		_, known := r.outcomes[effect.Key]
		if _, late := r.earlier[effect.Key]; !known && !late {
			t.Errorf("no call accounts for the effect %+v", effect)
		}
	}
	for key, outcome := range r.outcomes {
		if n := effects[key]; n > 1 || outcome != runtime.Unknown && (n == 1) != (outcome == runtime.Applied) {
			t.Errorf("the write %s had %d effects, and the outcome %v", key, n, outcome)
		}
	}

	published, failures := map[string]int{}, 0
	for _, digest := range r.store.Digests() {
		published[digest]++
		if _, known := r.uploads[digest]; !known {
			t.Errorf("nobody uploaded a blob with the digest %s", digest)
		}
	}
	for digest, succeeded := range r.uploads {
		if n := published[digest]; n > 1 || succeeded && n == 0 {
			t.Errorf("the upload of %s left %d blobs", digest, n)
		}
		if !succeeded {
			failures++
		}
	}
	if open := len(r.store.Drafts()); open > failures {
		t.Errorf("%d failed uploads left %d drafts", failures, open)
	}
}
