// Package detail is the part of a runtime.Error that only the runtime's own
// packages can reach.
package detail

import "net/http"

// Detail is what an error knows beside its exported fields.
type Detail struct {
	// Cause must hold no secret, as the error's text includes it.
	Cause error
	// Reply is a func so that no reflective printer can reach what it holds.
	Reply func() (header http.Header, codes []string)
	// Body gives that of the response, or is nil.
	Body func() []byte
	// Job gives the id or URL of the job that the call has started, or is nil.
	Job func() string
	// Shown is the message to print, or "".
	Shown string
	// Unsettled says that the call may not be sent again, should it have happened.
	Unsettled bool
	// InFlight says that the answer was that the first try is still running.
	InFlight bool
}

// Slot holds a Detail. Embedding it exports nothing.
type Slot struct{ held Detail }

func (s *Slot) detail() *Detail { return &s.held }

// Of returns the Detail of an error.
func Of(err interface{ detail() *Detail }) *Detail { return err.detail() }
