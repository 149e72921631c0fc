package send

import (
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// Watchdogs that share a patrol come and go in any order, with limits on both
// sides of its round.
func TestEachWatchdogBarksAtItsOwnLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		upTo := func(longest time.Duration) time.Duration { return 1 + time.Duration(random.Int64N(int64(longest))) }
		var shared patrol
		var attempts sync.WaitGroup
		for range 500 {
			start, limit, silence := upTo(time.Minute), upTo(3*longestRound), upTo(3*longestRound)
			attempts.Go(func() {
				time.Sleep(start)
				barks := make(chan time.Time, 2)
				w := watchdog{limit: limit, patrol: &shared, cancel: func(error) { barks <- time.Now() }}
				began := time.Now()
				w.enter(sending, true)
				time.Sleep(silence)
				w.stop()
				time.Sleep(time.Minute)
				switch {
				case silence < limit && len(barks) > 0:
					t.Errorf("%v of silence was a stall under a limit of %v", silence, limit)
				case silence > limit && (len(barks) != 1 || (<-barks).Sub(began) != limit):
					t.Errorf("%v of silence was not one stall at the limit of %v", silence, limit)
				}
			})
		}
		attempts.Wait()
		if len(shared.dogs) > 0 {
			t.Errorf("the patrol still holds %d watchdogs", len(shared.dogs))
		}
	})
}
