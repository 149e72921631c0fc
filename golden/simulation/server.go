package simulation

import (
	"io"
	"net/http"
	"strings"
	"sync"
)

// Server is one server of the family, with the gateway in front of it. Every
// bearer token belongs to its one account until it is revoked. It finishes a
// request whose sender has hung up.
type Server struct {
	traits  Traits
	mishaps func(*http.Request) Mishap

	// mu is held while a request is served, except in pause.
	mu       sync.Mutex
	served   int
	revoked  map[string]bool
	refusals map[string]refusal
	keys     map[scopedKey]*keyRecord
	uploads  map[string]*stage
	ledger   map[string][]Effect
}

// NewServer returns a server that asks mishaps, unless that is nil, what befalls each request.
func NewServer(traits Traits, mishaps func(*http.Request) Mishap) *Server {
	return &Server{
		traits: traits, mishaps: mishaps,
		revoked: map[string]bool{}, refusals: map[string]refusal{}, keys: map[scopedKey]*keyRecord{},
		uploads: map[string]*stage{}, ledger: map[string][]Effect{},
	}
}

// Revoke has a token answered with 401 from now on, before any key is looked up.
func (s *Server) Revoke(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revoked[token] = true
}

// request is an HTTP request that has been read.
type request struct {
	*http.Request
	body   []byte
	cut    bool // the body broke off
	mishap Mishap
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	req := &request{Request: r, body: body, cut: err != nil}
	if s.mishaps != nil {
		req.mishap = s.mishaps(r)
	}
	gateway(req, s.serve).write(w)
}

func (s *Server) serve(r *request) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.served++
	if token := credential(r.Request); token == "" || s.revoked[token] {
		return failure(http.StatusUnauthorized, "UNAUTHENTICATED")
	}
	collection, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, movedPrefix), "/"), "/")
	switch {
	case collection == "files" || collection == "file":
		return s.serveTus(r, rest).with("Tus-Resumable", tusVersion)
	case r.cut:
		return failure(http.StatusBadRequest, "MALFORMED")
	case collection == "orders" && r.Method == http.MethodPost:
		return s.stamp(s.placeOrder(r), r)
	case collection == "drafts" && r.Method == http.MethodPost:
		return s.openDraft(r)
	case collection == "draft":
		return s.serveDraft(r, rest)
	}
	return failure(http.StatusNotFound, "NOT_FOUND")
}

// pause lets other requests run while wait does.
func (s *Server) pause(wait func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	wait()
}

// work takes the time that a request needs.
func (s *Server) work(r *request) {
	if r.mishap.Work > 0 {
		s.pause(func() { r.mishap.take(r.mishap.Work) })
	}
}

func credential(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
