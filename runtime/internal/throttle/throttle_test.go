package throttle

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func enter(t *testing.T, g *Gate) *Place {
	t.Helper()
	place := new(Place)
	if err := g.Enter(t.Context(), place); err != nil {
		t.Fatal(err)
	}
	return place
}

// room counts the requests that can enter at once, up to most.
func room(t *testing.T, g *Gate, most int) (count int) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	for ; count < most; count++ {
		place := new(Place)
		if g.Enter(ctx, place) != nil {
			break
		}
		defer place.Leave(Neutral)
	}
	return count
}

func TestA429HalvesTheLimitOnceAndSuccessesLiftIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g Gate
		var places []*Place
		for range 8 {
			places = append(places, enter(t, &g))
		}
		for _, place := range places {
			place.Leave(Throttled)
		}
		if got := room(t, &g, 5000); got != 4 {
			t.Errorf("room for %d after the 429s", got)
		}
		for range liftAfter - 1 {
			enter(t, &g).Leave(Succeeded)
		}
		if got := room(t, &g, 5000); got <= 4 || got == 5000 {
			t.Errorf("room for %d before the last success", got)
		}
		if enter(t, &g).Leave(Succeeded); room(t, &g, 5000) != 5000 {
			t.Error("there is still a limit")
		}
	})
}

func TestARequestThatWaitsForAnotherDoesNotKeepItOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g Gate
		enter(t, &g).Leave(Throttled)
		first, start := enter(t, &g), time.Now()
		time.AfterFunc(time.Second, first.Yield)
		second := enter(t, &g)
		if waited := time.Since(start); waited != time.Second {
			t.Errorf("waited %v for one that yields", waited)
		}
		third := enter(t, &g)
		if waited := time.Since(start); waited != time.Second+patience {
			t.Errorf("waited %v for one that does not", waited)
		}
		for _, place := range []*Place{first, second, third} {
			place.Leave(Neutral)
		}
		if got := room(t, &g, 9); got != 1 {
			t.Errorf("room for %d at the end", got)
		}
	})
}

func TestAHoldOnlyGrows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h Holds
		h.Extend("a", time.Now().Add(time.Minute))
		h.Extend("a", time.Now().Add(time.Second))
		if h.Left("a") != time.Minute || h.Left("b") != 0 {
			t.Errorf("got %v and %v", h.Left("a"), h.Left("b"))
		}
	})
}
