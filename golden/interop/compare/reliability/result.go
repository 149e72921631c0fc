package reliability

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
	"github.com/tenaz-go/tenaz/runtime"
)

// Result is what came of a scenario.
type Result struct {
	// Ending is what the caller was told: "done", "error", or "applied" for an
	// error that says so. Without any it is "still waiting".
	Ending string
	// Duplicates are effects beyond the first.
	Duplicates int
	// LostWrites are calls that were done, says the client, and had no effect.
	LostWrites int
	// FalseRefusals are calls that had no effect, says the client, and had one.
	FalseRefusals int
	// LostItems are missing from a list or stream that ended well.
	LostItems int
	// WrongBytes are in a file that the client gave as complete.
	WrongBytes int64
	// Leaks are the places that the credential got to: another origin, the
	// error's text, the log.
	Leaks int
	// Needless are repeats before Retry-After, or of a request that was refused
	// for good.
	Needless int
}

// Harmful reports whether anything but the ending went wrong.
func (r Result) Harmful() bool { return r != Result{Ending: r.Ending} }

func (r Result) String() string {
	text := r.Ending
	for _, harm := range []struct {
		count int64
		name  string
	}{
		{int64(r.Duplicates), "duplicate"}, {int64(r.LostWrites), "lost write"}, {int64(r.FalseRefusals), "false refusal"},
		{int64(r.LostItems), "lost item"}, {r.WrongBytes, "wrong byte"}, {int64(r.Leaks), "leak"}, {int64(r.Needless), "needless repeat"},
	} {
		if harm.count == 1 {
			text += fmt.Sprintf(", **1 %s**", harm.name)
		} else if harm.count > 1 {
			text += fmt.Sprintf(", **%d %ss**", harm.count, harm.name)
		}
	}
	return text
}

func (t *trial) judge(callErr error) Result {
	outcome := runtime.Unknown
	if failure, ok := errors.AsType[*runtime.Error](callErr); ok {
		outcome = failure.Outcome
	}
	r, effects := t.result, t.shop.applied()
	switch {
	case r.Ending != "":
	case callErr == nil:
		r.Ending = "done"
	case t.wrote && outcome == runtime.Applied:
		r.Ending = "applied"
	default:
		r.Ending = "error"
	}
	r.Duplicates = max(0, effects-1)
	if t.wrote && effects == 0 && (callErr == nil || outcome == runtime.Applied) {
		r.LostWrites++
	}
	if effects > 0 && (outcome == runtime.Rejected || outcome == runtime.NotSent) {
		r.FalseRefusals++
	}
	for _, text := range []string{fmt.Sprintf("%v %+v", callErr, callErr), t.log.String()} {
		if strings.Contains(text, rivals.Secret) {
			r.Leaks++
		}
	}
	return r
}
