package runtime

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/pile"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func isSuccess(status int) bool { return status/100 == 2 }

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

var noReply Reply

// replyFor returns how a response is read, or nil where it is an error.
func (op *Operation) replyFor(status int, contentType string) *Reply {
	declared, best := "", 0
	for _, reply := range op.Replies {
		if rank := statusRank(reply.Status, status); rank > best {
			declared, best = reply.Status, rank
		}
	}
	if best == 0 {
		if !isSuccess(status) {
			return nil
		}
		if len(op.Replies) == 0 {
			return &noReply
		}
		declared = op.Replies[0].Status
	}
	var first *Reply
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

var replayHeaders = []string{"Idempotent-Replayed", "Idempotency-Replayed", "X-Idempotent-Replayed", "X-Idempotency-Replayed"}

func (a *attempt) answerTo(resp *http.Response) Answer {
	meta := Meta{Status: resp.StatusCode, Header: resp.Header, ETag: ETag(resp.Header.Get("Etag")), Key: a.req.key, Attempts: a.number}
	meta.Replayed = slices.ContainsFunc(replayHeaders, func(name string) bool {
		values := resp.Header[name]
		return len(values) > 0 && (strings.EqualFold(values[0], "true") || values[0] == "1" || values[0] == "?1")
	})
	answer := Answer{Meta: meta, URL: a.url, Redirects: a.redirects, secrets: a.secrets}
	if a.req.op.ETagFrom.In == InHeader {
		answer.takeETag(a.req.op)
	}
	return answer
}

func (a *Answer) takeETag(op *Operation) {
	if tag, _ := a.Lookup(op.ETagFrom); tag != "" {
		a.ETag = ETag(tag)
	}
}

// receive turns the final response of an attempt into an answer or a failure.
func (a *attempt) receive(resp *http.Response) (Answer, *Error) {
	op, step := a.req.op, a.step
	answer := a.answerTo(resp)
	reply := op.replyFor(resp.StatusCode, resp.Header.Get("Content-Type"))
	var failure *Error
	switch streamed := step.Result != nil && !step.KeepBody; {
	case reply == nil:
		return answer, a.refusal(resp, answer)
	case step.Consume != nil:
		failure = a.consume(resp)
	case streamed && reply.Field == "" && op.ETagFrom.In != InBody:
		answer.Body = a.body.glance(resp)
		failure, answer.Body = a.standIn(&answer, reply), nil
		setMeta(step.Result, answer.Meta)
	case streamed && reply.As == AsStream && !reply.mayBeStandIn(resp.Header):
		setField(step.Result, reply.Field, a.body.detach(false))
		setMeta(step.Result, answer.Meta)
	default:
		failure = a.decode(resp, &answer, reply)
	}
	a.passing = failure != nil && failure.Kind == KindTransport && a.caller.Err() == nil
	return answer, failure
}

func (a *attempt) consume(resp *http.Response) *Error {
	watched := *resp
	watched.Body, watched.Request = io.NopCloser(&a.body), nil
	err := a.step.Consume(&Response{Response: &watched, URL: a.url, Foreign: a.foreign, body: &a.body})
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return a.body.failure(known.Kind, known.cause)
	}
	switch {
	case a.body.broken != nil:
		return a.body.broken
	case a.caller.Err() != nil:
		return a.body.failure(KindTransport, contextError(a.caller))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return a.body.failure(KindTransport, err)
	}
	return a.body.failure(KindProtocol, err)
}

var piles = sync.Pool{New: func() any { return new(pile.Pile) }}

// Room above this size is not kept for the next response.
const largestBuffer = 4 << 20

func (a *attempt) decode(resp *http.Response, answer *Answer, reply *Reply) *Error {
	buffer := piles.Get().(*pile.Pile)
	defer func() {
		buffer.Reset(largestBuffer)
		piles.Put(buffer)
	}()
	limit := a.session.config.maxResponse
	if limit < 0 || limit == math.MaxInt64 {
		limit = math.MaxInt64 - 1
	}
	tooLong := resp.ContentLength > limit && a.req.op.Method != http.MethodHead
	var broken *Error
	if !tooLong {
		broken = a.readBody(buffer, resp, limit+1)
	}
	if tooLong || buffer.Len() > limit {
		broken = a.body.failure(KindProtocol, fmt.Errorf("the response is longer than %d bytes; WithMaxResponseBytes raises the limit", limit))
	}
	if broken != nil {
		if isHTML(resp.Header) && !reply.lists("text/html") {
			broken.Outcome = Unknown // it is no start of the declared body
		}
		return broken
	}

	answer.Body = buffer.Bytes()
	failure := a.standIn(answer, reply)
	var err error
	if failure == nil {
		err = answer.decode(a.req.op, a.step.Result)
	}
	// Where only the end of the connection ends the body, a cut looks like that end.
	unframed := resp.ContentLength < 0 && resp.ProtoMajor == 1 && len(resp.TransferEncoding) == 0 && !resp.Uncompressed
	switch {
	case unframed && failure != nil && len(answer.Body) == 0:
		failure.Kind, failure.cause = KindTransport, io.ErrUnexpectedEOF
	case unframed && errors.Is(err, errCutShort):
		failure = a.body.failure(KindTransport, io.ErrUnexpectedEOF)
	case err != nil:
		failure = a.body.failure(KindSchema, err)
	}
	if answer.Body = nil; a.step.Result == nil || a.step.KeepBody {
		answer.Body = buffer.Take()
	}
	return failure
}

// readBody reads at most limit bytes, counted after decompression.
func (a *attempt) readBody(buffer *pile.Pile, resp *http.Response, limit int64) *Error {
	var body io.Reader = &a.body
	var err error
	// net/http decompresses only what it asked to have compressed.
	switch coding := strings.ToLower(resp.Header.Get("Content-Encoding")); {
	case resp.ContentLength == 0, a.req.op.Method == http.MethodHead:
	case coding == "gzip", coding == "x-gzip":
		if body, err = gzip.NewReader(body); errors.Is(err, io.EOF) && a.body.broken == nil {
			return nil
		}
	case coding == "br", coding == "zstd", coding == "deflate":
		err = fmt.Errorf("the response is compressed with %s, and only gzip can be read", coding)
	}
	if err == nil {
		err = buffer.Fill(body, resp.ContentLength, limit)
	}
	switch {
	case err == nil:
		return nil
	case a.body.broken != nil:
		return a.body.broken
	case errors.Is(err, io.ErrUnexpectedEOF):
		return a.body.failure(KindTransport, err)
	}
	return a.body.failure(KindProtocol, err)
}

var errCutShort = errors.New("the body is empty or ends before its JSON does")

// decode completes the answer from its body, and fills result unless that is nil.
func (a *Answer) decode(op *Operation, result any) error {
	if op.ETagFrom.In == InBody {
		a.takeETag(op)
	}
	reply := op.replyFor(a.Status, a.Header.Get("Content-Type"))
	if result == nil || reply == nil {
		return nil
	}
	setMeta(result, a.Meta)
	field := fieldOf(reflect.ValueOf(result).Elem(), reply.Field)
	switch {
	case !field.IsValid():
	case reply.As == AsStream:
		setField(result, reply.Field, io.NopCloser(bytes.NewReader(bytes.Clone(a.Body))))
	case reply.As == AsText:
		if field.Kind() == reflect.Pointer {
			field.Set(reflect.New(field.Type().Elem()))
		}
		reflect.Indirect(field).SetString(string(a.Body))
	case len(a.Body) > 0 || !hasNoBody(op.Method, a.Status):
		return decodeJSON(a.Body, field)
	}
	return nil
}

func hasNoBody(method string, status int) bool {
	return method == http.MethodHead || !isSuccess(status) || status == http.StatusNoContent || status == http.StatusResetContent
}

func withoutBOM(body []byte) []byte { return bytes.TrimPrefix(body, []byte("\uFEFF")) }

func decodeJSON(body []byte, into reflect.Value) error {
	err := codec.Unmarshal(withoutBOM(body), into.Addr().Interface())
	if err == nil {
		return nil
	}
	into.SetZero() // a repeat must not add to what this attempt left
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return describeJSON(err, into.Type())
}

func setMeta(result any, meta Meta) {
	if field := fieldOf(reflect.ValueOf(result).Elem(), "Meta"); field.IsValid() {
		*field.Addr().Interface().(*Meta) = meta
	}
}

func setField(result any, name string, value any) {
	fieldOf(reflect.ValueOf(result).Elem(), name).Set(reflect.ValueOf(value))
}
