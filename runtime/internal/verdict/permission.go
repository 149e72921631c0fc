package verdict

import (
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Permission is how one request may be repeated.
type Permission struct {
	Repeats bool
	on500   bool
	// LeftToHTTP lets net/http send the request again by itself.
	LeftToHTTP bool
}

// PermissionFor follows R1. keyed says that the request has a key.
func PermissionFor(r settings.Retry, op *descriptor.Operation, keyed bool, mode Repeat) Permission {
	class, read := op.Retry, wire.IsRead(op.Method)
	// A write can be RetryNever for want of a key, but a read only by its mark.
	markedNever := class == descriptor.RetryNever && (read || op.Key != nil)
	p := Permission{on500: read || class == descriptor.RetryRead || mode == RepeatPart}
	switch {
	case markedNever:
	case mode == RepeatAlways, mode == RepeatPart, class == descriptor.RetrySafe:
		p.Repeats = true
	case class == descriptor.RetryKeyed:
		p.Repeats = keyed
	case class == descriptor.RetryRead:
		p.Repeats, p.LeftToHTTP = r.Reads, !r.Reads
	}
	return p
}

// Repeat says whether a step is repeated. An operation that is known to be
// marked "never" is not, whatever the step says.
type Repeat uint8

// The ways to repeat.
const (
	RepeatAsDeclared Repeat = iota // as a plain call: a write only under its key, or if safe
	RepeatAlways                   // after a 500 only if it is a read
	RepeatPart                     // after a 500 too
)
