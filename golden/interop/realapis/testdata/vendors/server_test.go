package driver

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
)

// address is never dialled: connections are pipes, so that time can be fake.
const address = "http://127.0.0.1"

// start is when each scenario begins. Fake time starts in 2000, whose Unix times
// are small enough to pass for a number of seconds to wait.
var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type answer struct {
	status int
	body   string
	header map[string]string
}

type request struct {
	path, key, token, body string
	at                     time.Time
}

// entry is the first request under a key. Its answer is zero while it runs.
type entry struct {
	request
	answer answer
}

// vendor is what one vendor documents of its server, and a write of its client.
type vendor struct {
	keyHeader, tokenHeader string
	accountScope           bool // where the scope is not documented, the server has the narrower one
	lifetime               time.Duration
	lock                   time.Duration // how long a running request holds back its twin; zero if none is held
	storesFailures         bool
	unauthorized           answer

	check func(request) answer // optional; a refusal before the key is looked up
	made  func(effect int) answer
	known func(first entry, r request) answer

	// write makes the call with a new client, and returns the id of what it made.
	write func(s *server, amount int64, opts ...runtime.CallOption) (string, error)
}

// turn is what befalls one request.
type turn struct {
	cut     bool          // the connection breaks, and the server works on
	refused answer        // given before the key is looked up
	takes   time.Duration // of the work
	fails   answer        // given after the work has had its effect
	rotate  bool          // the credential is revoked once this request is in
}

// server keeps keys as its vendor does, and counts effects.
type server struct {
	vendor
	t       *testing.T
	options []runtime.ClientOption

	mu            sync.Mutex
	turns         []turn
	valid, cached string // the server's credential, and the one that the client has
	entries       map[string]*entry
	requests      []request
	statuses      []int // by request; zero where the answer was lost
	effects       int
}

// scenario runs f in fake time, with a server whose first requests take the turns.
func scenario(t *testing.T, name string, v vendor, turns []turn, f func(*testing.T, *server)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(start))
			s := &server{vendor: v, t: t, turns: turns, valid: "old", cached: "old", entries: map[string]*entry{}}
			listener := make(pipes)
			go http.Serve(listener, s)
			transport := &http.Transport{DialContext: listener.dial}
			s.options = []runtime.ClientOption{
				runtime.WithHTTPClient(&http.Client{Transport: transport}),
				runtime.WithLogger(slog.New(slog.DiscardHandler)),
			}
			defer func() {
				time.Sleep(time.Minute) // for work that outlives its connection
				transport.CloseIdleConnections()
				close(listener)
			}()
			f(t, s)
		})
	})
}

type pipes chan net.Conn

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	p <- server
	return client, nil
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (pipes) Close() error   { return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := must(io.ReadAll(r.Body))
	token := strings.TrimPrefix(r.Header.Get(s.tokenHeader), "Bearer ")
	req := request{r.URL.Path, r.Header.Get(s.keyHeader), token, string(body), time.Now()}

	s.mu.Lock()
	defer s.mu.Unlock()
	n := len(s.requests)
	s.requests, s.statuses = append(s.requests, req), append(s.statuses, 0)
	var now turn
	if n < len(s.turns) {
		now = s.turns[n]
	}
	if now.cut {
		conn, _, _ := http.NewResponseController(w).Hijack()
		conn.Close()
	}
	a := s.answer(req, now)
	if now.cut {
		return
	}
	s.statuses[n] = a.status
	w.Header().Set("Content-Type", "application/json")
	for name, value := range a.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(a.status)
	io.WriteString(w, a.body)
}

func (s *server) answer(r request, now turn) answer {
	if r.token != s.valid {
		return s.unauthorized
	}
	if now.rotate {
		s.valid = "new"
	}
	if now.refused.status != 0 {
		return now.refused
	}
	if s.check != nil {
		if refusal := s.check(r); refusal.status != 0 {
			return refusal
		}
	}

	id := r.key
	if !s.accountScope {
		id += " " + r.token
	}
	if first := s.entries[id]; first != nil && time.Since(first.at) < s.lifetime {
		for first.answer.status == 0 && time.Since(first.at) < s.lock {
			s.sleep(200 * time.Millisecond)
		}
		if first.answer.status != 0 || s.lock == 0 {
			return s.known(*first, r)
		}
	}

	e := &entry{request: r}
	if r.key != "" {
		s.entries[id] = e
	}
	s.effects++
	a := s.made(s.effects)
	s.sleep(now.takes)
	if now.fails.status != 0 {
		a = now.fails
		if !s.storesFailures {
			delete(s.entries, id)
		}
	}
	e.answer = a
	return a
}

// sleep lets other requests in meanwhile.
func (s *server) sleep(d time.Duration) {
	s.mu.Unlock()
	defer s.mu.Lock()
	time.Sleep(d)
}

// token is the client's credential func. It learns of a rotation from a 401.
func (s *server) token(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if runtime.StaleCredential(ctx) == s.cached {
		s.cached = s.valid
	}
	return s.cached, nil
}

// rotate gives both sides a new credential.
func (s *server) rotate() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.valid, s.cached = "new", "new"
}

func (s *server) with(credential runtime.ClientOption) []runtime.ClientOption {
	return append(slices.Clone(s.options), credential)
}

// saw checks the effects and each answer's status, and that all requests had one key.
func (s *server) saw(effects int, statuses ...int) []request {
	s.t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.effects != effects || !slices.Equal(s.statuses, statuses) {
		s.t.Fatalf("%d effects and the statuses %v, want %d and %v", s.effects, s.statuses, effects, statuses)
	}
	for _, r := range s.requests {
		if r.key != s.requests[0].key {
			s.t.Errorf("the keys %q and %q", s.requests[0].key, r.key)
		}
	}
	return slices.Clone(s.requests)
}

// makes checks that the write returns the first effect.
func (s *server) makes(opts ...runtime.CallOption) {
	s.t.Helper()
	if id, err := s.write(s, 100, opts...); id != "1" || err != nil {
		s.t.Errorf("made %q, %v; want the first effect", id, err)
	}
}

// fails checks that the write fails with the outcome.
func (s *server) fails(outcome runtime.Outcome, opts ...runtime.CallOption) *runtime.Error {
	s.t.Helper()
	_, err := s.write(s, 100, opts...)
	return failure(s.t, err, outcome)
}

func failure(t *testing.T, err error, outcome runtime.Outcome) *runtime.Error {
	t.Helper()
	e, ok := errors.AsType[*runtime.Error](err)
	if !ok || e.Outcome != outcome {
		t.Fatalf("got %v, want the outcome %v", err, outcome)
	}
	return e
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
