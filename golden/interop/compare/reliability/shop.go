package reliability

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"path"
	"sync"
	"time"
)

const (
	currentETag = `"2"`
	listLength  = 4
	// secondPage is how the address of the list's second page ends.
	secondPage = "after=2"
)

// resources are what each collection holds, with a place for the id.
var resources = map[string]string{
	"orders":    `{"id": "%d", "item": "kettle", "quantity": 1}`,
	"customers": `{"id": "%d", "object": "customer", "created": 1, "livemode": false, "name": "kettle"}`,
	"batches": `{"id": "%d", "object": "batch", "endpoint": "/v1/responses", "input_file_id": "kettle",
		"completion_window": "24h", "status": "validating", "created_at": 1}`,
}

// shop serves the orders of peers/openapi.yaml, Stripe's customers and OpenAI's
// batches, and counts their effects. By default it keeps a key for ever, for
// the whole account, and replays a success.
type shop struct {
	// byCredential keeps the keys of each credential apart.
	byCredential bool
	// lifetime is how long a key is kept, if not zero.
	lifetime time.Duration
	// replay answers a known key in place of the order, if not nil.
	replay http.HandlerFunc

	mu      sync.Mutex
	keys    map[string]time.Time
	effects int
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	own, isCollection := resources[path.Base(r.URL.Path)]
	resource := cmp.Or(own, resources[path.Base(path.Dir(r.URL.Path))], resources["orders"])
	switch {
	case cmp.Or(r.Header.Get("If-Match"), currentETag) != currentETag:
		refuse(http.StatusPreconditionFailed, "version_mismatch")(w, r, nil)
	case r.Method == http.MethodGet && isCollection:
		query, first := r.URL.Query(), 1
		if query.Has("starting_after") || query.Has("after") {
			first = 3
		}
		fmt.Fprintf(w, `{"object": "list", "url": %q, "first_id": "%d", "last_id": "%d", "has_more": %t, "data": [%s, %s]}`,
			r.URL.Path, first, first+1, first+1 < listLength, fmt.Sprintf(resource, first), fmt.Sprintf(resource, first+1))
	case r.Method == http.MethodGet:
		fmt.Fprintf(w, resource, 7)
	default:
		if body, err := io.ReadAll(r.Body); err != nil || len(body) == 0 {
			refuse(http.StatusBadRequest, "parameter_missing")(w, r, nil)
		} else if known := s.apply(r); known && s.replay != nil {
			s.replay(w, r)
		} else {
			fmt.Fprintf(w, resource, 7)
		}
	}
}

func (s *shop) apply(r *http.Request) (known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := r.Header.Get("Idempotency-Key")
	if key != "" && s.byCredential {
		key += r.Header.Get("Authorization")
	}
	if at, seen := s.keys[key]; seen && key != "" && (s.lifetime == 0 || time.Since(at) < s.lifetime) {
		return true
	}
	if s.keys == nil {
		s.keys = map[string]time.Time{}
	}
	s.keys[key] = time.Now()
	s.effects++
	return false
}

// forget drops every key, and keeps the effects.
func (s *shop) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.keys)
}

func (s *shop) applied() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.effects
}
