// Package verdict decides what the end of an attempt means: whether the request
// had an effect, whether it goes again, and after how long.
//
// [Of] is the one place that does so, for plain and named calls, pages, events and
// the steps of transfers. A [Permission] says beforehand which requests may be
// repeated at all, and package keys can still bar one whose key no longer holds.
package verdict

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// Reach is how far an attempt got.
type Reach uint8

// The reaches.
const (
	Sent        Reach = iota // the server may have had the request
	Unconnected              // there was no connection
	Unprocessed              // HTTP/2 has shown that the server did nothing with it
)

// End is what is known of an attempt that failed.
type End struct {
	// Failure has the kind and, after a response, its status, headers and codes.
	Failure *runtime.Error
	Reach   Reach
	// Lasting says that the cause would be there again, as a cancelled context or a bad certificate is.
	Lasting bool
	// StandIn says that the response proves nothing: the body of a 2xx is not the
	// declared one, or a verifier has not passed it.
	StandIn bool
	// CutShort says that the body of an error broke off.
	CutShort bool

	Key        *descriptor.Key // nil where the request had none
	CallersKey bool            // a 409 may then be about an earlier call
	// AfterUnclear says that an earlier send under the key may have had an effect.
	AfterUnclear bool
	// MayRenew says that a func gave the credential, and may be asked for another.
	MayRenew bool
	Busy     []int // further statuses that mean "not now"

	Permission Permission
	Retry      settings.Retry
	Number     int // of the attempt, from 1
}

// Verdict is what an End means.
type Verdict struct {
	Outcome runtime.Outcome // of this attempt alone
	Repeat  bool
	Wait    time.Duration // before the repeat
	// InFlight says that an earlier try is still running, and Conclusive that
	// none took effect, if the key has held.
	InFlight, Conclusive bool
	Throttled            bool // it is a 429, or counts as one
	Renew                bool // the repeat needs another credential
}

// again says when an end is a cause of a repeat.
type again uint8

const (
	never       again = iota
	ifPermitted       // R1 says which requests are
	ifListed          // the same, where the answer is one of Repeats.Again
	ifBroken          // the same, where the failure is one of transport
	ifNoEffect        // those too that Retry.Refused covers
	unlessNever       // any request that is not marked so
	always
)

// Of judges an End by the first row that fits. Each row names its rule.
func Of(end *End) Verdict {
	failure, key := end.Failure, end.Key
	if key == nil {
		key = &descriptor.Key{}
	}
	end.Permission.answers = cmp.Or(end.Permission.answers, &noAnswers)
	status, answers := failure.Status, end.Permission.answers
	refusal, conflict := status/100 == 4, status == http.StatusConflict
	row := end.verdict

	switch {
	case end.Reach == Unprocessed: // R1
		return row(runtime.NotSent, always)
	case end.Reach == Unconnected: // E4, R2
		return row(runtime.NotSent, ifNoEffect)
	case status == 0, status/100 == 3 && failure.Kind == runtime.KindTransport: // E4, R2: no whole response
		return row(runtime.Unknown, ifBroken)
	case end.Permission.poll && mayPass(end): // L3
		return row(runtime.Unknown, ifPermitted)
	case end.StandIn: // E6
		return row(runtime.Unknown, ifBroken)
	case status/100 == 2: // E4: the body broke off, or had a wrong type
		return row(runtime.Applied, ifBroken)
	case FitsAny(failure, key.Applied): // E4
		return row(runtime.Applied, never)
	case end.CutShort && failure.Code == "" && (mayHaveCode(key.InFlight, status) || mayHaveCode(key.Applied, status)):
		return row(runtime.Unknown, ifPermitted) // the code that would tell was lost on the way
	case refusal && FitsAny(failure, key.Conclusive): // E4
		return Verdict{Outcome: runtime.Rejected, Conclusive: true}
	case FitsAny(failure, key.InFlight), conflict && end.AfterUnclear && end.Key != nil && len(key.InFlight) == 0: // R2
		verdict := row(runtime.Unknown, ifPermitted)
		verdict.InFlight = true
		return verdict
	case status == http.StatusTooManyRequests, refusal && FitsAny(failure, answers.Throttled): // R1, R2
		verdict := row(runtime.Rejected, ifNoEffect)
		verdict.Throttled = true
		return verdict
	case status == http.StatusUnauthorized && end.MayRenew: // R2
		verdict := row(runtime.Rejected, unlessNever)
		verdict.Renew, verdict.Wait = verdict.Repeat, 0
		return verdict
	case status == http.StatusRequestTimeout, conflict && end.CallersKey: // E4
		return row(runtime.Unknown, ifListed)
	case slices.Contains(end.Busy, status): // R2
		return row(runtime.Rejected, ifPermitted)
	case refusal: // E4, P4
		return row(runtime.Rejected, ifListed)
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout, // R2
		status == http.StatusInternalServerError && end.Permission.on500:
		return row(runtime.Unknown, ifPermitted)
	}
	return row(runtime.Unknown, ifListed)
}

// mayPass reports whether an answer to the read of a job is likely a gateway's trouble. A 202
// with no fitting body is the API's "not yet".
func mayPass(end *End) bool {
	status := end.Failure.Status
	return end.StandIn && end.Failure.Kind == runtime.KindSchema && status != http.StatusAccepted ||
		status == http.StatusRequestTimeout || status/100 == 5 && status != http.StatusNotImplemented
}

func (end *End) verdict(outcome runtime.Outcome, again again) Verdict {
	switch {
	case !end.mayGoAgain(again):
		return Verdict{Outcome: outcome}
	case again == always && end.Number == 1: // another connection is all that it takes
		return Verdict{Outcome: outcome, Repeat: true}
	}
	return Verdict{Outcome: outcome, Repeat: true, Wait: max(backoff(end.Retry, end.Number), end.Failure.RetryAfter)} // R4
}

func (end *End) mayGoAgain(again again) bool {
	failure, may := end.Failure, &end.Permission
	answered := failure.Kind == runtime.KindAPI
	if end.Lasting || end.Number >= end.Retry.Attempts || answered && FitsAny(failure, may.answers.Final) { // R2, R3
		return false
	}
	switch again {
	case ifListed:
		return may.Repeats && answered && failure.Status != http.StatusPreconditionFailed && FitsAny(failure, may.answers.Again)
	case ifPermitted:
		return may.Repeats
	case ifBroken:
		return may.Repeats && failure.Kind == runtime.KindTransport
	case ifNoEffect:
		return (may.Repeats || may.refused) && (answered || failure.Kind == runtime.KindTransport)
	case unlessNever:
		return !may.never
	}
	return again == always
}

// Then returns the outcome of a call after one more attempt. A refusal says
// nothing about the attempts before it.
func Then(before, next runtime.Outcome) runtime.Outcome {
	for _, strongest := range [...]runtime.Outcome{runtime.Applied, runtime.Unknown, runtime.Rejected} {
		if before == strongest || next == strongest {
			return strongest
		}
	}
	return runtime.NotSent
}
