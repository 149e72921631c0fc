package probing

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/probe"
)

// sandbox is only a name: connections are pipes.
const sandbox = "127.0.0.1:1"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contractOf(t *testing.T, document string, overlays ...string) *contract.API {
	t.Helper()
	api, _, err := generator.Contract(generator.Source{Document: document, Overlays: overlays, Examples: true})
	must(t, err)
	return api
}

// pipes is a listener that fake time can pass over.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// outcome is a run of the probe.
type outcome struct {
	*probe.Report
	err error
}

// ask probes a handler under fake time, and holds every run to its plan.
func ask(t *testing.T, api *contract.API, handler func() http.Handler, opts probe.Options) (got outcome) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var requests atomic.Int64
		listener, next := make(pipes), handler()
		server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			next.ServeHTTP(w, r)
		})}
		go func() { _ = server.Serve(listener) }()
		defer func() { _ = server.Shutdown(context.Background()) }()
		opts.Server = "http://" + sandbox + opts.Server
		opts.Transport = &http.Transport{DisableKeepAlives: true, DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
			if address != sandbox {
				t.Errorf("the probe dialled %s", address)
			}
			near, far := net.Pipe()
			listener <- far
			return near, nil
		}}
		plan, err := probe.NewPlan(api, opts)
		must(t, err)
		got.Report, got.err = plan.Run(t.Context())
		if sent := int(requests.Load()); sent != got.Requests || sent > plan.Requests() {
			t.Errorf("%d requests arrived, %d are reported and %d were planned", sent, got.Requests, plan.Requests())
		}
	})
	return got
}

func serving(handler http.HandlerFunc) func() http.Handler {
	return func() http.Handler { return handler }
}

func (o outcome) finding(check string) probe.Finding {
	for _, finding := range o.Findings {
		if finding.Check == check {
			return finding
		}
	}
	return probe.Finding{}
}

// want takes a result, a colon and a part of the detail.
func (o outcome) want(t *testing.T, check, want string) {
	t.Helper()
	must(t, o.err)
	result, detail, _ := strings.Cut(want, ": ")
	if got := o.finding(check); string(got.Result) != result || !strings.Contains(got.Detail, detail) {
		t.Errorf("%s should be %q:\n%s", check, want, o.Table())
	}
}

// applied returns an operation as it is under the saved overlay.
func (o outcome) applied(t *testing.T, document, id string) *contract.Operation {
	t.Helper()
	text, err := o.Overlay()
	must(t, err)
	name := filepath.Join(t.TempDir(), "probed.yaml")
	must(t, os.WriteFile(name, text, 0o600))
	for _, op := range contractOf(t, document, name).Operations {
		if op.ID == id {
			return op
		}
	}
	t.Fatalf("there is no %s", id)
	return nil
}
