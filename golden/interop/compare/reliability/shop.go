package reliability

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
)

const currentETag = `"2"`

// shop serves the orders of peers/openapi.yaml, and counts their effects.
type shop struct {
	mu      sync.Mutex
	keys    map[string]bool
	effects int
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if cmp.Or(r.Header.Get("If-Match"), currentETag) != currentETag {
		w.WriteHeader(http.StatusPreconditionFailed)
		fmt.Fprint(w, `{"code": "VERSION_MISMATCH"}`)
		return
	}
	if r.Method != http.MethodGet {
		if err := json.NewDecoder(r.Body).Decode(new(struct{})); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.apply(r.Header.Get("Idempotency-Key"))
	}
	fmt.Fprint(w, `{"id": "7", "item": "kettle", "quantity": 1}`)
}

func (s *shop) apply(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if key == "" || !s.keys[key] {
		s.effects++
	}
	s.keys[key] = true
}

func (s *shop) applied() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.effects
}
