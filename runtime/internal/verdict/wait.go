package verdict

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

const forever = time.Duration(math.MaxInt64)

// LimitOf reads a negative duration as no limit.
func LimitOf(d time.Duration) time.Duration {
	if d < 0 {
		return forever
	}
	return d
}

// backoff returns the delay after so many attempts: the upper half of a span
// that doubles each time.
func backoff(r settings.Retry, attempts int) time.Duration {
	if r.BaseDelay < 0 {
		return 0
	}
	span := doubled(r.BaseDelay, attempts, min(LimitOf(r.MaxDelay), LimitOf(r.MaxWait)))
	return span - rand.N(span/2+1)
}

// doubled returns a wait that doubles with each attempt after the first, up to limit.
func doubled(first time.Duration, attempts int, limit time.Duration) time.Duration {
	if first > limit>>(attempts-1) {
		return limit
	}
	return first << (attempts - 1)
}

// AllowsWait reports whether a wait fits MaxWait and the context's deadline.
func AllowsWait(ctx context.Context, r settings.Retry, wait time.Duration) bool {
	deadline, limited := ctx.Deadline()
	return wait <= LimitOf(r.MaxWait) && (!limited || wait < time.Until(deadline))
}

// WithJitter adds up to a quarter to a wait that the server asked for, so that
// those who were told the same do not come back at once. It stays within the limits.
func WithJitter(ctx context.Context, r settings.Retry, wait, asked time.Duration) time.Duration {
	room := min(asked/4, LimitOf(r.MaxWait)-asked)
	if deadline, limited := ctx.Deadline(); limited {
		room = min(room, (time.Until(deadline)-asked)/2)
	}
	if room <= 0 {
		return wait
	}
	return max(wait, asked+rand.N(room+1))
}

// AfterWait returns when a wait that starts now is over.
func AfterWait(wait time.Duration) time.Time {
	const longest = 100 * 365 * 24 * time.Hour
	return time.Now().Add(min(wait, longest))
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, wait time.Duration) {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}
