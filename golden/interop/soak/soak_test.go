// Package soak_test keeps clients at work through Toxiproxy and nginx, and
// checks that nothing happens twice, arrives wrong or piles up:
//
//	go test ./soak -v -timeout 15m -duration 10m
package soak_test

import (
	"flag"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

var duration = flag.Duration("duration", 3*time.Second, "how long to keep the clients at work")

// After each round the servers are audited and emptied, so that only the
// clients can make this process grow.
const longestRound = 30 * time.Second

func TestSoak(t *testing.T) {
	site := newSite(t)
	users := []*user{newUser(t, site, "HTTP/1.1"), newUser(t, site, "HTTP/2.0")}
	var books *round
	length := min(longestRound, *duration/2)
	idle := measure()
	var samples []usage
	for number := range int(*duration / length) {
		books = site.begin(uint64(number), books)
		end := time.Now().Add(length)
		var group sync.WaitGroup
		for _, u := range users {
			for range 3 {
				group.Go(func() { repeat(t, end, 200*time.Millisecond, func() { u.order(books) }) })
			}
			group.Go(func() { repeat(t, end, time.Second, func() { u.download(books) }) })
			group.Go(func() { repeat(t, end, time.Second, func() { u.upload(books) }) })
		}
		group.Wait()
		books.audit(t)
		site.empty(books)
		samples = append(samples, settle(users, idle))
		t.Logf("round %d: %+v", number+1, samples[number])
	}

	// The first round fills the caches that last.
	for i, sample := range samples {
		if !sample.within(idle) || sample.HeapKiB > samples[0].HeapKiB+1024 {
			t.Errorf("round %d left %+v, after %+v at the start and %+v in the first", i+1, sample, idle, samples[0])
		}
	}
	for _, event := range slices.Sorted(maps.Keys(site.tally.counts)) {
		t.Logf("%9d %s", site.tally.counts[event], event)
	}
	for _, u := range users {
		u.wantProgress()
	}
}

// repeat works at least once, and then no more often than every pause.
func repeat(t *testing.T, end time.Time, pause time.Duration, work func()) {
	ticks := time.Tick(pause)
	for work(); time.Now().Add(pause).Before(end) && !t.Failed(); work() {
		<-ticks
	}
}

type usage struct{ Goroutines, Descriptors, HeapKiB int }

func measure() usage {
	runtime.GC()
	runtime.GC() // a sync.Pool outlives one
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/dev/fd") // none where the system does not list them
	return usage{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc >> 10)}
}

func (u usage) within(limit usage) bool {
	return u.Goroutines <= limit.Goroutines && u.Descriptors <= limit.Descriptors
}

// settle closes idle connections, and gives what is winding down the time to.
// A connection that leaked is not idle, and stays.
func settle(users []*user, idle usage) usage {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		for _, u := range users {
			u.transport.CloseIdleConnections()
		}
		if now := measure(); now.within(idle) || time.Now().After(deadline) {
			return now
		}
	}
}

// tally counts what happened, by name.
type tally struct {
	mu     sync.Mutex
	counts map[string]int64
}

func (t *tally) add(event string, n int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[event] += n
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
