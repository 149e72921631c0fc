package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

const token = "secret-token"

type object = map[string]any

// A fault is what becomes of a request.
type fault struct {
	applied bool // whether the server acts on it
	status  int  // what the client gets; with 0 the connection breaks
	begun   bool // whether half of the true response comes before that break
}

// site is what the vendors' servers share. No vendor says that a completion may
// be repeated, so each server does the worst, and publishes again.
type site struct {
	t *testing.T

	mu        sync.Mutex
	faults    func(step string, nth int) *fault
	requests  map[string]int // by step
	published [][]byte
	aborted   int
}

func newSite(t *testing.T) *site {
	return &site{t: t, requests: map[string]int{}}
}

func (s *site) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// strike gives the fault to the requests of a step from first to last, counted from 1.
func (s *site) strike(step string, first, last int, f fault) {
	s.locked(func() {
		s.faults = func(at string, nth int) *fault {
			if at == step && first <= nth && nth <= last {
				return &f
			}
			return nil
		}
	})
}

func (s *site) heal() { s.locked(func() { s.faults = nil }) }

func (s *site) count(step string) (n int) {
	s.locked(func() { n = s.requests[step] })
	return n
}

// A handler returns a status and a JSON value. It runs under the site's lock.
type handler func(header http.Header, r *http.Request, body []byte) (int, any)

// step serves one step of an upload to requests with exactly that Authorization.
func (s *site) step(name, authorization string, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if got := r.Header.Get("Authorization"); got != authorization {
			s.t.Errorf("%s has the Authorization %q", name, got)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		s.requests[name]++
		var f *fault
		if s.faults != nil {
			f = s.faults(name, s.requests[name])
		}
		header, status, text := http.Header{}, 0, []byte(nil)
		if f == nil || f.applied {
			var value any
			if status, value = handle(header, r, body); value != nil {
				header.Set("Content-Type", "application/json")
				text, _ = json.Marshal(value)
				header.Set("Content-Length", strconv.Itoa(len(text)))
			}
		}
		switch {
		case f == nil:
			maps.Copy(w.Header(), header)
			w.WriteHeader(status)
			w.Write(text)
		case f.status != 0:
			w.WriteHeader(f.status)
		case f.begun && text != nil:
			maps.Copy(w.Header(), header)
			w.WriteHeader(status)
			w.Write(text[:len(text)/2])
			w.(http.Flusher).Flush()
			fallthrough
		default:
			panic(http.ErrAbortHandler)
		}
	}
}

// wrong refuses a request that the vendor's documentation forbids, and fails the test.
func (s *site) wrong(format string, args ...any) (int, any) {
	s.t.Errorf(format, args...)
	return http.StatusBadRequest, object{"message": "bad request"}
}

func (s *site) serve(mux *http.ServeMux) string {
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.t.Errorf("there is no %s %s", r.Method, r.URL.Path)
		http.NotFound(w, r)
	})
	server := httptest.NewServer(mux)
	s.t.Cleanup(server.Close)
	return server.URL
}

// wantPublished checks that the content, and nothing else, was published that often.
func (s *site) wantPublished(times int, content []byte) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.published) != times {
		s.t.Errorf("published %d times, want %d; the requests were %v", len(s.published), times, s.requests)
	}
	for _, got := range s.published {
		if !bytes.Equal(got, content) {
			s.t.Errorf("the %d bytes published are not the %d sent", len(got), len(content))
		}
	}
}

// decode reads a JSON request that has no members but those of into.
func decode(r *http.Request, body []byte, into any) bool {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") && decoder.Decode(into) == nil
}

// options make a client that can reach only this machine, and keeps its journal in folder.
func (s *site) options(folder string, more ...runtime.ClientOption) []runtime.ClientOption {
	transport := &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		if host, _, _ := net.SplitHostPort(address); !net.ParseIP(host).IsLoopback() {
			s.t.Errorf("the client wants %s", address)
			return nil, fmt.Errorf("%s is not on this machine", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	s.t.Cleanup(transport.CloseIdleConnections)
	client := &http.Client{Transport: transport}
	j, err := journal.Open(folder)
	check(s.t, err)
	return append(more, runtime.WithHTTPClient(client), runtime.WithOtherOrigins(client), runtime.WithLogger(slog.New(slog.DiscardHandler)),
		runtime.WithJournal(j, "lab"), runtime.WithRetry(runtime.Retry{BaseDelay: time.Millisecond}))
}

// sender is an upload of any vendor. A result is given as the size that it shows.
type sender struct {
	send   func(content []byte, opts ...runtime.CallOption) (int64, error)
	resume func(id string, content []byte) (int64, error)
	abort  func(id string) error
}

func senderOf[R any](t *testing.T, u *upload.Upload[R], size func(*R) int64) sender {
	source := func(content []byte) *io.SectionReader {
		return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	}
	shown := func(result *R, err error) (int64, error) {
		if err != nil {
			return 0, err
		}
		return size(result), nil
	}
	return sender{
		send: func(content []byte, opts ...runtime.CallOption) (int64, error) {
			return shown(u.Send(t.Context(), source(content), opts...))
		},
		resume: func(id string, content []byte) (int64, error) {
			return shown(u.Resume(t.Context(), id, source(content)))
		},
		abort: func(id string) error { return u.Abort(t.Context(), id) },
	}
}

func random(size int) []byte {
	content := make([]byte, size)
	rand.NewChaCha8([32]byte{}).Read(content)
	return content
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
