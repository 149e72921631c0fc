// Package response reads what a server has sent: the declared body into a result, an
// error's envelope into a *runtime.Error, and a stand-in as neither.
package response

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func IsSuccess(status int) bool { return status/100 == 2 }

// statusRank says how closely a declared status fits: 3 exactly, 2 as a range,
// 1 as the default and 0 not at all.
func statusRank(declared string, status int) int {
	switch {
	case declared == "default":
		return 1
	case len(declared) != 3 || int(declared[0]-'0') != status/100:
		return 0
	case strings.EqualFold(declared[1:], "XX"):
		return 2
	}
	if exact, _ := strconv.Atoi(declared); exact == status {
		return 3
	}
	return 0
}

var noReply descriptor.Reply

// ReplyFor returns how a response is read, or nil where it is an error.
func ReplyFor(op *descriptor.Operation, status int, contentType string) *descriptor.Reply {
	declared, best := "", 0
	for _, reply := range op.Replies {
		if rank := statusRank(reply.Status, status); rank > best {
			declared, best = reply.Status, rank
		}
	}
	if best == 0 {
		if !IsSuccess(status) {
			return nil
		}
		if len(op.Replies) == 0 {
			return &noReply
		}
		declared = op.Replies[0].Status
	}
	var first *descriptor.Reply
	for i := range op.Replies {
		if reply := &op.Replies[i]; reply.Status == declared {
			if reply.Media != "" && mediaFits(reply.Media, contentType) {
				return reply
			}
			first = cmp.Or(first, reply)
		}
	}
	return first
}

func mediaFits(declared, contentType string) bool {
	declared, media := wire.MediaType(declared), wire.MediaType(contentType)
	family, isRange := strings.CutSuffix(declared, "*")
	return declared == media || isRange && (family == "*/" && !wire.IsJSON(media) || strings.HasPrefix(media, family))
}

func (a *Response) TakeETag(op *descriptor.Operation) {
	if tag, _ := a.Lookup(op.ETagFrom); tag != "" {
		a.ETag = runtime.ETag(tag)
	}
}

var ErrCutShort = errors.New("the body is empty or ends before its JSON does")

// Decode completes the answer from its body, and fills result unless that is nil.
func (a *Response) Decode(op *descriptor.Operation, result any) error {
	if op.ETagFrom.In == descriptor.InBody {
		a.TakeETag(op)
	}
	reply := ReplyFor(op, a.Status, wire.Header(a.Header, "Content-Type"))
	if result == nil || reply == nil {
		return nil
	}
	fields := structs.FieldsOf(reflect.ValueOf(result).Elem())
	setMeta(fields, &a.Meta)
	field := fields.Named(reply.Field)
	switch {
	case !field.IsValid():
	case reply.As == descriptor.AsStream:
		SetField(result, reply.Field, io.NopCloser(bytes.NewReader(bytes.Clone(a.Body))))
	case reply.As == descriptor.AsText && field.Kind() == reflect.Struct: // the string is also offered as JSON, and may be null there
		quoted, err := codec.Marshal(string(a.Body))
		if err != nil {
			return charset.ErrMisfit
		}
		return DecodeJSON(quoted, field)
	case reply.As == descriptor.AsText:
		if field.Kind() == reflect.Pointer {
			field.Set(reflect.New(field.Type().Elem()))
		}
		reflect.Indirect(field).SetString(string(a.Body))
	case len(a.Body) > 0 || !hasNoBody(op.Method, a.Status):
		return DecodeJSON(a.Body, field)
	}
	return nil
}

func hasNoBody(method string, status int) bool {
	return method == http.MethodHead || !IsSuccess(status) || status == http.StatusNoContent || status == http.StatusResetContent
}

func WithoutBOM(body []byte) []byte { return bytes.TrimPrefix(body, []byte("\uFEFF")) }

// ToUTF8 turns a body of text or JSON from the charset that the response names.
// reply is nil for an error's.
func (a *Response) ToUTF8(reply *descriptor.Reply) error {
	name := charset.Other(wire.Header(a.Header, "Content-Type"))
	if name == "" || len(a.Body) == 0 || reply != nil && reply.As == descriptor.AsStream {
		return nil
	}
	text, err := charset.Decode(name, a.Body)
	if a.Body, a.Original = text, a.Body; reply != nil && reply.Field == "" {
		return nil // nobody reads it
	}
	return err
}

// DecodeJSON refuses bytes that are not UTF-8, which decoding would replace.
func DecodeJSON(body []byte, into reflect.Value) error {
	if err := decodeReplacing(body, into); err != nil || utf8.Valid(body) {
		return err
	}
	into.SetZero()
	return charset.ErrMisfit
}

func decodeReplacing(body []byte, into reflect.Value) error {
	err := codec.Unmarshal(WithoutBOM(body), into.Addr().Interface())
	if err == nil {
		return nil
	}
	into.SetZero() // a repeat must not add to what this attempt left
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutShort
	}
	return codec.Describe(err, into.Type())
}

// SetMeta fills what a result has beside its body.
func SetMeta(result any, meta runtime.Meta) {
	setMeta(structs.FieldsOf(reflect.ValueOf(result).Elem()), &meta)
}

func setMeta(fields structs.Fields, meta *runtime.Meta) {
	if field := fields.Named("Meta"); field.IsValid() {
		*field.Addr().Interface().(*runtime.Meta) = *meta
	}
	if typed := fields.Named(headersField); typed.IsValid() {
		readHeaders(meta.Header, typed)
	}
}

func SetField(result any, name string, value any) {
	structs.Field(reflect.ValueOf(result).Elem(), name).Set(reflect.ValueOf(value))
}

// Response is the response to a step.
type Response struct {
	runtime.Meta
	// Body is the whole body, where the step has KeepBody, or neither Consume nor Result.
	Body []byte
	// Original is the body as it came, where ToUTF8 has changed it.
	Original []byte
	// URL is where the response came from, for resolving its links. It may be
	// signed: never log it.
	URL *url.URL
	// Redirects are the headers of the redirects that led there, in their order.
	Redirects []http.Header
	// Secrets are those that the request carried, in this attempt and the ones before.
	Secrets []secrets.Secret
	// Decides says that a call may end on this answer to a read, so it is held to what a write's is.
	Decides bool
	// Stored says that a journal has it as a receipt, and Confirmed that it was made from what Confirm found.
	Stored, Confirmed bool
}

// Lookup returns a header, or the text of a string, number or boolean in the body.
func (a *Response) Lookup(at descriptor.Place) (text string, ok bool) {
	switch at.In {
	case descriptor.InHeader:
		text = a.Header.Get(at.Name)
		return text, text != ""
	case descriptor.InBody:
		return wire.Text(a.JSON(at.Name))
	}
	return "", false
}

// JSON returns the value at a pointer into the body, or nil.
func (a *Response) JSON(pointer string) runtime.RawJSON {
	return wire.Find(WithoutBOM(a.Body), pointer)
}
