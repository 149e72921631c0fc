package throttle

import (
	"sync"
	"sync/atomic"
	"time"
)

// Holds keeps the times before which requests must not go, by name. The zero
// value holds nothing back.
type Holds struct {
	used  atomic.Bool // spares most clients the lock
	mu    sync.Mutex
	until map[string]time.Time
}

// Extend holds name back at least until then.
func (h *Holds) Extend(name string, until time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.used.Swap(true) {
		h.until = map[string]time.Time{}
	}
	if until.After(h.until[name]) {
		h.until[name] = until
	}
}

// Left returns how long name is still held back, or 0.
func (h *Holds) Left(name string) time.Duration {
	if !h.used.Load() {
		return 0
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return max(time.Until(h.until[name]), 0)
}
