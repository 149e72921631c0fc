package receive

import "sync"

// memory knows which deliveries this process is handling, and the last that it handled.
type memory struct {
	mu      sync.Mutex
	busy    map[string]bool
	handled map[string]bool
	order   []string // a ring, once it has reached the limit
	oldest  int
	limit   int
}

func newMemory(limit int) *memory {
	return &memory{busy: map[string]bool{}, handled: map[string]bool{}, limit: limit}
}

// take reports whether a delivery was handled, and whether the caller may go on
// and must then call release. Copies of a handled one do not wait for each other.
func (m *memory) take(id string) (handled, free bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.handled[id] || m.busy[id] {
		return m.handled[id], m.handled[id]
	}
	m.busy[id] = true
	return false, true
}

func (m *memory) release(id string, handled bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.busy, id)
	if !handled || m.handled[id] {
		return
	}
	m.handled[id] = true
	if len(m.order) < m.limit {
		m.order = append(m.order, id)
		return
	}
	delete(m.handled, m.order[m.oldest])
	m.order[m.oldest], m.oldest = id, (m.oldest+1)%m.limit
}
