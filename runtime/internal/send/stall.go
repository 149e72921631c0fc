package send

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"
)

// phase keeps a request body that is still being sent, after an early
// response, from touching the watch on that response.
type phase uint8

const (
	sending phase = iota
	receiving
	stopped
)

// watchdog cancels an attempt that has waited on the network for too long.
type watchdog struct {
	limit  time.Duration
	cancel context.CancelCauseFunc

	mu      sync.Mutex
	phase   phase
	waiting bool
	since   time.Time
	timer   *time.Timer
}

func (w *watchdog) enter(next phase, waiting bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.phase = next
	w.set(waiting)
}

func (w *watchdog) stop() { w.enter(stopped, false) }

// watch starts the count afresh or suspends it, if the phase is still current.
func (w *watchdog) watch(during phase, waiting bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.phase == during {
		w.set(waiting)
	}
}

// set leaves a running timer alone, since moving one costs far more than
// reading the clock, and most attempts end long before it fires.
func (w *watchdog) set(waiting bool) {
	if w.waiting = waiting && w.limit > 0; w.waiting {
		w.since = time.Now()
		if w.timer == nil {
			w.timer = time.AfterFunc(w.limit, w.check)
		}
	} else if w.phase == stopped && w.timer != nil {
		w.timer.Stop()
	}
}

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch left := w.limit - time.Since(w.since); {
	case !w.waiting:
		w.timer = nil
	case left > 0:
		w.timer.Reset(left)
	default:
		w.cancel(fmt.Errorf("stalled for %v: %w", w.limit, os.ErrDeadlineExceeded))
	}
}
