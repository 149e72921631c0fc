package fault

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
)

// adviceByStatus is for a call that can be made again without a second effect.
var adviceByStatus = map[int]string{
	http.StatusNotModified:           "The copy that you hold is current; use it.",
	http.StatusBadRequest:            "Correct the malformed JSON, length or ETag.",
	http.StatusUnauthorized:          "Check that the credential is for this account and neither expired nor revoked; do not retry in a loop.",
	http.StatusForbidden:             "Use a credential that has the scope this operation needs.",
	http.StatusNotFound:              "Check the id and the environment; another account's resources look absent too.",
	http.StatusRequestTimeout:        "The server gave up reading the request; try again.",
	http.StatusConflict:              "Decide on the code: the conflict may be of state, capacity or quota.",
	http.StatusPreconditionFailed:    "Read the resource again and review the change before using its new ETag.",
	http.StatusRequestEntityTooLarge: "Reduce the request: send fewer bytes or fewer items.",
	http.StatusUnsupportedMediaType:  "Send the media type that the operation expects, such as application/json, uncompressed.",
	http.StatusUnprocessableEntity:   "Correct the fields and their format; the same request will fail again.",
	http.StatusPreconditionRequired:  "Read the resource and send its ETag in If-Match.",
	http.StatusTooManyRequests:       "Wait for Retry-After and lower the concurrency.",
	http.StatusServiceUnavailable:    "Wait for Retry-After, try again, and report the failure.",
}

var adviceByKind = map[runtime.Kind]string{
	runtime.KindInvalid:   "Correct the call; it will fail again as it is.",
	runtime.KindSchema:    "The response does not fit the API's document; look for a proxy on the way, or correct the document and generate the client again.",
	runtime.KindProtocol:  "The server, or a proxy on the way, does not behave as declared.",
	runtime.KindIntegrity: "The content changed or is damaged; check its source and start again.",
	runtime.KindStorage:   "Check the local storage: its space, permissions and health.",
}

// remarksByStatus say what went wrong where the outcome decides what to do.
var remarksByStatus = map[int]string{
	http.StatusUnauthorized:       "The credential was refused. ",
	http.StatusRequestTimeout:     "The server gave up reading the request. ",
	http.StatusConflict:           "The code tells what the conflict is. ",
	http.StatusServiceUnavailable: "The server is unavailable. ",
}

const (
	adviceIfApplied = "The call took effect; read the resource instead of making the call anew."
	adviceToConfirm = "The call may have taken effect; confirm the state before sending it again, as runtime.Confirm does."
	AdviceToSettle  = "Find out from the server whether the call took effect, and settle its entry in the journal."
	AdviceToRename  = "The call may have taken effect; make it again under the same name."
	adviceToResume  = "The call may have taken effect; send it again only with ResumeKey and this error's Key."
)

// Way is how a call that may have happened can be made again.
type Way uint8

const (
	NoWay Way = iota
	Freely
	ByKey
	ByName
)

// Advise gives a failure its advice, once its outcome is final. Where the call
// may have happened, the way to repeat it decides, whatever the last status.
func Advise(e *runtime.Error, way Way) *runtime.Error {
	if e.Advice != "" {
		return e
	}
	switch {
	case way == Freely, e.Outcome == runtime.NotSent, e.Outcome == runtime.Rejected:
		e.Advice = adviceWithoutEffect(e)
	case e.Outcome == runtime.Applied:
		e.Advice = adviceIfApplied
	default:
		e.Advice = remarksByStatus[e.Status] + adviceIfUnknown(e, way)
	}
	return e
}

func adviceIfUnknown(e *runtime.Error, way Way) string {
	// The same request would only get the same refusal, or the same redirect.
	final := e.Kind == runtime.KindAPI && (e.Status/100 == 3 || e.Status == http.StatusBadRequest || e.Status == http.StatusPaymentRequired ||
		e.Status > http.StatusConflict && e.Status < http.StatusLocked || e.Status == http.StatusNotFound)
	stuck := final && !detail.Of(e).InFlight || errors.Is(e, runtime.ErrUnsettled)
	advice := adviceToResume
	switch {
	case way == ByName && stuck:
		return AdviceToSettle
	case way == ByName:
		advice = AdviceToRename
	case way == NoWay, stuck, e.Key == "":
		return adviceToConfirm
	}
	if e.RetryAfter > 0 {
		return strings.Replace(advice, "; ", "; after Retry-After, ", 1)
	}
	return advice
}

func adviceWithoutEffect(e *runtime.Error) string {
	switch {
	case e.Kind == runtime.KindAPI && e.Status == http.StatusBadRequest && e.Key != "":
		return "Correct the malformed JSON, length, ETag or idempotency key."
	case e.Kind == runtime.KindAPI && adviceByStatus[e.Status] != "":
		return adviceByStatus[e.Status]
	case e.Kind == runtime.KindAPI && e.Status/100 == 3:
		return "The server redirected the request; check the base URL."
	case e.Kind == runtime.KindAPI && e.Status < http.StatusInternalServerError:
		return "The server refused the request; decide on the status and the code."
	case e.Kind == runtime.KindTransport && e.Outcome == runtime.NotSent && e.RetryAfter > 0:
		return adviceByStatus[http.StatusTooManyRequests]
	case e.Kind == runtime.KindTransport && e.Outcome == runtime.NotSent:
		return "Nothing was sent; check the address, the network and the credential's source, then try again."
	}
	return cmp.Or(adviceByKind[e.Kind], "No harm is done by making the call again; try again.")
}
