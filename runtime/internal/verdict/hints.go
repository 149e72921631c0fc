package verdict

import (
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Asked returns the wait that an error response asks for, or 0 (R4). A listed
// wait is a guess at when the limit ends, so it doubles with each of the attempts.
func Asked(failure *runtime.Error, listed *descriptor.Repeats, attempts int) time.Duration {
	header := failure.Header()
	if wait, said := firstHint(header, failure.Status == http.StatusTooManyRequests); said || listed == nil {
		return wait
	}
	if i := slices.IndexFunc(listed.Throttled, func(a descriptor.Answer) bool { return a.Wait > 0 && fits(failure, a) }); i >= 0 {
		return doubled(listed.Throttled[i].Wait, attempts, forever)
	}
	return 0
}

// firstHint takes the most direct of the hints in a header. spent says that the
// status alone shows that no requests remain.
func firstHint(header http.Header, spent bool) (wait time.Duration, said bool) {
	// The server's clock may be far from ours.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	longest := func(name string, parse func(string) (time.Duration, bool)) bool {
		for _, value := range header.Values(name) {
			if hint, ok := parse(strings.TrimSpace(value)); ok {
				wait, said = max(wait, hint), true
			}
		}
		return said
	}
	if longest("Retry-After", func(value string) (time.Duration, bool) { return parseRetryAfter(value, now) }) ||
		longest("Retry-After-Ms", func(value string) (time.Duration, bool) { return parseSpan(value, time.Millisecond) }) ||
		longest("Ratelimit", parseRateLimit) {
		return wait, true
	}
	for _, prefix := range [...]string{"X-Ratelimit-", "X-Rate-Limit-", "Ratelimit-"} {
		if remaining := strings.TrimSpace(header.Get(prefix + "Remaining")); isZero(remaining) || remaining == "" && spent {
			longest(prefix+"Reset", func(value string) (time.Duration, bool) { return parseReset(value, now) })
		}
	}
	return wait, said
}

func isZero(number string) bool {
	count, ok := parseSpan(number, time.Second)
	return ok && count == 0
}

// parseSpan reads a decimal number of units. One that is too large is a long wait.
func parseSpan(number string, unit time.Duration) (time.Duration, bool) {
	whole, fraction, _ := strings.Cut(number, ".")
	if whole+fraction == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return 0, false
	}
	count, err := strconv.ParseInt("0"+whole, 10, 64)
	part, _ := strconv.ParseFloat("0."+fraction+"0", 64)
	rest := time.Duration(math.Ceil(part * float64(unit)))
	if err != nil || count > int64((forever-rest)/unit) {
		return forever, true
	}
	return time.Duration(count)*unit + rest, true
}

func parseRetryAfter(value string, now time.Time) (time.Duration, bool) {
	if wait, ok := parseSpan(value, time.Second); ok {
		return wait, true
	}
	until, err := http.ParseTime(value)
	return max(until.Sub(now), 0), err == nil
}

// quoted matches a string of RFC 9651, within which nothing is a separator.
var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// parseRateLimit reads the IETF field, a list of quotas such as "hour";r=0;t=30.
func parseRateLimit(value string) (wait time.Duration, said bool) {
	for quota := range strings.SplitSeq(quoted.ReplaceAllString(value, ""), ",") {
		parameters := map[string]string{}
		for parameter := range strings.SplitSeq(quota, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
			parameters[name] = value
		}
		if reset, ok := parseSpan(parameters["t"], time.Second); ok && isZero(parameters["r"]) {
			wait, said = max(wait, reset), true
		}
	}
	return wait, said
}

// parseReset reads seconds to wait, or Unix time in seconds or milliseconds. Their
// sizes tell them apart: no quota lasts 28 years, and no clock is before 1998,
// not even that of testing/synctest.
func parseReset(value string, now time.Time) (time.Duration, bool) {
	const leastUnix = 9e8 * time.Second
	span, ok := parseSpan(value, time.Second)
	if !ok || span < leastUnix {
		return span, ok
	}
	if shorter, _ := parseSpan(value, time.Millisecond); shorter >= leastUnix {
		span = shorter
	}
	if span == forever {
		return forever, true
	}
	return max(time.Unix(0, int64(span)).Sub(now), 0), true
}
