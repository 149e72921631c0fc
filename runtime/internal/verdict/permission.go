package verdict

import (
	"cmp"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Permission is how one request may be repeated.
type Permission struct {
	Repeats bool // after any cause
	// LeftToHTTP lets net/http send the request again by itself.
	LeftToHTTP bool

	refused bool // after a cause that provably had no effect
	never   bool // it is marked so
	on500   bool
	poll    bool // it is the read of a job
	answers *descriptor.Repeats
}

var noAnswers descriptor.Repeats

// PermissionFor follows R1. keyed says that the request has a key.
func PermissionFor(r settings.Retry, op *descriptor.Operation, keyed bool, mode Repeat) Permission {
	class, read := op.Retry, wire.IsRead(op.Method)
	p := Permission{on500: read || class == descriptor.RetryRead || mode == RepeatPart, poll: mode == RepeatPoll, answers: cmp.Or(op.Repeats, &noAnswers)}
	p.never = op.Never || class == descriptor.RetryNever && read
	p.refused = !p.never && (r.Refused || p.answers.Refused || mode == RepeatRefused)
	switch {
	case p.never, class == descriptor.RetryNever && op.Key != nil:
	case mode == RepeatAlways, mode == RepeatPart, mode == RepeatPoll, class == descriptor.RetrySafe:
		p.Repeats = true
	case class == descriptor.RetryKeyed:
		p.Repeats = keyed
	case class == descriptor.RetryRead:
		p.Repeats = r.Reads || p.answers.Reads
		p.LeftToHTTP = !p.Repeats
	}
	return p
}

// Repeat says whether a step is repeated. An operation that is
// marked "never" is not, whatever the step says.
type Repeat uint8

// The ways to repeat.
const (
	RepeatAsDeclared Repeat = iota // as a plain call: a write only under its key, or if safe
	RepeatAlways                   // after a 500 only if it is a read
	RepeatPart                     // after a 500 too
	RepeatPoll                     // as a part, and after whatever else may pass: any 5xx, a 408 or a gateway's 200
	RepeatRefused                  // as declared, and as with Retry.Refused
)
