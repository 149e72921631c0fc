package simulation

import (
	"net/http"
	"slices"
	"time"
)

// Effect is an order that was placed, or an upload that was published.
type Effect struct {
	At time.Time
	// Key, Credential and RequestID (X-Request-Id) are those of the request that made it.
	Key, Credential, RequestID string
	// Content is what an upload published.
	Content []byte
}

// Effects returns what the ledger holds for a deed, oldest first.
func (s *Server) Effects(deed string) []Effect {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ledger[deed])
}

func (s *Server) record(deed string, r *http.Request, content []byte) {
	s.ledger[deed] = append(s.ledger[deed], Effect{
		At: time.Now(), Key: r.Header.Get(keyHeader), Credential: credential(r), RequestID: r.Header.Get("X-Request-Id"), Content: content,
	})
}
