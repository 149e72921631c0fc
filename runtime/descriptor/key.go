package descriptor

import (
	"time"
)

// Key describes the idempotency key of an operation.
type Key struct {
	// At is a header, a query parameter or a place in the body. The pointer
	// also serves form and multipart bodies, whose fields are the members of
	// the model.
	At Place
	// CopyTo points to a property that the body requires although the key is a
	// header. It gets the same key.
	CopyTo string
	// Min and Max bound the length in characters. A Max of 0 is no bound.
	Min, Max int
	// A key matches every RE2 expression of Must and none of MustNot. They
	// carry their own anchors.
	Must, MustNot []string
	// Format is "", "uuid" or "uuid7". A key must be of that format.
	Format string
	// Shape says how to draw a key: its runs, one after another, always fit the
	// grammar. Where it is empty a UUID fits, of version 7 if Format says so.
	Shape []KeyRun
	// Quoted sends the key as a structured-field string, in double quotes. The
	// grammar applies to what stands between them.
	Quoted bool
	// Lifetime is how long the server remembers a key.
	Lifetime time.Duration
	// AccountScope says that a key outlives a change of credential.
	AccountScope bool
	// InFlight lists the answers that mean the first try is still running.
	InFlight []Answer
	// Applied lists the answers that mean an earlier try took effect.
	Applied []Answer
	// Conclusive lists the refusals that are given only after the key was looked
	// up, so that no earlier try took effect.
	Conclusive []Answer
}

// Answer describes responses. Each member that is set must match.
type Answer struct {
	Status int
	Code   string
	// Header must be present, and hold Value unless that is empty. The case of
	// neither matters.
	Header, Value string
	// Without turns that around: the response must not have such a header.
	Without bool
	// Message must be part of the error's message, in any case.
	Message string
	// Wait is how long a Throttled answer is waited out if it does not say itself.
	Wait time.Duration
}

// KeyRun is Length draws from the runes of Alphabet, or else from Words.
type KeyRun struct {
	Alphabet string
	Length   int
	Words    []string
}

// Match describes the If-Match header of an operation. One strong, quoted tag
// always passes; each field admits a further form.
type Match struct {
	Required bool
	Weak     bool
	Unquoted bool
	Star     bool
	List     bool
	Pattern  string // RE2, with its own anchors
}
