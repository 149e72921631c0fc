// Package throttle limits requests in flight once a server has asked for fewer.
package throttle

import (
	"container/list"
	"context"
	"sync"
)

const (
	// Each success adds 1/limit, so a full round adds one. A large limit would
	// take too long to come back that way, and grows by a quarter per round.
	leastGrowth = 1.0 / 4
	// A limit that has grown to this is lifted.
	ceiling = 4096
)

// Gate admits requests in order of arrival. The zero Gate has no limit.
type Gate struct {
	mu       sync.Mutex
	limit    float64 // 0 is none
	inFlight int
	era      Ticket    // how often the limit has been lowered
	waiting  list.List // of chan Ticket
}

// Ticket says under which limit a request was admitted.
type Ticket uint64

// Result is what a request says about the server's load.
type Result uint8

// The results.
const (
	Neutral Result = iota
	Succeeded
	Throttled
)

// Enter waits for a place, which Leave must give back unless ctx ended first.
func (g *Gate) Enter(ctx context.Context) (Ticket, error) {
	g.mu.Lock()
	if g.hasRoom() {
		defer g.mu.Unlock()
		g.inFlight++
		return g.era, nil
	}
	admitted := make(chan Ticket, 1)
	place := g.waiting.PushBack(admitted)
	g.mu.Unlock()

	select {
	case ticket := <-admitted:
		return ticket, nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	g.waiting.Remove(place)
	g.mu.Unlock()
	select {
	case ticket := <-admitted:
		g.Leave(ticket, Neutral)
	default:
	}
	return 0, ctx.Err()
}

// Leave gives a place back. Requests that were in flight together lower the
// limit once, however many of them were throttled.
func (g *Gate) Leave(ticket Ticket, result Result) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case ticket != g.era:
	case result == Throttled:
		g.limit = max(1, float64(g.inFlight/2))
		g.era++
	case result == Succeeded && g.limit > 0:
		if g.limit += max(1/g.limit, leastGrowth); g.limit >= ceiling {
			g.limit = 0
		}
	}
	g.inFlight--
	for g.waiting.Len() > 0 && g.hasRoom() {
		g.inFlight++
		g.waiting.Remove(g.waiting.Front()).(chan Ticket) <- g.era
	}
}

func (g *Gate) hasRoom() bool { return g.limit == 0 || g.inFlight < int(g.limit) }
