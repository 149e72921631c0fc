package simulation

import (
	"math/rand/v2"
	"net/http"
	"time"
)

// work is what the caller wants done.
type work string

const (
	keyedOrder   work = "keyed order"
	ownKeyOrder  work = "order under the caller's key"
	unkeyedOrder work = "unkeyed order"
	partsUpload  work = "upload in parts"
	tusUpload    work = "tus upload"
)

// tokenSource is how the credential gets into a request.
type tokenSource string

const (
	fromFunc      tokenSource = "func"
	fromOption    tokenSource = "option" // a new token needs a new client
	fromTransport tokenSource = "the caller's RoundTripper"
)

// scenario is everything that a seed decides. It is about one logical call.
type scenario struct {
	Traits   Traits
	Declared Declared
	Plan     plan

	faults []fault // by request; after these, faults stop
	looks  []look  // the same, for the func of Confirm
	// overdue is how much later than Quiet a request may land, which no client survives.
	overdue time.Duration
}

// plan is what the caller does and what befalls it. Each count of events is
// from 1, so that 0 means never.
type plan struct {
	Work       work
	Named      bool
	Size       int  // of an upload
	KeyedOpen  bool // whether an upload's opening request takes a key
	Racers     int  // further callers of the name in the first round
	Persistent int  // how often the caller resumes after Unknown without reading the advice
	Recovers   bool // runs Recover before a name is called again

	Tokens      tokenSource
	RotateAfter int // request
	Revokes     bool
	SlowAsk     int // of the credential func
	SlowFor     time.Duration
	FailedAsk   int

	Opaque      bool // the transport reports nothing to httptrace
	CrashAt     int  // step
	FailedWrite int  // of the journal
	Timeout     time.Duration
	Refusal     int // the status with which validation fails at first
	RefusedFor  time.Duration

	Confirms       bool
	Quiet          time.Duration // if set, each request lands within it of its sender's giving up
	RepeatsRefused bool          // Retry.Refused
	StrayKey       bool          // an unkeyed order carries a key, which the server ignores
}

const forever = 100_000 * time.Hour

// family draws the scenarios of one kind.
type family func(*rand.Rand) scenario

func drawScenario(r *rand.Rand) scenario {
	s := scenario{Traits: DrawTraits(r)}
	p := &s.Plan
	p.Work = pick(r, keyedOrder, keyedOrder, keyedOrder, keyedOrder, keyedOrder, ownKeyOrder, unkeyedOrder, partsUpload, partsUpload, tusUpload, tusUpload)
	p.Named = p.Work != ownKeyOrder && p.Work != unkeyedOrder && oneIn(r, 2)
	requests := 6
	if p.uploads() {
		p.Size, p.KeyedOpen, requests = pick(r, 0, 0, 3, PartSize, 9), oneIn(r, 2), 12
		s.Traits.Lifetime = max(s.Traits.Lifetime, LeastUndeclared)
	} else {
		if p.Work != unkeyedOrder {
			s.Declared = DrawDeclared(r, s.Traits)
		}
		if oneIn(r, 4) {
			p.Refusal = pick(r, http.StatusPaymentRequired, http.StatusPreconditionFailed, http.StatusUnprocessableEntity)
			p.RefusedFor = pick(r, 200*time.Millisecond, 2*time.Second, time.Minute, forever)
		}
	}
	p.Persistent = pick(r, 0, 0, 1, 2)
	if p.Named {
		p.Racers, p.Recovers = pick(r, 0, 0, 0, 1, 2), oneIn(r, 2)
		p.FailedWrite = rarely(r, 10, 4)
	}

	p.Tokens = pick(r, fromFunc, fromFunc, fromFunc, fromOption, fromTransport)
	p.RotateAfter, p.Revokes = rarely(r, 3, requests/2), oneIn(r, 2)
	if p.Tokens == fromFunc {
		p.SlowAsk, p.SlowFor = rarely(r, 5, requests), pick(r, 3*time.Second, 45*time.Second, 6*time.Minute)
		p.FailedAsk = rarely(r, 10, requests)
	}
	p.Opaque = p.Tokens != fromTransport && oneIn(r, 4)
	p.CrashAt = rarely(r, 4, 2*requests)
	if oneIn(r, 6) {
		p.Timeout = pick(r, 10*time.Millisecond, time.Second, 20*time.Second)
	}

	rate := pick(r, 0.3, 0.6, 0.9)
	s.faults = make([]fault, r.IntN(requests+1))
	for i := range s.faults {
		if r.Float64() < rate {
			s.faults[i] = drawFault(r, s)
		}
	}
	return s
}

// rarely returns a count up to limit once in n times, and otherwise 0.
func rarely(r *rand.Rand, n, limit int) int {
	if !oneIn(r, n) {
		return 0
	}
	return 1 + r.IntN(limit)
}

func (p plan) uploads() bool { return p.Work == partsUpload || p.Work == tusUpload }

// stall is how long a silent connection lasts before it is reset.
func (p plan) stall() time.Duration {
	if p.Quiet > 0 {
		return 3 * p.Quiet
	}
	return 15 * time.Minute
}

// lifetime is how long the document lets a key be sent.
func (s scenario) lifetime() time.Duration {
	if s.Declared.Lifetime == 0 {
		return LeastUndeclared
	}
	return s.Declared.Lifetime
}
