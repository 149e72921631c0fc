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

var clockStart = time.Now()

// clock reads the monotonic clock alone, at half the cost of time.Now.
func clock() time.Duration { return time.Since(clockStart) }

// watchdog cancels an attempt that has waited on the network for too long.
type watchdog struct {
	limit  time.Duration
	cancel context.CancelCauseFunc
	patrol *patrol
	listed int // its place in the patrol's list, from 1; the patrol guards it

	mu      sync.Mutex
	phase   phase
	waiting bool
	armed   bool          // check will be called
	since   time.Duration // by the clock
	timer   *time.Timer   // once the patrol has been by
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

// set leaves a coming check alone, since moving a timer costs far more than
// reading the clock, and most attempts end long before it fires.
func (w *watchdog) set(waiting bool) {
	switch w.waiting = waiting && w.limit > 0; {
	case w.waiting:
		if w.since = clock(); !w.armed {
			w.armed = true
			w.patrol.add(w, w.since, w.limit)
		}
	case w.phase == stopped && w.armed:
		w.armed = false
		if w.patrol.remove(w); w.timer != nil {
			w.timer.Stop()
		}
	}
}

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch left := w.limit - (clock() - w.since); {
	case !w.waiting:
		w.armed = false
	case left > 0:
		w.timer = time.AfterFunc(left, w.check)
	default:
		w.cancel(fmt.Errorf("stalled for %v: %w", w.limit, os.ErrDeadlineExceeded))
	}
}

// patrol makes the first check of a client's watchdogs, with one timer for all. A
// timer for each attempt would wake the thread that polls the network each time.
type patrol struct {
	mu   sync.Mutex
	dogs []*watchdog
	next time.Duration // of the coming round, by the clock
}

// longestRound bounds how long a timer outlives its client.
const longestRound = time.Second

// add has a watchdog checked within so long from now.
func (p *patrol) add(w *watchdog, now, within time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dogs = append(p.dogs, w)
	w.listed, within = len(p.dogs), min(within, longestRound)
	if left := p.next - now; p.next == 0 || left <= 0 || left > within {
		p.next = now + within
		time.AfterFunc(within, p.round)
	}
}

func (p *patrol) remove(w *watchdog) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.dogs) - 1; w.listed > 0 {
		p.dogs[w.listed-1], p.dogs[last].listed = p.dogs[last], w.listed
		p.dogs[last], w.listed = nil, 0
		p.dogs = p.dogs[:last]
	}
}

func (p *patrol) round() {
	p.mu.Lock()
	dogs := p.dogs
	p.dogs, p.next = nil, 0
	for _, w := range dogs {
		w.listed = 0
	}
	p.mu.Unlock()
	for _, w := range dogs {
		w.check()
	}
}
