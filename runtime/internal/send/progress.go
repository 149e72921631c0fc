package send

import (
	"slices"
	"sync"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// meter reports the progress of a plain call: that of the stream that it
// returns, or else of the one that it sends.
type meter struct {
	report     func(done, total int64)
	ofResponse bool

	mu     sync.Mutex
	done   int64
	closed bool
}

// reach never goes back, as a repeat does.
func (m *meter) reach(done, total int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if done > m.done && !m.closed {
		m.done = done
		m.report(done, total)
	}
}

// endRequest silences a request's body, which net/http may read on after the call.
func (m *meter) endRequest() {
	if m != nil && !m.ofResponse {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.closed = true
	}
}

func returnsStream(op *descriptor.Operation) bool {
	return slices.ContainsFunc(op.Replies, func(r descriptor.Reply) bool { return r.As == descriptor.AsStream })
}

func takesStream(op *descriptor.Operation) bool {
	return slices.ContainsFunc(op.Bodies, func(f descriptor.BodyForm) bool { return f.As == descriptor.AsStream || f.As == descriptor.AsMultipart })
}
