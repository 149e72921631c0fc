package simulation

import (
	"math/rand/v2"
	"net/http"
	"time"
)

// The lifetimes of keys. The document can declare the short and the long one.
const (
	ShortLifetime = 10 * time.Second
	// LeastUndeclared is how long any server whose document is silent keeps a key.
	LeastUndeclared = 5 * time.Minute
	LongLifetime    = 24 * time.Hour
)

// The longest time that a request spends on its way to a server.
const (
	PromptTransit = 50 * time.Millisecond
	LateTransit   = 30 * time.Second
)

// Twin is what happens to a request whose key belongs to one that is still running.
type Twin string

const (
	TwinWaits    Twin = "waits"   // as in Fiber
	TwinConflict Twin = "409"     // as in the draft
	TwinCode     Twin = "422/704" // as at Adyen
)

// Flaw is a way in which a server breaks its word about keys.
type Flaw string

const (
	IgnoresKeys Flaw = "ignores keys"
	IgnoresBody Flaw = "replays to another body"
	RacesTwins  Flaw = "runs both twins"
)

// Receipts is how the answer to an order differs from its id and deed.
type Receipts string

const (
	Stamped  Receipts = "a new time and request id, in a replay too"
	Present  Receipts = "a replay is a 200 with the present state"
	Empty    Receipts = "204"
	Echoing  Receipts = "no id of its own, but the key and the time"
	Upserted Receipts = "a deed has one order, whatever the key"
)

// Traits are the independent choices that make one server of the family.
type Traits struct {
	// AccountScope shares keys among credentials. Otherwise each has its own.
	AccountScope bool
	// Lifetime is how long after its first send a key may be sent again. The
	// server keeps it for that and the longest transit, and no longer.
	Lifetime time.Duration
	// Late says that a request may land after its sender has seen it fail.
	Late bool
	// StoresRefusals replays a refusal. Otherwise the request runs again.
	StoresRefusals bool
	// Stores500 replays a 500, which may follow an effect. Otherwise the work is
	// rolled back: a server that kept an effect and dropped its key would honour
	// no key at all.
	Stores500 bool
	Twin      Twin
	// AppliedAsError answers the key of a success with 409 and X-Accepted-Id, as LINE does.
	AppliedAsError bool
	// MarksReplays sets Idempotent-Replayed.
	MarksReplays bool
	// ValidatesFirst validates an order before it looks up the key.
	ValidatesFirst bool
	// Spent is the status that refuses an order because its deed has taken effect,
	// as when that used up the funds or the version. With 0 it takes effect again.
	Spent int

	// Flaw and Receipts are for tenaz probe to find out or see through. DrawTraits leaves them zero.
	Flaw     Flaw
	Receipts Receipts

	// UploadLife is how long an upload stays open.
	UploadLife time.Duration
	// EmptyPartPublishes publishes an empty draft on its one part.
	EmptyPartPublishes bool
	// ForgetsPublished answers 404 about an upload after its completion or last PATCH, as S3 does.
	ForgetsPublished bool
	// LocksHead answers a tus HEAD with 423 while a PATCH is running.
	LocksHead bool
}

// DrawTraits picks a server.
func DrawTraits(r *rand.Rand) Traits {
	return Traits{
		AccountScope:       oneIn(r, 2),
		Lifetime:           pick(r, ShortLifetime, LeastUndeclared, LongLifetime),
		Late:               oneIn(r, 2),
		StoresRefusals:     oneIn(r, 2),
		Stores500:          oneIn(r, 2),
		Twin:               pick(r, TwinWaits, TwinConflict, TwinCode),
		AppliedAsError:     oneIn(r, 4),
		MarksReplays:       oneIn(r, 2),
		ValidatesFirst:     oneIn(r, 3),
		Spent:              pick(r, 0, 0, 0, 0, http.StatusPaymentRequired, http.StatusPreconditionFailed, http.StatusUnprocessableEntity),
		UploadLife:         pick(r, 3*time.Minute, LongLifetime, LongLifetime),
		EmptyPartPublishes: oneIn(r, 2),
		ForgetsPublished:   oneIn(r, 4),
		LocksHead:          oneIn(r, 2),
	}
}

// Transit is the longest time that a request takes to reach the server.
func (t Traits) Transit() time.Duration {
	if t.Late {
		return LateTransit
	}
	return PromptTransit
}

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
