package journal

import (
	"fmt"
	"sync/atomic"
)

// witness is an entry that the store is known to have held: the last that this
// journal made, or else any. No entry is ever deleted, so a store that lacks it
// has been emptied or set back, and what else it lacks may have been sent.
type witness struct{ entry atomic.Pointer[string] }

func (w *witness) made(id string) { w.entry.Store(&id) }

func (w *witness) found(id string) { w.entry.CompareAndSwap(nil, &id) }

// id is empty while no entry is known.
func (w *witness) id() string {
	if id := w.entry.Load(); id != nil {
		return *id
	}
	return ""
}

func lost(id string) error {
	return fmt.Errorf("the entry %s is gone, so the journal has been emptied or set back since it was opened", id)
}
