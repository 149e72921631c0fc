package soak_test

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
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

// site is every API behind nginx, behind Toxiproxy.
type site struct {
	url     string
	roots   *x509.CertPool
	current atomic.Pointer[http.ServeMux]
	tally   tally
	inbox   *inbox
}

func newSite(t *testing.T) *site {
	s := &site{tally: tally{counts: map[entry]int64{}}}
	s.inbox = newInbox(t, &s.tally)
	s.current.Store(http.NewServeMux())
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.tally.add(entry{r.Header.Get("X-Protocol"), requests, ""}, 1)
		s.current.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(backend.Close)
	address, roots := servers.NginxTLS(t, fmt.Sprintf(proxyDirectives, backend.URL))
	s.url, s.roots = strings.Replace(servers.Toxiproxy(t, address, toxics...), "http:", "https:", 1), roots
	http.DefaultClient.CloseIdleConnections() // to Toxiproxy's control port
	return s
}
