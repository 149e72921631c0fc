// Package throttle limits requests in flight, and holds them back, once a server
// has asked for fewer.
package throttle

import (
	"container/list"
	"context"
	"sync"
	"time"
)

const (
	// Each success adds 1/limit, so a full round adds one. A large limit would
	// take too long to come back that way, and grows by a quarter per round.
	leastGrowth = 1.0 / 4
	// So many successes with no 429 between them lift the limit.
	liftAfter = 1000
	// Where nothing has moved for this long, one more request goes: those in
	// flight may be waiting for it, as a long poll waits for a write.
	patience = 10 * time.Second
)

// Gate admits requests in order of arrival. The zero Gate has no limit.
type Gate struct {
	mu        sync.Mutex
	limit     float64 // 0 is none
	inFlight  int
	successes int       // since the last 429
	era       uint64    // how often the limit has been lowered
	waiting   list.List // of *Place
	stuck     *time.Timer
}

// Place is a request's place in a Gate.
type Place struct {
	gate     *Gate
	era      uint64 // under which limit it was admitted
	counted  bool
	admitted chan struct{}
}

// Result is what a request says about the server's load.
type Result uint8

// The results.
const (
	Neutral Result = iota
	Succeeded
	Throttled
)

// Enter waits to take a place, which must be left unless ctx ended first.
func (g *Gate) Enter(ctx context.Context, place *Place) error {
	g.mu.Lock()
	if place.gate = g; g.hasRoom() {
		defer g.mu.Unlock()
		g.count(place)
		return nil
	}
	place.admitted = make(chan struct{})
	queued := g.waiting.PushBack(place)
	if g.waiting.Len() == 1 {
		g.watch()
	}
	g.mu.Unlock()

	select {
	case <-place.admitted:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.waiting.Remove(queued); place.counted || g.waiting.Len() == 0 {
		g.free(place)
	}
	return ctx.Err()
}

// Yield lets another request go while this one is idle. It may come at any time.
func (p *Place) Yield() {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	if p.counted {
		p.gate.free(p)
	}
}

// Leave gives a place back. Requests that were in flight together lower the
// limit once, however many of them were throttled.
func (p *Place) Leave(result Result) {
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case result == Throttled:
		if g.successes = 0; p.era == g.era {
			g.limit = max(1, float64(g.inFlight/2))
			g.era++
		}
	case result == Succeeded && g.limit > 0:
		if g.successes++; g.successes >= liftAfter {
			g.limit = 0
		} else if p.era == g.era {
			g.limit += max(1/g.limit, leastGrowth)
		}
	}
	g.free(p)
}

func (g *Gate) hasRoom() bool { return g.limit == 0 || g.inFlight < int(g.limit) }

func (g *Gate) count(p *Place) {
	g.inFlight++
	p.era, p.counted = g.era, true
}

func (g *Gate) free(p *Place) {
	if p.counted {
		g.inFlight--
		p.counted = false
	}
	for g.waiting.Len() > 0 && g.hasRoom() {
		g.admitFirst()
	}
	g.watch()
}

func (g *Gate) admitFirst() {
	first := g.waiting.Remove(g.waiting.Front()).(*Place)
	g.count(first)
	close(first.admitted)
}

// watch starts the count of patience afresh, if anyone is waiting.
func (g *Gate) watch() {
	if g.stuck != nil {
		g.stuck.Stop()
	}
	if g.stuck = nil; g.waiting.Len() == 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(patience, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.stuck == timer {
			g.admitFirst()
			g.watch()
		}
	})
	g.stuck = timer
}
