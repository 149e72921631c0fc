// Package soak_test keeps clients at work through Toxiproxy and nginx, and
// checks that nothing happens twice, arrives wrong or piles up:
//
//	go test ./soak -v -run Soak -timeout 20m -duration 10m
package soak_test

import (
	"flag"
	"fmt"
	"os"
	"runtime"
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
	var users []*user
	for _, protocol := range protocols {
		users = append(users, newUser(t, site, protocol))
	}
	var books *round
	length := min(longestRound, *duration/2)
	idle := measure()
	var samples []usage
	for number := range int(*duration / length) {
		books = site.begin(t, uint64(number), books)
		end := time.Now().Add(length)
		var group sync.WaitGroup
		for _, u := range users {
			for range 3 {
				group.Go(func() { repeat(t, end, 200*time.Millisecond, func() { u.order(books) }) })
			}
			group.Go(func() { repeat(t, end, 200*time.Millisecond, func() { u.deliver(books) }) })
			for _, work := range []func(*round){u.gift, u.job, u.verifiedDownload, u.resumableDownload, u.upload, u.signedUpload} {
				group.Go(func() { repeat(t, end, 500*time.Millisecond, func() { work(books) }) })
			}
		}
		group.Wait()
		site.inbox.audit(t, books, users[number%len(users)])
		books.audit(t)
		site.empty(books)
		samples = append(samples, settle(users, idle))
		t.Logf("round %d: %+v", number+1, samples[number])
		// The first round fills the caches that last. A client also remembers the
		// latest keys that its errors gave out, in less than a KiB each.
		if now := samples[number]; !now.within(idle) || now.HeapKiB > samples[0].HeapKiB+512+int(site.tally.failures()) {
			t.Errorf("round %d left %+v, after %+v at the start and %+v in the first", number+1, now, idle, samples[0])
		}
	}
	for _, u := range users {
		u.wantProgress()
	}
	if !t.Failed() {
		fmt.Printf("\n%s\n%s\n", summary(samples), site.tally.table())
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

// summary is the sentence of docs/benchmarks.md on a run that has passed.
func summary(samples []usage) string {
	var most usage
	for _, u := range samples {
		most = usage{max(most.Goroutines, u.Goroutines), max(most.Descriptors, u.Descriptors), max(most.HeapKiB, u.HeapKiB)}
	}
	return fmt.Sprintf("A run of %v, with %s on %d cores, passed every check.\n"+
		"After each of its %d rounds the process held at most %d goroutines and %d descriptors. Its heap was %d KiB after the first,\n"+
		"%d KiB after the last and %d KiB at most.\n", *duration, runtime.Version(), runtime.NumCPU(),
		len(samples), most.Goroutines, most.Descriptors, samples[0].HeapKiB, samples[len(samples)-1].HeapKiB, most.HeapKiB)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
