package response

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// This file tells the declared body of a 2xx from a stand-in: what a gateway, or
// a server that has failed, sends under that status. It proves no success.

var (
	errOtherMedia    = errors.New("the response is a page, or of another media type than is declared")
	errOtherBody     = errors.New("the body is empty, null or another kind of value than is declared")
	errNoProperty    = errors.New("the body has none of the declared properties")
	ErrErrorEnvelope = errors.New("the body is an error")
)

// StandIn says why the body is not the declared one, if so.
func (a Response) StandIn(op *descriptor.Operation, reply *descriptor.Reply) error {
	a.Body = bytes.TrimLeft(WithoutBOM(a.Body), " \t\r\n")
	expected := reply.Expect
	if expected == nil {
		expected = &anyBody
	}
	switch kind := runtime.RawJSON(a.Body).Kind(); {
	case reply.As == descriptor.AsJSON && wire.Header(a.Header, "Content-Type") == "application/json" && opensAsDeclared(a.Body, expected, op.Errors):
		return nil
	case !IsSuccess(a.Status), len(a.Body) == 0 && (reply.As != descriptor.AsJSON || hasNoBody(op.Method, a.Status)):
		return nil
	case reply.As == descriptor.AsStream && !MayBeStandIn(reply, a.Header), reply.As == descriptor.AsText && reply.Expect == nil:
		return nil
	case kind == '{' && (reply.As == descriptor.AsJSON || wire.IsJSON(wire.Header(a.Header, "Content-Type"))) && a.isEnvelope(op.Errors, expected):
		return ErrErrorEnvelope
	case reply.As == descriptor.AsStream:
		return errOtherMedia
	case reply.As != descriptor.AsJSON:
		// Some frameworks call any text HTML, and a read may really be of a page that nobody described.
		undescribed := reply.Field == "" && wire.IsRead(op.Method) && statusRank(reply.Status, a.Status) > 0
		if IsHTML(a.Header) && a.Body[0] == '<' && !Lists(reply, "text/html") && !undescribed {
			return errOtherMedia
		}
		return nil
	case len(a.Body) == 0 && a.Status != http.StatusOK && statusRank(reply.Status, a.Status) == 3 && wire.IsJSON(wire.Header(a.Header, "Content-Type")):
		return nil // a gateway's own answer is a 200; this is the API's, without its body
	case kind == 0, !admits(expected, a.Body):
		return errOtherBody
	case !wire.IsJSON(wire.Header(a.Header, "Content-Type")) && isNoJSON(a.Body):
		return errOtherMedia // JSON under a wrong label is common, and is the declared body all the same
	case kind == '{' && expected.Requires && (a.Decides || !wire.IsRead(op.Method)) && !isIn(expected, a.Body):
		return errNoProperty
	}
	return nil
}

// opensAsDeclared spares nearly every response a second parse: a first member that
// is declared, and that no error has, settles it.
func opensAsDeclared(body []byte, expected *descriptor.Expected, envelope *descriptor.Envelope) bool {
	rest, opens := bytes.CutPrefix(body, []byte(`{"`))
	name, value, named := bytes.Cut(rest[:min(len(rest), 64)], []byte(`":`))
	if !opens || !named || len(value) == 0 || value[0] == 'n' || value[0] <= ' ' || bytes.ContainsAny(name, `"\`) {
		return false
	}
	return declares(expected, string(name)) && (envelope == nil || !envelopeMembers.Get(envelope, membersOfEnvelope)[string(name)])
}

var anyBody descriptor.Expected

// isNoJSON is false for JSON that breaks off.
func isNoJSON(body []byte) bool {
	err := wire.Check(body)
	return err != nil && !errors.Is(err, io.ErrUnexpectedEOF)
}

func IsHTML(header http.Header) bool {
	return wire.MediaType(wire.Header(header, "Content-Type")) == "text/html"
}

func Lists(r *descriptor.Reply, media string) bool {
	return r.Expect != nil && slices.ContainsFunc(r.Expect.Media, func(declared string) bool { return mediaFits(declared, media) })
}

// MayBeStandIn reports whether a stream is a page or an error in place of a file
// of some declared type. Servers name the types of files in too many ways for any
// other to count.
func MayBeStandIn(r *descriptor.Reply, header http.Header) bool {
	media := wire.MediaType(wire.Header(header, "Content-Type"))
	if r.Expect == nil || Lists(r, media) || wire.Header(header, "Content-Disposition") != "" {
		return false
	}
	ofJSON := func(declared string) bool {
		return strings.Contains(declared, "json") || declared == "text/event-stream"
	}
	return media == "text/html" || media == "application/problem+json" || media == "application/json" && !slices.ContainsFunc(r.Expect.Media, ofJSON)
}

// admits is true also of an array with items, which is a body of the wrong type
// and nothing that a gateway would make up.
func admits(e *descriptor.Expected, body runtime.RawJSON) bool {
	kind := body.Kind()
	return e.Kinds == "" || strings.IndexByte(e.Kinds, byte(kind)) >= 0 || kind == '[' && wire.Find(body, "/0") != nil
}

func declares(e *descriptor.Expected, name string) bool {
	_, found := slices.BinarySearch(e.Properties, name)
	return found
}

// isIn reports whether an object has one of the properties, or breaks off before that can be told.
func isIn(e *descriptor.Expected, object []byte) bool {
	for name := range wire.Members(object) {
		if declares(e, name) {
			return true
		}
	}
	return errors.Is(wire.Check(object), io.ErrUnexpectedEOF)
}

// isEnvelope reports whether an object is the API's error, and nothing that the
// expected body could be.
func (a *Response) isEnvelope(envelope *descriptor.Envelope, expected *descriptor.Expected) bool {
	if wire.MediaType(wire.Header(a.Header, "Content-Type")) == "application/problem+json" {
		return true
	}
	if envelope == nil {
		return false
	}
	ofErrors := envelopeMembers.Get(envelope, membersOfEnvelope)
	undeclared := false // it has a member that only an error has
	for name, kind := range wire.Members(a.Body) {
		switch {
		case kind == 'n':
		case ofErrors[name]:
			undeclared = undeclared || !declares(expected, name)
		case expected.Properties == nil, declares(expected, name):
			return false
		}
	}
	i := slices.IndexFunc(envelope.Codes, func(at descriptor.Place) bool {
		return at.In == descriptor.InBody && slices.ContainsFunc(a.texts([]descriptor.Place{at}), isFailureCode)
	})
	if i < 0 {
		return false
	}
	head, nested := headOf(envelope.Codes[i])
	if declares(expected, head) {
		// It is an error only if a success would have had more to show.
		return (nested || undeclared) && slices.ContainsFunc(expected.Properties, func(name string) bool { return !ofErrors[name] })
	}
	// A lone "type" or "name" in an object of any form is data.
	return nested || expected.Properties != nil || len(a.texts(envelope.Message)) > 0
}

// isFailureCode is false for the codes by which an envelope says that all is well.
func isFailureCode(code string) bool {
	return !memo.Matches(`(?i)^(0+|2\d\d0*|ok|success(ful)?|succeeded|created|accepted|none|no.?error|about:blank)$`, code)
}

// headOf returns the member of the body in which a place lies, and whether it lies deeper.
func headOf(at descriptor.Place) (name string, nested bool) {
	for name = range jsontext.Pointer(at.Name).Tokens() {
		break
	}
	return name, strings.Count(at.Name, "/") > 1
}

var envelopeMembers memo.Cache[*descriptor.Envelope, map[string]bool]

// membersOfEnvelope returns the names that an error has at its top level.
func membersOfEnvelope(envelope *descriptor.Envelope) map[string]bool {
	names := map[string]bool{}
	for _, at := range slices.Concat(envelope.Codes, envelope.Message, envelope.RequestID, envelope.Field) {
		if head, _ := headOf(at); at.In == descriptor.InBody {
			names[head] = true
		}
	}
	for _, body := range envelope.Bodies {
		if model := reflect.TypeOf(body.Type).Elem(); model.Kind() == reflect.Struct {
			for field := range model.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				names[name] = true
			}
		}
	}
	return names
}
