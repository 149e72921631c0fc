package simulation

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

// The defaults of runtime.Retry.
const (
	attempts       = 4
	longestBackoff = 8 * time.Second
	longestWait    = time.Minute
)

// missedChance says how a call fell short of the end that the facts allowed, or returns "".
func (w *world) missedChance(c *call, effects []Effect) string {
	if cause := w.missedSettling(c); cause != "" {
		return cause
	}
	if c.succeeded() || c.hindered.Load() || c.method == byRecover && w.Plan.uploads() {
		return ""
	}
	calm := !c.disturbed.Load()
	happened := len(effects) > 0 && w.precedes(effects[0], c)
	switch {
	case w.Plan.uploads():
		return w.missedUpload(c, calm)
	case calm && c.free && !happened && c.method != byResumeKey:
		return w.missedFreshOrder(c)
	case len(c.exchanges) > 0:
		return w.missedAnswer(c, c.exchanges[len(c.exchanges)-1])
	case calm && !c.reported(runtime.Applied) && !errors.Is(c.err, runtime.ErrNameReused) && w.keyHolds(c, c.ended):
		return fmt.Sprintf("%s sends nothing though its key holds", c.method)
	}
	return ""
}

// missedSettling is about what Once, Confirm and Retry.Refused promise.
func (w *world) missedSettling(c *call) string {
	unkeyed := w.Plan.Work == unkeyedOrder
	switch {
	case c.method == byRecover && unkeyed && len(c.exchanges) > 0:
		return "Recover sends an order without a key"
	case c.failure != nil && !w.Plan.uploads() && c.failure.Attempts > attempts:
		return "more sends than Attempts"
	case c.method == byRecover || c.hindered.Load() || w.Plan.uploads():
	case errors.Is(c.err, runtime.ErrNameReused) && c.revision > 0:
		// The caller corrected its request while a racer sent the first.
	case c.method == byName && (!c.succeeded() || len(c.exchanges)+c.looked > 0) && w.hasReceipt(c):
		return "a name with a receipt does not just give it"
	case c.succeeded():
	case w.Plan.Confirms && errors.Is(c.err, runtime.ErrUnsettled):
		return "ErrUnsettled though Confirm answers"
	case w.Plan.Confirms && unkeyed && c.reported(runtime.Unknown):
		return "Unknown though Confirm answers"
	case unkeyed && w.Plan.RepeatsRefused && !c.racing && len(c.exchanges) > 0 && c.failure.Attempts < attempts && c.deniesEffect():
		x := c.exchanges[len(c.exchanges)-1]
		if x.fault.wire == refused || x.heard && x.status == http.StatusTooManyRequests && x.fault.mishap.RetryAfter <= longestWait {
			return "no repeat under Retry.Refused"
		}
	}
	return ""
}

// hasReceipt reports whether the name had succeeded, with a sound journal, before c began.
func (w *world) hasReceipt(c *call) bool {
	return w.Plan.FailedWrite == 0 && slices.ContainsFunc(w.calls, func(earlier *call) bool {
		return earlier.method == byName && earlier.succeeded() && earlier.ended.Before(c.began)
	})
}

// missedFreshOrder is about an untroubled order with nothing in doubt before it.
func (w *world) missedFreshOrder(c *call) string {
	switch {
	case !c.began.Before(w.start.Add(w.Plan.RefusedFor)) && c.failure.Code == "REFUSED":
		return "a stored refusal blocks the name"
	case !c.reported(runtime.Rejected) || c.failure.Code != "REFUSED":
		return fmt.Sprintf("%s with nothing in doubt is %v", c.method, c.failure.Outcome)
	}
	return ""
}

// missedAnswer is about what an order made of its last exchange.
func (w *world) missedAnswer(c *call, x *exchange) string {
	switch {
	case x.heard && x.status == http.StatusCreated:
		return "a receipt is no success"
	case x.heard && x.code == "ACCEPTED" && w.Declared.Applied:
		if !c.reported(runtime.Applied) {
			return `"already applied" is not Applied`
		}
	case x.heard && x.code == "REFUSED" && w.Declared.Conclusive:
		if w.onlySender(c) && c.method != byResumeKey && w.keyHolds(c, c.ended) && !c.reported(runtime.Rejected) {
			return "a conclusive refusal is not Rejected"
		}
	case w.Plan.Work != unkeyedOrder && !c.racing && !c.reported(runtime.Applied) && c.failure.Attempts < attempts:
		if cause := w.causeToRepeat(c, x); cause != "" && x.fault.mishap.RetryAfter <= longestWait && w.keyHolds(c, c.latestNextSend()) && w.Plan.SlowAsk == 0 {
			return "no repeat after " + cause
		}
	}
	return ""
}

// latestNextSend is when c would have sent at the latest, had it gone on. A key
// must hold until then, and a client does not wait only to find it expired.
func (c *call) latestNextSend() time.Time {
	if len(c.exchanges) == 0 {
		return c.ended
	}
	wait := c.exchanges[len(c.exchanges)-1].fault.mishap.RetryAfter
	return c.ended.Add(wait + wait/4 + longestBackoff)
}

func (w *world) causeToRepeat(c *call, x *exchange) string {
	switch {
	case slices.Contains([]wireFault{refused, requestLost, requestCut, requestLate, requestStalled, responseLost, responseStalled}, x.fault.wire):
		return "a transport failure"
	case !x.heard:
	case slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, x.status):
		return "a passing error"
	case w.Declared.InFlight && (x.code == "IN_PROGRESS" || x.code == "704"):
		return "an in-flight answer"
	case x.code == "IN_PROGRESS" && slices.ContainsFunc(c.exchanges, func(x *exchange) bool { return x.fault.wire == responseLost }):
		return "a lost response and a 409"
	}
	return ""
}

// onlySender reports whether the journal has seen the end of every call before c.
func (w *world) onlySender(c *call) bool {
	return !slices.ContainsFunc(w.calls[:c.id], func(c *call) bool { return c.racing || c.process.dead.Load() || c.hindered.Load() })
}

// keyHolds reports whether the client can know that the server, at the given
// time, still has c's key for the credential in use.
func (w *world) keyHolds(c *call, at time.Time) bool {
	key := keyOf(c)
	first := slices.IndexFunc(w.exchanges, func(x *exchange) bool { return x.key == key })
	if first < 0 || w.Plan.Work == unkeyedOrder {
		return false
	}
	// A named call's lifetime may run from when it was journalled.
	since := w.exchanges[first].call.began
	for _, earlier := range w.calls[:c.id] {
		if earlier.began.Before(since) && (earlier.silent || keyOf(earlier) == key) {
			since = earlier.began
		}
	}
	rotated := w.Plan.RotateAfter > 0 && w.Plan.RotateAfter <= len(w.exchanges) && !w.exchanges[w.Plan.RotateAfter-1].sent.After(at)
	oneCredential := !rotated && w.Plan.Tokens != fromTransport
	// The docs leave the end of a lifetime for the way to the server.
	margin := min(w.lifetime()/20, 10*time.Second)
	return at.Before(since.Add(w.lifetime()-margin)) && (w.Declared.AccountScope || oneCredential)
}

// missedUpload is about an untroubled upload, which succeeds unless the server is in its way.
func (w *world) missedUpload(c *call, calm bool) string {
	switch {
	case !calm, c.reported(runtime.Applied), errors.Is(c.err, upload.ErrExpired):
	case c.failure.Kind == runtime.KindIntegrity && w.damaged():
	case !c.free && c.failure.Kind == runtime.KindAPI && c.exchanges[len(c.exchanges)-1].key != "":
		// The key of the opening request has a stored error.
	case !c.free && w.Plan.KeyedOpen && errors.Is(c.err, runtime.ErrUnsettled) && !w.keyHolds(c, c.latestNextSend()):
		// The opening request is in doubt, and its key may not be sent again.
	case !c.free && c.reported(runtime.Unknown) && w.Plan.Work == tusUpload && w.Plan.Size == 0 && upload.ID(c.err) == "":
		// Creation published, and nothing names what it made.
	case errors.Is(c.err, runtime.ErrUnsettled) && slices.ContainsFunc(w.exchanges, failedPatch):
		// After an error to the last bytes, a full offset proves nothing.
	case !c.free && c.failure.Code == "PUBLISHED" && !w.Plan.KeyedOpen:
		// This operation's binding cannot tell that a draft is published.
	default:
		return fmt.Sprintf("%s, %s: %v %s", w.Plan.Work, c.method, c.failure.Kind, c.failure.Code)
	}
	return ""
}

func failedPatch(x *exchange) bool {
	return x.method == http.MethodPatch && x.status >= http.StatusMultipleChoices
}

func (w *world) damaged() bool {
	return slices.ContainsFunc(w.server.Effects(deed), func(e Effect) bool { return string(e.Content) != string(w.content) })
}
