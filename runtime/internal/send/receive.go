package send

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/pile"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const maxErrorBody = 1 << 20

// refusal reads a response that is no result.
func (a *attempt) refusal(resp *http.Response, answer response.Response) *runtime.Error {
	var body pile.Pile
	cut := a.readBody(&body, resp, maxErrorBody)
	answer.Body = body.Bytes()
	_ = answer.ToUTF8(nil) // the status is the failure, however well its body reads
	answer.Body = response.WithoutBOM(answer.Body)

	failure := a.body.Failure(runtime.KindAPI, nil)
	a.body.ReadError(failure, a.req.Op.Errors, &answer)
	failure.RetryAfter = verdict.Asked(failure, a.req.Op.Repeats, a.Number)

	if a.ending.CutShort = cut != nil; cut != nil && a.caller.Err() != nil {
		failure.Kind, detail.Of(failure).Cause = runtime.KindTransport, detail.Of(cut).Cause
	}
	return failure
}

var replayHeaders = []string{"Idempotent-Replayed", "Idempotency-Replayed", "X-Idempotent-Replayed", "X-Idempotency-Replayed"}

func (a *attempt) answerTo(resp *http.Response) response.Response {
	meta := runtime.Meta{Status: resp.StatusCode, Header: resp.Header, ETag: runtime.ETag(wire.Header(resp.Header, "Etag")), Key: a.req.Key, Attempts: a.Number}
	meta.Replayed = slices.ContainsFunc(replayHeaders, func(name string) bool {
		values := resp.Header[name]
		return len(values) > 0 && (strings.EqualFold(values[0], "true") || values[0] == "1" || values[0] == "?1")
	})
	meta.NotModified = resp.StatusCode == http.StatusNotModified
	answer := response.Response{Meta: meta, URL: a.url, Redirects: a.redirects, Secrets: a.allSecrets(), Decides: a.step.Repeat == verdict.RepeatPoll}
	if a.req.Op.ETagFrom.In == descriptor.InHeader {
		answer.TakeETag(a.req.Op)
	}
	return answer
}

// receive turns the final response of an attempt into an answer or a failure.
func (a *attempt) receive(resp *http.Response) (response.Response, *runtime.Error) {
	op, step := a.req.Op, a.step
	if a.session.Call.Client.verify != nil && !step.Signed {
		if failure := a.verify(resp); failure != nil {
			a.ending.StandIn = true
			return response.Response{}, failure
		}
	}
	answer := a.answerTo(resp)
	reply := response.ReplyFor(op, resp.StatusCode, wire.Header(resp.Header, "Content-Type"))
	var failure *runtime.Error
	switch streamed := step.Result != nil && !step.KeepBody; {
	case answer.NotModified && a.isConditionalRead():
		a.notModified(&answer)
	case reply == nil:
		return answer, a.refusal(resp, answer)
	case step.Consume != nil && (!step.Declared || resp.ContentLength == 0 || !response.MayBeStandIn(reply, resp.Header)):
		failure = a.consume(resp)
	case streamed && reply.Field == "" && op.ETagFrom.In != descriptor.InBody:
		answer.Body = a.body.glance(resp)
		failure, answer.Body = a.standIn(&answer, reply), nil
		response.SetMeta(step.Result, answer.Meta)
	case streamed && reply.As == descriptor.AsStream && !response.MayBeStandIn(reply, resp.Header):
		response.SetField(step.Result, reply.Field, a.body.Detach(false))
		response.SetMeta(step.Result, answer.Meta)
	default:
		failure = a.decode(resp, &answer, reply)
	}
	return answer, failure
}

func (a *attempt) consume(resp *http.Response) *runtime.Error {
	watched := *resp
	watched.Body, watched.Request = io.NopCloser(&a.body), nil
	err := a.step.Consume(&Unread{Response: &watched, URL: a.url, Foreign: a.foreign, Redirects: a.redirects, Stream: &a.body})
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*runtime.Error](err); ok {
		return a.body.Failure(known.Kind, detail.Of(known).Cause)
	}
	switch {
	case a.body.Broken != nil:
		return a.body.Broken
	case a.caller.Err() != nil:
		return a.body.Failure(runtime.KindTransport, fault.ContextError(a.caller))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return a.body.Failure(runtime.KindTransport, err)
	}
	return a.body.Failure(runtime.KindProtocol, err)
}

var piles = sync.Pool{New: func() any { return new(pile.Pile) }}

// Room above this size is not kept for the next response.
const largestBuffer = 4 << 20

func (a *attempt) decode(resp *http.Response, answer *response.Response, reply *descriptor.Reply) *runtime.Error {
	buffer := piles.Get().(*pile.Pile)
	defer func() {
		buffer.Reset(largestBuffer)
		piles.Put(buffer)
	}()
	broken := a.readWhole(buffer, resp)
	if broken != nil {
		// A page is no start of the declared body.
		a.ending.StandIn = response.IsHTML(resp.Header) && !response.Lists(reply, "text/html")
		return broken
	}

	answer.Body = buffer.Bytes()
	misfit := answer.ToUTF8(reply)
	failure := a.standIn(answer, reply)
	var err error
	if failure == nil {
		err = cmp.Or(answer.Decode(a.req.Op, a.step.Result), misfit)
	}
	unframed := IsUnframed(resp)
	switch {
	case unframed && failure != nil && len(answer.Body) == 0:
		failure.Kind, detail.Of(failure).Cause = runtime.KindTransport, io.ErrUnexpectedEOF
	case unframed && errors.Is(err, response.ErrCutShort):
		failure = a.body.Failure(runtime.KindTransport, io.ErrUnexpectedEOF)
	case err != nil:
		failure = a.body.Failure(runtime.KindSchema, err)
	}
	if failure != nil {
		keepBody(failure, answer.Body)
	}
	switch {
	case a.step.Result != nil && !a.step.KeepBody:
		answer.Body, answer.Original = nil, nil
	case answer.Original != nil:
		answer.Body, answer.Original = slices.Clone(answer.Body), buffer.Take()
	default:
		answer.Body = buffer.Take()
	}
	return failure
}

// readWhole reads a body that is to be decoded, within the call's limit.
func (a *attempt) readWhole(buffer *pile.Pile, resp *http.Response) *runtime.Error {
	limit := a.session.Config.MaxResponse
	if limit < 0 || limit == math.MaxInt64 {
		limit = math.MaxInt64 - 1
	}
	tooLong := resp.ContentLength > limit && a.req.Op.Method != http.MethodHead
	var broken *runtime.Error
	if !tooLong {
		broken = a.readBody(buffer, resp, limit+1)
	}
	if tooLong || buffer.Len() > limit {
		broken = a.body.Failure(runtime.KindProtocol, fmt.Errorf("the response is longer than %d bytes; WithMaxResponseBytes raises the limit", limit))
	}
	return broken
}

// readBody reads at most limit bytes, counted after decompression.
func (a *attempt) readBody(buffer *pile.Pile, resp *http.Response, limit int64) *runtime.Error {
	var body io.Reader = &a.body
	var err error
	// net/http decompresses only what it asked to have compressed.
	switch coding := strings.ToLower(wire.Header(resp.Header, "Content-Encoding")); {
	case resp.ContentLength == 0, a.req.Op.Method == http.MethodHead:
	case coding == "gzip", coding == "x-gzip":
		if body, err = gzip.NewReader(body); errors.Is(err, io.EOF) && a.body.Broken == nil {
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
	case a.body.Broken != nil:
		return a.body.Broken
	case errors.Is(err, io.ErrUnexpectedEOF):
		return a.body.Failure(runtime.KindTransport, err)
	}
	return a.body.Failure(runtime.KindProtocol, err)
}

// standIn returns the failure of an answer whose body is not the declared one.
func (a *attempt) standIn(answer *response.Response, reply *descriptor.Reply) *runtime.Error {
	cause := answer.StandIn(a.req.Op, reply)
	if cause == nil {
		return nil
	}
	failure := a.body.Failure(runtime.KindSchema, cause)
	if a.ending.StandIn = true; errors.Is(cause, response.ErrErrorEnvelope) {
		envelope := *answer
		envelope.Body = response.WithoutBOM(answer.Body)
		failure.Kind = runtime.KindAPI
		a.body.ReadError(failure, a.req.Op.Errors, &envelope)
	}
	return failure
}

// IsUnframed reports whether only the end of the connection ends the body, so that a cut looks like that end.
func IsUnframed(resp *http.Response) bool {
	return resp.ContentLength < 0 && resp.ProtoMajor == 1 && len(resp.TransferEncoding) == 0 && !resp.Uncompressed
}
