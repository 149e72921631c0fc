package simulation

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/tenaz-go/tenaz/golden/simulation/api"
	"github.com/tenaz-go/tenaz/runtime"
)

const defaultQuiet = time.Minute

// look is what befalls one question of Confirm.
type look struct {
	// The ledger is read between the two, so a slow "no" is stale when it comes.
	before, after time.Duration
	fails         bool
}

// drawUnsettled draws an order that no key protects: it has none, or its key
// may run out or belong to an old credential.
func drawUnsettled(r *rand.Rand) scenario {
	s := drawScenario(r)
	for s.Plan.uploads() {
		s = drawScenario(r)
	}
	p := &s.Plan
	p.Quiet = pick(r, 500*time.Millisecond, 5*time.Second, 5*time.Second, 20*time.Second, defaultQuiet)
	p.Work, p.RepeatsRefused = pick(r, unkeyedOrder, unkeyedOrder, keyedOrder), oneIn(r, 2)
	if p.Work == unkeyedOrder {
		s.Declared, p.StrayKey = Declared{}, oneIn(r, 4)
	} else {
		s.Traits.Lifetime = pick(r, ShortLifetime, s.Traits.Lifetime)
		s.Declared, p.RotateAfter = DrawDeclared(r, s.Traits), rarely(r, 2, 3)
	}
	p.Named, p.Confirms = !oneIn(r, 4), p.Work == keyedOrder || !oneIn(r, 4)
	p.Racers, p.Recovers, p.FailedWrite = 0, false, 0
	if p.Named {
		p.Racers, p.Recovers, p.FailedWrite = pick(r, 0, 0, 1, 2, 3), oneIn(r, 2), rarely(r, 10, 8)
	}
	p.CrashAt = rarely(r, 3, pick(r, 6, 12, 40))

	for i := range s.faults {
		switch f := &s.faults[i]; r.IntN(16) {
		case 0: // Its sender lives, and waits.
			*f = fault{mishap: Mishap{Work: p.Quiet * pick[time.Duration](r, 3, 3, 3, 15)}}
		case 1, 2: // It lands at the last moment.
			*f = fault{wire: pick(r, responseLost, gatewayGivesUp), mishap: Mishap{Work: 2 * p.Quiet}}
		}
	}
	s.looks = make([]look, r.IntN(7))
	for i := range s.looks {
		slow := pick(r, p.Quiet/3, p.Quiet, 3*p.Quiet)
		s.looks[i] = pick(r, look{}, look{}, look{}, look{before: slow}, look{after: slow}, look{after: slow}, look{fails: true})
	}
	return s
}

func (p plan) retry() runtime.Retry {
	retry := runtime.Retry{Refused: p.RepeatsRefused}
	if p.Quiet != defaultQuiet {
		retry.Quiet = p.Quiet
	}
	return retry
}

// confirm looks the deed up in the server's ledger.
func confirm[R any](c *call) runtime.CallOption {
	return runtime.Confirm(func(ctx context.Context) (*R, error) {
		if found, err := c.search(ctx); !found || err != nil {
			return nil, err
		}
		result := new(R)
		reflect.ValueOf(result).Elem().FieldByName("Body").Set(reflect.ValueOf(api.Receipt{ID: deed + "-1", Deed: deed}))
		return result, nil
	})
}

func (c *call) search(ctx context.Context) (found bool, err error) {
	p := c.process
	var l look
	p.locked(func() {
		if p.looked < len(p.looks) {
			l = p.looks[p.looked]
		}
		p.looked++
		c.looked++
	})
	p.step()
	if l.fails {
		c.hindered.Store(true)
		p.note("  call %d: Confirm fails", c.id)
		return false, errors.New("the search is down")
	}
	if err := sleep(ctx, l.before+time.Millisecond/4); err != nil {
		return false, err
	}
	found = len(p.server.Effects(deed)) > 0
	p.note("  call %d: Confirm finds %v, and says so after %v", c.id, found, l.after)
	return found, sleep(ctx, l.after)
}
