package simulation

import (
	"flag"
	"fmt"
	"maps"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

var (
	seedFlag  = flag.Uint64("seed", 0, "replay this seed alone, and print its trace")
	callsFlag = flag.Uint64("calls", 0, "how many logical calls of each family to simulate")
	fromFlag  = flag.Uint64("from", 1, "the first seed")
)

func TestSimulation(t *testing.T) {
	t.Run("keys", func(t *testing.T) { simulateAll(t, drawScenario) })
	t.Run("confirm", func(t *testing.T) { simulateAll(t, drawUnsettled) })
}

func simulateAll(t *testing.T, draw family) {
	if *seedFlag != 0 {
		replay(t, draw, *seedFlag)
		return
	}
	// The live heap is tiny, so the collector would otherwise run all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	var total tally
	calls, workers := size(), uint64(goruntime.GOMAXPROCS(0))
	t.Run("seeds", func(t *testing.T) {
		for worker := range workers {
			t.Run(fmt.Sprint(worker), func(t *testing.T) {
				t.Parallel()
				for i := worker; i < calls; i += workers {
					total.add(simulate(t, draw, *fromFlag+i, nil))
				}
			})
		}
	})
	t.Logf("%d logical calls took %d method calls and %d requests, and %d took effect", calls, total.calls, total.requests, total.done)
	for _, name := range slices.Sorted(maps.Keys(total.found)) {
		found := total.found[name]
		t.Errorf("%d × %s\n%v", found.count, name, found.shortest)
	}
}

func size() uint64 {
	info, _ := debug.ReadBuildInfo()
	switch {
	case *callsFlag != 0:
		return *callsFlag
	case testing.Short() || info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}):
		return 2_000
	}
	return 20_000
}

// simulate runs a seed's scenario, after change has had it unless that is nil.
func simulate(t *testing.T, draw family, seed uint64, change func(*scenario)) (w *world) {
	defer func() {
		if p := recover(); p != nil {
			t.Fatalf("seed %d: %v", seed, p)
		}
	}()
	synctest.Test(t, func(*testing.T) {
		w = newWorld(seed, draw)
		if change != nil {
			change(&w.scenario)
		}
		w.run()
	})
	return w
}

// replay runs a seed until it fails, since no seed fixes the client's jitter.
func replay(t *testing.T, draw family, seed uint64) {
	var w *world
	for range 1000 {
		if w = simulate(t, draw, seed, nil); len(w.violations) > 0 {
			t.Fatalf("%v\n%v", w.violations, w)
		}
	}
	t.Log(w)
}

// tally counts what the scenarios came to.
type tally struct {
	mu                    sync.Mutex
	calls, requests, done int
	found                 map[string]finding
}

type finding struct {
	count    int
	shortest *world
}

func (t *tally) add(w *world) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls, t.requests, t.done = t.calls+len(w.calls), t.requests+len(w.exchanges), t.done+min(1, len(w.server.Effects(deed)))
	for _, v := range w.violations {
		if t.found == nil {
			t.found = map[string]finding{}
		}
		found := t.found[v.String()]
		found.count++
		if found.shortest == nil || len(w.events) < len(found.shortest.events) {
			found.shortest = w
		}
		t.found[v.String()] = found
	}
}
