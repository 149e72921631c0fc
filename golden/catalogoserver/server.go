// Package catalogoserver implements openapi/catalogo.yaml in memory, for tests
// and examples. It shares no code with the generated client.
//
// A write that succeeds leaves a receipt under its idempotency key and one line
// in the [Server.Ledger]. A refusal leaves neither. [Server.Inject] makes
// requests fail as networks and overloaded services do.
package catalogoserver

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A new server has one company, with one catalogue and a paid plan, and one
// credential for it.
const (
	DefaultCompany = "loja"
	Token          = "token-da-loja"
)

// Server is the API. It is safe for concurrent use.
type Server struct {
	// BodyTimeout is how long a request's body may take before a 408. Zero is no
	// limit. Set it before serving.
	BodyTimeout time.Duration
	// RetryAfter is the Retry-After of injected 429 and 503 responses, at first
	// "0". Set it before serving.
	RetryAfter string

	mux    *http.ServeMux
	faults faults

	mu          sync.Mutex
	companies   map[string]*company
	credentials map[string]Credential
	ledger      []Effect
	outbox      []message
	lastID      int
}

// Company describes a tenant. Resources and idempotency keys belong to one.
type Company struct {
	Name     string
	Catalogs []string // the ids of its active catalogues, at least one
	Paid     bool     // webhooks need a paid plan
}

// Credential describes what a bearer token may do.
type Credential struct {
	Company  string
	ReadOnly bool
	Expires  time.Time // zero is never
}

// Effect is one write that was applied.
type Effect struct {
	Company   string
	Key       string
	Operation string // its operationId
	Resource  string // the id of what was made or changed
}

type company struct {
	Company
	receipts   map[string]receipt
	products   collection
	orders     collection
	ingestions map[string]*ingestion
	analyses   map[string]*analysis
	webhooks   map[string]object
	deliveries map[string]message
}

// New returns a server that accepts [Token].
func New() *Server {
	s := &Server{
		RetryAfter:  "0",
		mux:         http.NewServeMux(),
		companies:   map[string]*company{},
		credentials: map[string]Credential{Token: {Company: DefaultCompany}},
	}
	s.AddCompany(Company{Name: DefaultCompany, Catalogs: []string{"principal"}, Paid: true})
	for _, r := range routes {
		s.mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) { s.serve(w, req, r) })
	}
	s.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { notFound().send(w) })
	return s
}

// ServeHTTP serves the API at the root of the URL space.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// AddCompany adds a company, or changes its catalogues and plan.
func (s *Server) AddCompany(c Company) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.companies[c.Name] == nil {
		s.companies[c.Name] = &company{
			receipts:   map[string]receipt{},
			ingestions: map[string]*ingestion{},
			analyses:   map[string]*analysis{},
			webhooks:   map[string]object{},
			deliveries: map[string]message{},
		}
	}
	s.companies[c.Name].Company = c
}

// Issue returns a new token.
func (s *Server) Issue(c Credential) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := rand.Text()
	s.credentials[token] = c
	return token
}

// Revoke makes a token useless, for replays too.
func (s *Server) Revoke(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.credentials, token)
}

// Rotate revokes a token and returns its successor.
func (s *Server) Rotate(token string) string {
	s.mu.Lock()
	c := s.credentials[token]
	delete(s.credentials, token)
	s.mu.Unlock()
	return s.Issue(c)
}

// Ledger returns the effects so far, in order.
func (s *Server) Ledger() []Effect {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ledger)
}

func (s *Server) newID() string {
	s.lastID++
	return strconv.Itoa(s.lastID)
}
