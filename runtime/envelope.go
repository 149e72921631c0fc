package runtime

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/internal/pile"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const maxErrorBody = 1 << 20

var usualRequestIDs = []string{
	"X-Request-Id", "Request-Id", "X-Correlation-Id", "Correlation-Id",
	"X-Amzn-Requestid", "X-Amz-Request-Id", "X-Ms-Request-Id", "X-Github-Request-Id", "Paypal-Debug-Id", "X-Trace-Id",
}

// problemDetails reads an RFC 9457 body that the document did not announce.
var problemDetails = Envelope{
	Codes:   []Place{{InBody, "/type"}},
	Message: []Place{{InBody, "/detail"}, {InBody, "/title"}},
}

// refusal reads a response that is no result.
func (a *attempt) refusal(resp *http.Response, answer Answer) *Error {
	var body pile.Pile
	cut := a.readBody(&body, resp, maxErrorBody)
	answer.Body = withoutBOM(body.Bytes())

	failure := a.body.failure(KindAPI, nil)
	failure.RetryAfter = retryAfter(resp.Header)
	failure.readEnvelope(a.req.op.Errors, &answer, textsOf(a.secrets))

	status := resp.StatusCode
	key := cmp.Or(a.req.op.Key, &noKey)
	switch conflict := status == http.StatusConflict; {
	case failure.fitsAny(key.Applied):
		failure.Outcome = Applied
	case cut != nil && failure.Code == "" && (mayHaveCode(key.InFlight, status) || mayHaveCode(key.Applied, status)):
		a.passing = true // the code that would tell was lost on the way
	case status/100 == 4 && failure.fitsAny(key.Conclusive):
		failure.Outcome, a.conclusive = Rejected, true
	case failure.fitsAny(key.InFlight), conflict && a.afterUnclear && a.req.key != "" && len(key.InFlight) == 0:
		a.passing, failure.inFlight = true, true
	default:
		if status/100 == 4 && status != http.StatusRequestTimeout && (!conflict || !a.req.callersKey) {
			failure.Outcome = Rejected
		}
		a.passing = a.policy.repeatsStatus(status) || slices.Contains(a.step.Passing, status)
	}
	if cut != nil && a.caller.Err() != nil {
		failure.Kind, failure.cause, a.passing = KindTransport, cut.cause, false
	}
	return failure
}

var noKey Key

func (e *Error) readEnvelope(envelope *Envelope, answer *Answer, sent secrets) {
	var places Envelope
	if envelope != nil {
		places = *envelope
	}
	if len(places.Codes) == 0 && wire.MediaType(answer.Header.Get("Content-Type")) == "application/problem+json" {
		places.Codes, places.Message = problemDetails.Codes, slices.Concat(places.Message, problemDetails.Message)
	}
	// RFC 9457 gives about:blank to problems that have no type.
	codes := slices.DeleteFunc(answer.texts(places.Codes), func(code string) bool { return code == "about:blank" })
	e.Code = sent.redact(first(codes))
	e.Message, e.Field = first(answer.texts(places.Message)), first(answer.texts(places.Field))
	e.RequestID = sent.redact(requestID(envelope, answer))
	header := answer.Header
	e.reply = func() (http.Header, []string) { return header, codes }

	var model any
	best := 0
	for _, body := range places.Bodies {
		if rank := statusRank(body.Status, answer.Status); rank > best {
			model, best = body.Type, rank
		}
	}
	if model != nil {
		if typed := reflect.New(reflect.TypeOf(model).Elem()); decodeJSON(answer.Body, typed.Elem()) == nil {
			e.Body = typed.Interface()
		}
	}
}

func requestID(envelope *Envelope, answer *Answer) string {
	if envelope != nil {
		if id := first(answer.texts(envelope.RequestID)); id != "" {
			return id
		}
	}
	for _, name := range usualRequestIDs {
		if id := answer.Header.Get(name); id != "" {
			return id
		}
	}
	return ""
}

// texts returns the strings and numbers that stand in the places, in order.
func (a *Answer) texts(places []Place) []string {
	var texts []string
	for _, at := range places {
		if at.In != InBody {
			if text, ok := a.Lookup(at); ok {
				texts = append(texts, text)
			}
			continue
		}
		for value := range wire.FindAll(a.Body, at.Name) {
			kind := RawJSON(value).Kind()
			if text, _ := wire.Text(value); text != "" && (kind == '"' || kind == '0') {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}
