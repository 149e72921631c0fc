package verdict

import (
	"context"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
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
	span := min(LimitOf(r.MaxDelay), LimitOf(r.MaxWait))
	if doublings := attempts - 1; r.BaseDelay <= span>>doublings {
		span = r.BaseDelay << doublings
	}
	return span - rand.N(span/2+1)
}

// AllowsWait reports whether a wait fits MaxWait and the context's deadline.
func AllowsWait(ctx context.Context, r settings.Retry, wait time.Duration) bool {
	deadline, limited := ctx.Deadline()
	return wait <= LimitOf(r.MaxWait) && (!limited || wait < time.Until(deadline))
}

// RetryAfter returns the wait that a response asks for, or 0.
func RetryAfter(header http.Header) time.Duration {
	var longest time.Duration
	for _, value := range header.Values("Retry-After") {
		longest = max(longest, parseRetryAfter(strings.TrimSpace(value), header.Get("Date")))
	}
	return longest
}

func parseRetryAfter(value, date string) time.Duration {
	if value != "" && strings.Trim(value, "0123456789") == "" {
		seconds, err := strconv.ParseInt(value, 10, 64)
		if err != nil || seconds > int64(forever/time.Second) {
			return forever
		}
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The server's clock may be far from ours.
	now, err := http.ParseTime(date)
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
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
