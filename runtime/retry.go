package runtime

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Retry limits repeats. A zero field inherits the client's value or the
// default, and a negative duration is no limit.
type Retry struct {
	// Attempts is how often one request may be sent. The default is 4.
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
	// Reads repeats reads too.
	Reads bool
}

var defaultRetry = Retry{
	Attempts:  4,
	Budget:    20,
	BaseDelay: 250 * time.Millisecond,
	MaxDelay:  8 * time.Second,
	MaxWait:   time.Minute,
	Stall:     time.Minute,
}

const (
	bytesPerExtraRepeat = 100 << 20
	forever             = time.Duration(math.MaxInt64)
)

func (r Retry) over(inherited Retry) Retry {
	return Retry{
		Attempts:  cmp.Or(r.Attempts, inherited.Attempts),
		Budget:    cmp.Or(r.Budget, inherited.Budget),
		BaseDelay: cmp.Or(r.BaseDelay, inherited.BaseDelay),
		MaxDelay:  cmp.Or(r.MaxDelay, inherited.MaxDelay),
		MaxWait:   cmp.Or(r.MaxWait, inherited.MaxWait),
		Stall:     cmp.Or(r.Stall, inherited.Stall),
		Reads:     r.Reads || inherited.Reads,
	}
}

func (r Retry) check() *Error {
	if r.Attempts < 0 || r.Budget < 0 {
		return invalid("Retry.Attempts and Retry.Budget cannot be negative; Attempts 1 turns repeats off")
	}
	return nil
}

func limitOf(d time.Duration) time.Duration {
	if d < 0 {
		return forever
	}
	return d
}

// backoff returns the delay after so many attempts: the upper half of a span
// that doubles each time.
func (r Retry) backoff(attempts int) time.Duration {
	if r.BaseDelay < 0 {
		return 0
	}
	span := min(limitOf(r.MaxDelay), limitOf(r.MaxWait))
	if doublings := attempts - 1; r.BaseDelay <= span>>doublings {
		span = r.BaseDelay << doublings
	}
	return span - rand.N(span/2+1)
}

// allowsWait reports whether a wait fits MaxWait and the context's deadline.
func (r Retry) allowsWait(ctx context.Context, wait time.Duration) bool {
	deadline, limited := ctx.Deadline()
	return wait <= limitOf(r.MaxWait) && (!limited || wait < time.Until(deadline))
}

// retryAfter returns the wait that a response asks for, or 0.
func retryAfter(header http.Header) time.Duration {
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

// afterWait returns when a wait that starts now is over.
func afterWait(wait time.Duration) time.Time {
	const longest = 100 * 365 * 24 * time.Hour
	return time.Now().Add(min(wait, longest))
}

func sleep(ctx context.Context, wait time.Duration) {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

func isRead(method string) bool {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return true
	}
	return false
}

// policy is how one request may be repeated.
type policy struct {
	repeats bool
	on500   bool
	// leftToHTTP lets net/http send the request again by itself.
	leftToHTTP bool
}

func (r Retry) policyFor(req *request, mode Repeat) policy {
	class, read := req.op.Retry, isRead(req.op.Method)
	// A write can be RetryNever for want of a key, but a read only by its mark.
	markedNever := class == RetryNever && (read || req.op.Key != nil)
	p := policy{on500: read || class == RetryRead || mode == RepeatPart}
	switch {
	case markedNever:
	case mode == RepeatAlways, mode == RepeatPart, class == RetrySafe:
		p.repeats = true
	case class == RetryKeyed:
		p.repeats = req.key != ""
	case class == RetryRead:
		p.repeats, p.leftToHTTP = r.Reads, !r.Reads
	}
	return p
}

// repeatsStatus reports whether a status is a passing state and no decision.
func (p policy) repeatsStatus(status int) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return status == http.StatusInternalServerError && p.on500
}
