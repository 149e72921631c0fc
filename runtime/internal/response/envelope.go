package response

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var UsualRequestIDs = []string{
	"X-Request-Id", "Request-Id", "X-Correlation-Id", "Correlation-Id",
	"X-Amzn-Requestid", "X-Amz-Request-Id", "X-Ms-Request-Id", "X-Github-Request-Id", "Paypal-Debug-Id", "X-Trace-Id",
}

// problemDetails reads an RFC 9457 body that the document did not announce.
var problemDetails = descriptor.Envelope{
	Codes:   []descriptor.Place{{In: descriptor.InBody, Name: "/type"}},
	Message: []descriptor.Place{{In: descriptor.InBody, Name: "/detail"}, {In: descriptor.InBody, Name: "/title"}},
}

func ReadEnvelope(e *runtime.Error, envelope *descriptor.Envelope, answer *Response, sent secrets.Texts) {
	var places descriptor.Envelope
	if envelope != nil {
		places = *envelope
	}
	if len(places.Codes) == 0 && wire.MediaType(answer.Header.Get("Content-Type")) == "application/problem+json" {
		places.Codes, places.Message = problemDetails.Codes, slices.Concat(places.Message, problemDetails.Message)
	}
	// RFC 9457 gives about:blank to problems that have no type.
	codes := slices.DeleteFunc(answer.texts(places.Codes), func(code string) bool { return code == "about:blank" })
	e.Code = sent.Redact(First(codes))
	e.Message, e.Field = First(answer.texts(places.Message)), First(answer.texts(places.Field))
	e.RequestID = sent.Redact(answer.requestID(envelope))
	header := answer.Header
	detail.Of(e).Reply = func() (http.Header, []string) { return header, codes }

	var model any
	best := 0
	for _, body := range places.Bodies {
		if rank := statusRank(body.Status, answer.Status); rank > best {
			model, best = body.Type, rank
		}
	}
	if model != nil {
		if typed := reflect.New(reflect.TypeOf(model).Elem()); decodeReplacing(answer.Body, typed.Elem()) == nil {
			e.Body = typed.Interface()
		}
	}
}

// RequestID returns the id in the header of a response whose body is no error, less any secret that was sent.
func RequestID(envelope *descriptor.Envelope, header http.Header, sent []secrets.Secret) string {
	answer := Response{Meta: runtime.Meta{Header: header}}
	return secrets.TextsOf(sent).Redact(answer.requestID(envelope))
}

func (a *Response) requestID(envelope *descriptor.Envelope) string {
	if envelope != nil {
		if id := First(a.texts(envelope.RequestID)); id != "" {
			return id
		}
	}
	for _, name := range UsualRequestIDs {
		if id := a.Header.Get(name); id != "" {
			return id
		}
	}
	return ""
}

// texts returns the strings and numbers that stand in the places, in order.
func (a *Response) texts(places []descriptor.Place) []string {
	var texts []string
	for _, at := range places {
		if at.In != descriptor.InBody {
			if text, ok := a.Lookup(at); ok {
				texts = append(texts, text)
			}
			continue
		}
		for value := range wire.FindAll(WithoutBOM(a.Body), at.Name) {
			kind := runtime.RawJSON(value).Kind()
			if text, _ := wire.Text(value); text != "" && (kind == '"' || kind == '0') {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func First(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}
