package catalogoserver

import (
	"net/http"
	"strconv"
	"sync"
)

// Fault is a way for one request to go wrong.
type Fault int

// The faults.
const (
	NoFault Fault = iota

	// These come before the request is handled, so it has no effect.
	CutBefore       // the connection closes
	TooManyRequests // 429
	Unavailable     // 503

	// These come after, so a write has been applied.
	LoseResponse     // the connection closes before the status line
	CutMidBody       // it closes after half the body; a response without one is lost
	UnavailableAfter // 503, as from a proxy that gave up waiting
)

type faults struct {
	mu       sync.Mutex
	queue    []Fault
	choose   func(*http.Request) Fault
	requests int
}

// Inject queues faults: each of the coming requests takes one.
func (s *Server) Inject(faults ...Fault) {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.queue = append(s.faults.queue, faults...)
}

// InjectFunc has choose decide for each request that finds the queue of
// [Server.Inject] empty. It is called concurrently, and may block to hold a
// request back. Nil removes it.
func (s *Server) InjectFunc(choose func(*http.Request) Fault) {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.choose = choose
}

// Requests counts the requests that have reached an operation, whatever came
// of them.
func (s *Server) Requests() int {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	return s.faults.requests
}

func (f *faults) next(r *http.Request) Fault {
	f.mu.Lock()
	f.requests++
	fault, choose := NoFault, f.choose
	if len(f.queue) > 0 {
		fault, f.queue, choose = f.queue[0], f.queue[1:], nil
	}
	f.mu.Unlock()
	if choose != nil {
		return choose(r)
	}
	return fault
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, rt route) {
	fault := s.faults.next(r)
	var answer reply
	if fault == NoFault || fault >= LoseResponse {
		answer = s.handle(w, r, rt)
	}
	switch fault {
	case TooManyRequests:
		w.Header().Set("Retry-After", s.RetryAfter)
		answer = refuse(http.StatusTooManyRequests, "LIMITE_EXCEDIDO", "Too many requests.")
	case Unavailable, UnavailableAfter:
		w.Header().Set("Retry-After", s.RetryAfter)
		answer = refuse(http.StatusServiceUnavailable, "SERVICO_INDISPONIVEL", "Come back shortly.")
	case CutMidBody:
		if len(answer.body) > 0 {
			w.Header().Set("Content-Length", strconv.Itoa(len(answer.body)))
			answer.body = answer.body[:len(answer.body)/2]
			answer.send(w)
			_ = http.NewResponseController(w).Flush() // the connection is dropped either way
		}
		panic(http.ErrAbortHandler)
	case CutBefore, LoseResponse:
		panic(http.ErrAbortHandler) // net/http's way to drop a connection or stream, unlogged
	}
	answer.send(w)
}
