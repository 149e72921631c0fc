package servers

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
)

// Toxic is a fault that Toxiproxy applies to connections. Its README lists the
// types and their attributes.
type Toxic struct {
	Type string `json:"type"`
	// Stream is "upstream" for what the client sends, or "downstream".
	Stream     string           `json:"stream"`
	Attributes map[string]int64 `json:"attributes"`
	// Toxicity is the share of connections that it strikes. Zero is all.
	Toxicity float64 `json:"toxicity,omitzero"`
}

// CutAfter closes each connection once that many bytes have passed on stream.
func CutAfter(stream string, bytes int64) Toxic {
	return Toxic{Type: "limit_data", Stream: stream, Attributes: map[string]int64{"bytes": bytes}}
}

// Toxiproxy starts a proxy to the server at the http URL upstream, and returns
// the base URL that leads through it.
func Toxiproxy(t testing.TB, upstream string, toxics ...Toxic) string {
	t.Helper()
	path, control := program(t, "toxiproxy-server"), freeAddress(t)
	host, port, _ := net.SplitHostPort(control)
	start(t, exec.Command(path, "-host", host, "-port", port), control)

	address := freeAddress(t)
	post(t, "http://"+control+"/proxies", map[string]string{
		"name": "only", "listen": address, "upstream": strings.TrimPrefix(upstream, "http://"),
	})
	for _, toxic := range toxics {
		post(t, "http://"+control+"/proxies/only/toxics", toxic)
	}
	return "http://" + address
}

// post speaks to the control API. Toxiproxy's own client cannot share a module
// with tusd.
func post(t testing.TB, url string, value any) {
	t.Helper()
	body, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		reason, _ := io.ReadAll(resp.Body)
		t.Fatalf("POST %s: %s: %s", url, resp.Status, reason)
	}
}
