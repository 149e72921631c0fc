package send

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// requestBody counts the time between reads, in which the transport is
// writing. The time that the caller's source takes is not the network's.
type requestBody struct {
	io.ReadCloser
	attempt      *attempt
	read, length int64
	blocked      *time.Timer
}

func (a *attempt) watched(source io.ReadCloser, length int64) *requestBody {
	return &requestBody{ReadCloser: source, attempt: a.share(), length: length}
}

// sourcePatience is how long a request keeps its place among those in flight
// while its source gives nothing: the source may be waiting for that place.
const sourcePatience = 100 * time.Millisecond

func (b *requestBody) Read(p []byte) (int, error) {
	a := b.attempt
	a.line.watchdog.watch(sending, false)
	if b.blocked == nil {
		b.blocked = time.AfterFunc(sourcePatience, a.place.Yield)
	} else {
		b.blocked.Reset(sourcePatience)
	}
	n, err := b.ReadCloser.Read(p)
	b.blocked.Stop()
	if b.read += int64(n); a.session.meter != nil && !a.session.meter.ofResponse {
		a.session.meter.reach(b.read, b.length)
	}
	// A transport that reports to httptrace says itself when it has written all.
	writing := err == nil || a.line.connected.Load()
	a.line.watchdog.watch(sending, writing || a.permission.Repeats)
	return n, err
}

var errBodyClosed = errors.New("the response's body is closed")

// Body is that of a response. It counts the time within reads, so an idle reader is no stall.
// Its failures are *Error.
type Body struct {
	attempt  *attempt
	source   io.ReadCloser
	Header   http.Header
	quiet    bool
	detached bool // it outlives the attempt's run
	Broken   *runtime.Error

	read, length int64
}

func (b *Body) Read(p []byte) (int, error) {
	if b.Broken != nil {
		return 0, b.Broken
	}
	watchdog := &b.attempt.line.watchdog
	watchdog.watch(receiving, !b.quiet)
	n, err := b.source.Read(p)
	watchdog.watch(receiving, false)
	if b.read += int64(n); b.detached && b.attempt.session.meter != nil {
		b.attempt.session.meter.reach(b.read, b.length)
	}
	if err == nil || err == io.EOF {
		return n, err
	}
	kind := runtime.KindTransport
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || isA[flate.CorruptInputError](err) {
		kind = runtime.KindProtocol // net/http was decompressing
	}
	b.Broken = b.Failure(kind, b.attempt.cause(err))
	if b.detached {
		b.Broken = fault.Advise(b.Broken, b.attempt.session.repeatWay())
	}
	return n, b.Broken
}

func (b *Body) Close() error {
	b.attempt.end()
	return nil
}

// Detach takes the body out of the attempt; the caller must close it. With
// quiet, silence on it is no stall.
func (b *Body) Detach(quiet bool) io.ReadCloser {
	b.detached, b.quiet = true, b.quiet || quiet
	b.attempt.share()
	return b
}

// glance reads a short body that nobody wants, to keep its connection, and
// returns what came of it at once.
func (b *Body) glance(resp *http.Response) []byte {
	const worthReading, worthWaiting = 16 << 10, 100 * time.Millisecond
	if resp.ContentLength == 0 || b.quiet {
		return nil
	}
	impatient := time.AfterFunc(worthWaiting, func() { resp.Body.Close() })
	defer impatient.Stop()
	start, _ := io.ReadAll(io.LimitReader(b, worthReading))
	return start
}

// Failure reports a fault in or after the response.
func (b *Body) Failure(kind runtime.Kind, cause error) *runtime.Error {
	a := b.attempt
	failure := fault.New(kind, runtime.Unknown, cause)
	failure.Operation, failure.Status, failure.Key, failure.Attempts = a.req.Op.ID, a.status, a.req.Key, a.Number
	failure.RequestID = response.RequestID(a.req.Op.Errors, b.Header, a.allSecrets())
	header := b.Header
	detail.Of(failure).Reply = func() (http.Header, []string) { return header, nil }
	failure.Outcome = verdict.Of(&verdict.End{Failure: failure}).Outcome // for a body that outlives its attempt
	return failure
}

// MaxEvent returns the call's limit on one event.
func (b *Body) MaxEvent() int64 { return b.attempt.session.Config.MaxEvent }

// Envelope returns the form of the operation's errors, or nil.
func (b *Body) Envelope() *descriptor.Envelope { return b.attempt.req.Op.Errors }

// ReadError fills a failure from the API's error envelope.
func (b *Body) ReadError(failure *runtime.Error, envelope *descriptor.Envelope, answer *response.Response) {
	sent := secrets.TextsOf(b.attempt.allSecrets())
	response.ReadEnvelope(failure, envelope, answer, sent)
	keepBody(failure, answer.Body)
	if b.attempt.session.Call.Client.ShowMessages {
		const longest = 1000
		detail.Of(failure).Shown = fmt.Sprintf("%.*s", longest, sent.RedactWords(failure.Message))
	}
}

// keepBody keeps a copy of the start of a body for Error.RawBody.
func keepBody(failure *runtime.Error, body []byte) {
	kept := bytes.Clone(body[:min(len(body), maxErrorBody)])
	detail.Of(failure).Body = func() []byte { return kept }
}

// Equal reports whether two streams are one. It lets go-cmp pass a result that holds one.
func (b *Body) Equal(other *Body) bool { return b == other }
