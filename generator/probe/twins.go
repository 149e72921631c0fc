package probe

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// twinRounds is how often twins are sent at most: until they meet, or to see a refusal recur.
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

// round is two requests that were sent at once.
type round struct {
	x, y *answer // a success first
	met  bool    // both were sent before either was answered
}

// sendTwins sends a request twice at once, under two keys that may be one.
func (e *exam) sendTwins(r request, key, otherKey string) round {
	r.twins = &twins{connected: meeting{all: make(chan struct{})}, written: meeting{all: make(chan struct{})}}
	if trouble := e.wait(); trouble != "" {
		return round{x: &answer{trouble: trouble}, y: &answer{trouble: trouble}}
	}
	var x, y *answer
	var both sync.WaitGroup
	both.Go(func() { x = e.sendOnce(e.call, r.under(key)) })
	both.Go(func() { y = e.sendOnce(e.call, r.under(otherKey)) })
	both.Wait()
	if e.note(x); e.note(y).accepted() && (!x.accepted() || x.replayed) {
		x, y = y, x
	}
	r.twins.mu.Lock()
	defer r.twins.mu.Unlock()
	return round{x, y, !x.written.IsZero() && !y.written.IsZero() && x.written.Before(y.answered) && y.written.Before(x.answered)}
}

// twinRequest returns a request that can have an effect in the nth round.
func (e *exam) twinRequest(n int) (r request, spoilt *Finding) {
	k := &e.keys
	switch {
	case !k.control.refused() || k.ifMatch != "":
		return e.write(e.bodies[0])
	case 2+n < len(e.bodies):
		// A body that has had its one effect cannot have another. bodies[1] is spent by key-conflict.
		return e.write(e.bodies[2+n])
	}
	return r, new(unclear("a new key is refused with %s, so twins can make nothing; give a --body that the server accepts more than once", k.control))
}

// keyInFlight ends with the first twins that meet and are both accepted. Anything
// else may be chance, and counts only if every round ends alike.
func (e *exam) keyInFlight() (finding Finding) {
	k := &e.keys
	if k.again == nil {
		return withoutTrial()
	}
	var refused []round
	apart := 0
	for n := range twinRounds {
		r, spoilt := e.twinRequest(n)
		if spoilt != nil {
			return *spoilt
		}
		key := e.newKey()
		pair := e.sendTwins(r, key, key)
		x, y := pair.x, pair.y
		switch trouble, isTroubled := troubled(x, y); {
		case isTroubled && !x.passing && !y.passing:
			return trouble
		case isTroubled:
			finding = trouble
		case x.refused():
			return unclear("both twins were refused, one with %s; give a --body that the server accepts more than once", x)
		case y.refused() && e.result(KeyReplay) == Fails:
			return withoutReplay(y)
		case y.refused():
			refused = append(refused, pair)
			finding = unclear("a twin got %s in only some rounds, which may be chance; probe again when the server is steady", y)
		default:
			if finding = e.acceptedTwins(r, x, y); finding.Result != Holds || pair.met {
				k.oneOfTwins = finding.Result == Holds
				return finding
			}
			apart++
			finding = twinsApart()
		}
	}
	alike := !slices.ContainsFunc(refused, func(pair round) bool { return !pair.y.refusedLike(refused[0].y) })
	if len(refused) == twinRounds && alike {
		return e.refusedTwins(refused[0].y, slices.ContainsFunc(refused, func(pair round) bool { return pair.met }))
	}
	// A quick server with a lock refuses only those twins that meet inside it.
	k.oneOfTwins = apart+len(refused) == twinRounds && alike && (refused == nil || e.waitsOn(refused[0].y))
	return finding
}

// waitsOn reports whether the client takes a refusal for that of a key in use.
func (e *exam) waitsOn(refusal *answer) bool {
	return refusal.fits(e.key.InFlight) || refusal.status == http.StatusConflict && len(e.key.InFlight) == 0
}

func twinsApart() Finding {
	return unclear("one twin was answered before the other was sent; a request that takes the server longer would settle it")
}

func (e *exam) acceptedTwins(r request, x, y *answer) Finding {
	k := &e.keys
	// Twins agree on the time by themselves, and the present state may differ between them.
	switch l := compare(e.op, x, y, k.first, r.body == e.bodies[0]); {
	case l.isTwo():
		return fails("two requests at once under one key gave two receipts: %s differs", l.twoFrom)
	case l.isOne() && l.one >= declared:
		return holds("two requests at once under one key gave one receipt, by %s", l.oneFrom)
	case x.status == y.status && e.result(KeyReplay) == Holds && (k.again.refused() || k.again.replayed && !y.replayed):
		return fails("neither of two requests at once under one key was answered as a repeat is")
	}
	return unclear("both twins were accepted, and their answers do not show how many effects they made; %s", wantsReceipts)
}

// refusedTwins judges a refusal that one twin got in every round.
func (e *exam) refusedTwins(refusal *answer, met bool) Finding {
	k := &e.keys
	if refusal.refusedLike(k.control) {
		k.oneOfTwins = true
		return unclear("one twin got %s, as a new key does; give a --body that the server accepts more than once", refusal)
	}
	if spoilt := e.twoKeysAtOnce(); spoilt != nil {
		return *spoilt
	}
	k.oneOfTwins = true
	switch {
	case refusal.refusedLike(k.again) && !met:
		return twinsApart()
	case refusal.refusedLike(k.again):
		return holds("one twin was accepted, and the other got %s, as a repeat does", refusal)
	case e.waitsOn(refusal):
		return holds("one twin was accepted, and the other got %s, on which the client waits", refusal)
	// A bare 400 or 422 would have the client repeat every bad request.
	case refusal.code != "", refusal.status == http.StatusConflict, refusal.status == http.StatusLocked, refusal.status == http.StatusTooEarly:
		k.inFlight = refusal
	}
	return holds("one twin was accepted, and the other got %s, which is not listed as in-flight", refusal)
}

// twoKeysAtOnce is the control of a refused twin. It returns a finding unless
// the server takes two requests at once as it takes one after the other.
func (e *exam) twoKeysAtOnce() *Finding {
	r, spoilt := e.twinRequest(twinRounds)
	if spoilt != nil {
		return spoilt
	}
	pair := e.sendTwins(r, e.newKey(), e.newKey())
	if finding, ok := troubled(pair.x, pair.y); ok {
		return &finding
	}
	if pair.x.refused() || pair.y.refused() && !pair.y.refusedLike(e.keys.control) {
		return new(unclear("a twin was refused, but one of two requests at once under two keys also got %s, "+
			"so the cause may be a limit or a lock on something else; probe where those can run together", pair.y))
	}
	return nil
}
