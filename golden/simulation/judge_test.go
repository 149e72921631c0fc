package simulation

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/runtime"
)

// kind is the property that a violation breaks.
type kind string

const (
	secondEffect  kind = "a second effect"
	falseSuccess  kind = "success or Applied with no effect"
	wrongContent  kind = "success with other content published"
	falseDenial   kind = "Rejected or NotSent with an effect"
	neverEnds     kind = "a call does not end"
	endsBadly     kind = "a call could have ended well"
	neverDone     kind = "the deed is never done"
	unknownAdvice kind = "advice that the caller cannot follow"
)

// violation has a cause that is coarse enough to count by.
type violation struct {
	kind  kind
	cause string
}

func (v violation) String() string { return string(v.kind) + ": " + v.cause }

func (w *world) violate(k kind, cause string) {
	if v := (violation{k, cause}); !slices.Contains(w.violations, v) {
		w.violations = append(w.violations, v)
	}
}

// judge holds what each call reported against the ledger. It stops at the first
// call that is wrong, since the rest may only follow from that.
func (w *world) judge() {
	effects := w.server.Effects(deed)
	bySending := slices.SortedFunc(slices.Values(effects), func(a, b Effect) int { return w.maker(a).id - w.maker(b).id })
	for _, c := range w.calls {
		if len(effects) > 1 && w.maker(bySending[1]).call == c {
			w.violate(secondEffect, w.whyTwice(bySending[0], bySending[1]))
			return
		}
		if k, cause := w.judgeReport(c, effects); cause != "" {
			w.violate(k, cause)
			return
		}
	}
}

func (w *world) judgeReport(c *call, effects []Effect) (k kind, cause string) {
	switch {
	case c.endless:
		return neverEnds, string(w.Plan.Work)
	case c.silent:
		return "", ""
	case c.err != nil && c.failure == nil:
		return endsBadly, "its error is no *runtime.Error"
	case c.claimsEffect() && (len(effects) == 0 || effects[0].At.After(c.ended)):
		return falseSuccess, fmt.Sprintf("%s, after %s", w.Plan.Work, w.whyHollow(c))
	case c.succeeded() && !bytes.Equal(effects[0].Content, w.content):
		return wrongContent, string(c.method)
	case c.deniesEffect() && len(effects) > 0 && w.precedes(effects[0], c):
		return falseDenial, cmp.Or(w.startedOver(effects[0], c), fmt.Sprintf("%s, by %s", w.Plan.Work, c.method))
	}
	return endsBadly, w.missedChance(c, effects)
}

// precedes reports whether an effect comes of a request that was sent before c
// ended, however late it landed.
func (w *world) precedes(e Effect, c *call) bool {
	x := w.maker(e)
	return x.call == c || x.sent.Before(c.ended)
}

func (w *world) maker(e Effect) *exchange {
	id, err := strconv.Atoi(e.RequestID)
	if err != nil {
		panic(err)
	}
	return w.exchanges[id-1]
}

// startedOver blames what made the caller drop the call that took effect for a
// fresh one, up to c. It returns "" if the caller did not.
func (w *world) startedOver(e Effect, c *call) string {
	for _, later := range w.calls[min(w.maker(e).call.id, c.id):c.id] {
		if later.method == afresh {
			return fmt.Sprintf("%s, started over on %s", w.Plan.Work, later.prompt)
		}
	}
	return ""
}

func (w *world) whyTwice(first, second Effect) string {
	c := w.maker(second).call
	switch {
	case first.Key == "" || first.Key != second.Key:
		return cmp.Or(w.startedOver(first, c), fmt.Sprintf("%s, by %s", w.Plan.Work, c.method))
	case first.Credential == second.Credential || w.Traits.AccountScope:
		return fmt.Sprintf("a key is sent after its lifetime, by %s", c.method)
	case w.Plan.Tokens == fromTransport:
		return "a key is sent under another credential from " + string(fromTransport)
	}
	return fmt.Sprintf("a key is sent under another credential, by %s", c.method)
}

// whyHollow names the answer that c most likely took for a success.
func (w *world) whyHollow(c *call) string {
	for _, x := range slices.Backward(w.exchanges) {
		switch m := x.fault.mishap; {
		case x.sent.After(c.ended):
		case w.Plan.uploads() && c.reported(runtime.Applied) && x.status == http.StatusCreated:
			return "the answer to its opening request"
		case x.code == "UNPUBLISHED" && x.call == c:
			return "a 500 to its last PATCH"
		case x.code == "UNPUBLISHED":
			return "a 500 to the last PATCH of an earlier call"
		case m.Hollow != "" && (x.fault.wire == responseCut || x.fault.wire == bodyStalled):
			return "a hollow 200 that broke off"
		case m.Hollow != "" && x.heard:
			return "a hollow 200: " + string(m.Hollow)
		case m.Status/100 == 3 && x.status != 0:
			return "a redirect"
		}
	}
	return "an unknown cause"
}
