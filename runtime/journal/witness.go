package journal

import (
	"fmt"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// witness is an entry that the store is known to have held: the last that this
// journal made, or else any. No entry is ever deleted, so a store that lacks it
// has been emptied or set back, and what else it lacks may have been sent. A webhook
// delivery is no witness, since Prune deletes those.
type witness struct{ entry atomic.Pointer[string] }

func (w *witness) made(id string) {
	if !entry.IsDelivery(id) {
		w.entry.Store(&id)
	}
}

func (w *witness) found(id string) {
	if !entry.IsDelivery(id) {
		w.entry.CompareAndSwap(nil, &id)
	}
}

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
