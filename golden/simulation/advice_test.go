package simulation

import "strings"

// step is what a piece of advice has its reader do.
type step int

const (
	startAnew    step = iota // make the call again, as at the start
	correct                  // the same, with another body
	keepKey                  // resume, if there is a key, and else start anew
	resumeKey                // the same, also for a named call
	resumeUpload             // Resume, if there is an upload, and else start anew
	sameName
	firstRequest // take back a correction
	findOut      // read the ledger and settle
)

// phrases tell the reader what to do, and hints count only in advice that has none of them.
var (
	phrases = map[string]step{
		"try again": startAnew, "anew": startAnew,
		"correct":      correct,
		"keep the key": keepKey, "keep the idempotency key": keepKey, "same key": keepKey,
		"resumekey":         resumeKey,
		"resume the upload": resumeUpload,
		"same name":         sameName, "under its name": sameName,
		"make the first request again": firstRequest,
		"confirm":                      findOut, "find out": findOut, "read ": findOut, "settle": findOut, "the state before": findOut,
	}
	hints = map[string]step{"wait": startAnew, "retry": startAnew, "check": startAnew, "decide on": startAnew, "does not behave": findOut}
)

// readAdvice reads as a literal-minded person does: it acts on the first phrase that it knows.
func readAdvice(advice string) (first step, known bool) {
	advice = strings.ToLower(advice)
	at := len(advice)
	for _, table := range []map[string]step{phrases, hints} {
		for phrase, step := range table {
			if i := strings.Index(advice, phrase); i >= 0 && i < at {
				at, first, known = i, step, true
			}
		}
		if known {
			break
		}
	}
	return first, known
}
