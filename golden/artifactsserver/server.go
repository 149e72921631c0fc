// Package artifactsserver serves the API of openapi/artifacts.yaml from memory,
// for tests and the example. [Faulty] puts a bad network in front of it, or of
// any other handler.
package artifactsserver

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// Config sets up a [Server]. The zero value works.
type Config struct {
	// Token is the bearer token to demand. Empty demands none.
	Token string
	// SliceLength is the size of an upload's parts, 8 MiB by default.
	SliceLength int64
	// DraftLifetime is how long an upload stays open, 24 hours by default.
	DraftLifetime time.Duration
	// Now is the clock, time.Now by default.
	Now func() time.Time
}

// Server is the API as an [http.Handler], with its paths at the root.
type Server struct {
	config Config
	routes *http.ServeMux

	mu     sync.Mutex
	blobs  map[string]*blob
	drafts map[string]*draft
	opened map[string]opening // by idempotency key
}

// New returns a server that holds nothing.
func New(config Config) *Server {
	config.SliceLength = cmp.Or(config.SliceLength, 8<<20)
	config.DraftLifetime = cmp.Or(config.DraftLifetime, 24*time.Hour)
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Server{
		config: config,
		routes: http.NewServeMux(),
		blobs:  map[string]*blob{},
		drafts: map[string]*draft{},
		opened: map[string]opening{},
	}
	s.route("POST /drafts", s.openDraft)
	s.route("GET /drafts/{draft}", s.getDraft)
	s.route("DELETE /drafts/{draft}", s.dropDraft)
	s.route("PUT /drafts/{draft}/slices/{n}", s.putSlice)
	s.route("POST /drafts/{draft}/seal", s.sealDraft)
	s.route("GET /blobs/{blob}", s.describeBlob)
	s.route("DELETE /blobs/{blob}", s.setState(trashed))
	s.route("GET /blobs/{blob}/content", s.readBlob)
	s.route("PUT /blobs/{blob}/metadata", s.replaceMetadata)
	s.route("PUT /blobs/{blob}/assets", s.replaceAssets)
	s.route("POST /blobs/{blob}/restore", s.setState(available))
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.config.Token != "" && r.Header.Get("Authorization") != "Bearer "+s.config.Token {
		refusal{http.StatusUnauthorized, "UNAUTHENTICATED", "The token is missing or wrong."}.write(w)
		return
	}
	s.routes.ServeHTTP(w, r)
}

// handler answers a request, or returns why not.
type handler func(http.ResponseWriter, *http.Request) *refusal

func (s *Server) route(pattern string, handle handler) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if refused := handle(w, r); refused != nil {
			refused.write(w)
		}
	})
}

type refusal struct {
	status        int
	code, message string
}

var notFound = &refusal{http.StatusNotFound, "NOT_FOUND", "Nothing has that name."}

func invalid(message string) *refusal {
	return &refusal{http.StatusUnprocessableEntity, "INVALID_REQUEST", message}
}

func (r refusal) write(w http.ResponseWriter) {
	writeJSON(w, r.status, map[string]any{
		"error": map[string]string{"code": r.code, "message": r.message, "request_id": rand.Text()},
	})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, value) // fails only when the client has gone
}

func readJSON(r *http.Request, value any) *refusal {
	if err := json.UnmarshalRead(r.Body, value); err != nil {
		return invalid("The body is not what the operation takes.")
	}
	return nil
}
