package runtime

import (
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// WithRetry sets the fields of retry that are not zero.
func WithRetry(retry Retry) Option {
	return settings.ForBoth(func(s *settings.Shared) { s.Retry = settings.Retry(retry).Over(s.Retry) })
}

// Retry limits repeats. A zero field inherits the client's value or the
// default, and a negative duration is no limit.
type Retry struct {
	// Attempts is how often one request may be sent. The default is 4. The reads
	// of an <Op>Wait have only Budget for a limit, which each good one refills.
	Attempts int
	// Budget is how many repeats one call may make over all its requests. The
	// default is 20. A transfer earns one more for each 100 MiB.
	Budget int
	// BaseDelay is the backoff before the first repeat, and doubles for each
	// one after. The default is 250 ms; a negative one is no backoff.
	BaseDelay time.Duration
	// MaxDelay caps the backoff. The default is 8 s.
	MaxDelay time.Duration
	// MaxWait is the longest Retry-After that is waited for. The default is 60 s.
	MaxWait time.Duration
	// Stall is how long a body under way, or the wait for the response to a
	// request that can repeat, may be silent. The default is 60 s.
	Stall time.Duration
	// Quiet is how long after an unclear attempt a "no" from [Confirm] is believed.
	// The default is 60 s; with a negative one it never is.
	Quiet time.Duration
	// Reads repeats reads too.
	Reads bool
	// Refused repeats any operation that is not marked "never" after an attempt
	// that provably had no effect: it had no connection, or got a 429.
	Refused bool
}
