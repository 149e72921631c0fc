package runtime

import (
	"errors"

	"github.com/tenaz-go/tenaz/runtime/internal/detail"
)

// ErrJobFailed matches the error of an <Op>Wait whose job has ended in one of its
// failed states. That error comes with the result of the last read.
var ErrJobFailed = errors.New("the job has failed")

// JobID returns the job that an <Op>Wait had started when it ended in err: its id, or
// its URL where the API names jobs so. It is "" where the call got no such answer.
// A URL may be signed, so no error prints it.
func JobID(err error) string {
	if e, ok := errors.AsType[*Error](err); ok && detail.Of(e).Job != nil {
		return detail.Of(e).Job()
	}
	return ""
}
