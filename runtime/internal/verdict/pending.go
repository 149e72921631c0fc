package verdict

import (
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// Pending reports whether a response is one of the answers that mean "not yet",
// and how long to wait once so many of them have come.
func Pending(answer *runtime.Error, pending []descriptor.Answer, r settings.Retry, count int) (wait time.Duration, ok bool) {
	if answer.Status == 0 || !FitsAny(answer, pending) {
		return 0, false
	}
	return max(backoff(r, count), Asked(answer, nil, count)), true
}

// NextRead returns the wait before a job is read again, for the count'th time, and
// how much of it the header of the last good response has asked for.
func NextRead(header http.Header, r settings.Retry, count int) (wait, asked time.Duration) {
	asked, _ = firstHint(header, false)
	return max(backoff(r, count), asked), asked
}
