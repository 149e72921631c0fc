package verdict

import (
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
