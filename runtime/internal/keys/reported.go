package keys

import (
	"sync"
)

// mostReported is how many of the latest keys a client is sure to remember.
const mostReported = 1 << 16

// Reported remembers the past of the keys that a client's errors have given
// out, so that a call that comes back with one is held to the rules of a repeat.
type Reported struct {
	mu            sync.RWMutex
	latest, older map[reportedKey]Past
}

type reportedKey struct{ operation, key string }

func (r *Reported) Remember(operation, key string, past Past) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil || len(r.latest) >= mostReported {
		r.latest, r.older = map[reportedKey]Past{}, r.latest
	}
	r.latest[reportedKey{operation, key}] = past
}

func (r *Reported) Recall(operation, key string) (past Past, known bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if past, known = r.latest[reportedKey{operation, key}]; !known {
		past, known = r.older[reportedKey{operation, key}]
	}
	return past, known
}
