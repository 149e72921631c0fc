package probe

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// twinRounds is how often twins are sent in the hope that they meet.
	twinRounds = 3
	// twinPatience is how long one waits for the other, which may have failed.
	twinPatience = 2 * time.Second
)

// twins keeps two requests in step.
type twins struct {
	connected, written meeting
	mu                 sync.Mutex // for the times of their answers, as hooks may outlast a request
}

type meeting struct {
	arrived atomic.Int32
	all     chan struct{}
}

func (m *meeting) await() {
	if m.arrived.Add(1) == 2 {
		close(m.all)
	}
	select {
	case <-m.all:
	case <-time.After(twinPatience):
	}
}

// trace holds a request until both have a connection, and again until both are
// ready to be flushed. t may be nil.
func (t *twins) trace(ctx context.Context, a *answer) context.Context {
	if t == nil {
		return ctx
	}
	now := func(at *time.Time) {
		t.mu.Lock()
		defer t.mu.Unlock()
		*at = time.Now()
	}
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { t.connected.await() },
		WroteRequest: func(httptrace.WroteRequestInfo) {
			t.written.await()
			now(&a.written)
		},
		GotFirstResponseByte: func() { now(&a.answered) },
	})
}

// sendTwins returns the answers, a success first, and whether both were sent before either was answered.
func (e *exam) sendTwins(r request) (x, y *answer, met bool) {
	r.key, r.twins = e.newKey(), &twins{connected: meeting{all: make(chan struct{})}, written: meeting{all: make(chan struct{})}}
	if trouble := e.wait(); trouble != "" {
		return &answer{trouble: trouble}, &answer{trouble: trouble}, false
	}
	var both sync.WaitGroup
	both.Go(func() { x = e.sendOnce(e.call, r) })
	both.Go(func() { y = e.sendOnce(e.call, r) })
	both.Wait()
	if e.note(x); e.note(y).accepted() && (!x.accepted() || x.replayed) {
		x, y = y, x
	}
	r.twins.mu.Lock()
	defer r.twins.mu.Unlock()
	return x, y, !x.written.IsZero() && !y.written.IsZero() && x.written.Before(y.answered) && y.written.Before(x.answered)
}

func (e *exam) keyInFlight() (finding Finding) {
	k := &e.keys
	if k.again == nil {
		return withoutTrial()
	}
	for round := range twinRounds {
		b := e.bodies[0]
		// A body that has had its one effect cannot have another. bodies[1] is spent by key-conflict.
		if k.control.refused() && k.ifMatch == "" {
			if 2+round >= len(e.bodies) {
				return unclear("a new key is refused with %s, so twins can make nothing; give a --body that the server accepts more than once", k.control)
			}
			b = e.bodies[2+round]
		}
		r, spoilt := e.write(b)
		if spoilt != nil {
			return *spoilt
		}
		x, y, met := e.sendTwins(r)
		var again bool
		if finding, again = e.judgeTwins(r, x, y, met); !again {
			break
		}
	}
	return finding
}

// judgeTwins also says whether another round could tell more.
func (e *exam) judgeTwins(r request, x, y *answer, met bool) (finding Finding, again bool) {
	k := &e.keys
	if finding, ok := troubled(x, y); ok {
		return finding, x.passing || y.passing
	}
	switch {
	case x.refused():
		return unclear("both twins were refused, one with %s; give a --body that the server accepts more than once", x), false
	case y.refusedLike(k.control):
		k.oneOfTwins = true
		return unclear("one twin got %s, as a new key does; give a --body that the server accepts more than once", y), false
	case y.refusedLike(k.again):
		finding = holds("one twin was accepted, and the other got %s, as a repeat does", y)
	case y.refused() && e.result(KeyReplay) == Fails:
		return withoutReplay(y), false
	case y.refused():
		return e.refusedTwin(r, x, y), false
	default:
		// Twins agree on the time by themselves, and the present state may differ between them.
		switch l := compare(e.op, x, y, k.first, r.body == e.bodies[0]); {
		case l.isTwo():
			return fails("two requests at once under one key gave two receipts: %s differs", l.twoFrom), false
		case l.isOne() && l.one >= declared:
			finding = holds("two requests at once under one key gave one receipt, by %s", l.oneFrom)
		case x.status == y.status && e.result(KeyReplay) == Holds && (k.again.refused() || k.again.replayed && !y.replayed):
			return fails("neither of two requests at once under one key was answered as a repeat is"), false
		default:
			return unclear("both twins were accepted, and their answers do not show how many effects they made; %s", wantsReceipts), false
		}
	}
	if k.oneOfTwins = true; !met {
		return unclear("one twin was answered before the other was sent; a request that takes the server longer would settle it"), true
	}
	return finding, false
}

// refusedTwin judges a refusal that neither a repeat nor a new key has had.
func (e *exam) refusedTwin(r request, accepted, refused *answer) Finding {
	k := &e.keys
	if refused.fits(e.key.InFlight) || refused.status == http.StatusConflict && len(e.key.InFlight) == 0 {
		k.oneOfTwins = true
		return holds("one twin was accepted, and the other got %s, on which the client waits", refused)
	}
	// The refusal was for the moment only if the key now gets what a repeat does.
	later := e.ask(r.under(accepted.key))
	if later.trouble != "" {
		return unclear("%s", later.trouble)
	}
	if later.refusedLike(refused) {
		return unclear("one twin got %s, and so did a later repeat, as if something had run out; probe again", refused)
	}
	k.oneOfTwins = true
	// A bare 400 or 422 would have the client repeat every bad request.
	if refused.code != "" || refused.status == http.StatusConflict || refused.status == http.StatusLocked || refused.status == http.StatusTooEarly {
		k.inFlight = refused
	}
	return holds("one twin was accepted, and the other got %s, which is not listed as in-flight", refused)
}
