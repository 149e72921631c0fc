package runtime

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"
)

// phase keeps a request body that is still being sent, after an early
// response, from touching the watch on that response.
type phase uint8

const (
	sending phase = iota
	receiving
	stopped
)

// watchdog cancels an attempt that has waited on the network for too long.
type watchdog struct {
	limit  time.Duration
	cancel context.CancelCauseFunc

	mu      sync.Mutex
	phase   phase
	waiting bool
	since   time.Time
	timer   *time.Timer
}

func (w *watchdog) enter(next phase, waiting bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.phase = next
	w.set(waiting)
}

func (w *watchdog) stop() { w.enter(stopped, false) }

// watch starts the count afresh or suspends it, if the phase is still current.
func (w *watchdog) watch(during phase, waiting bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.phase == during {
		w.set(waiting)
	}
}

// set leaves a running timer alone, since moving one costs far more than
// reading the clock, and most attempts end long before it fires.
func (w *watchdog) set(waiting bool) {
	if w.waiting = waiting && w.limit > 0; w.waiting {
		w.since = time.Now()
		if w.timer == nil {
			w.timer = time.AfterFunc(w.limit, w.check)
		}
	} else if w.phase == stopped && w.timer != nil {
		w.timer.Stop()
	}
}

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch left := w.limit - time.Since(w.since); {
	case !w.waiting:
		w.timer = nil
	case left > 0:
		w.timer.Reset(left)
	default:
		w.cancel(fmt.Errorf("stalled for %v: %w", w.limit, os.ErrDeadlineExceeded))
	}
}

// requestBody counts the time between reads, in which the transport is
// writing. The time that the caller's source takes is not the network's.
type requestBody struct {
	io.ReadCloser
	attempt      *attempt
	read, length int64
	blocked      *time.Timer
}

// sourcePatience is how long a request keeps its place among those in flight
// while its source gives nothing: the source may be waiting for that place.
const sourcePatience = 100 * time.Millisecond

func (b *requestBody) Read(p []byte) (int, error) {
	a := b.attempt
	a.watchdog.watch(sending, false)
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
	writing := err == nil || a.trace.connected.Load()
	a.watchdog.watch(sending, writing || a.policy.repeats)
	return n, err
}

var errBodyClosed = errors.New("the response's body is closed")

// responseBody counts the time within reads, so an idle reader is no stall.
// Its failures are *Error.
type responseBody struct {
	attempt  *attempt
	source   io.ReadCloser
	header   http.Header
	quiet    bool
	detached bool // it outlives the attempt's run
	broken   *Error

	read, length int64
}

func (b *responseBody) Read(p []byte) (int, error) {
	if b.broken != nil {
		return 0, b.broken
	}
	watchdog := &b.attempt.watchdog
	watchdog.watch(receiving, !b.quiet)
	n, err := b.source.Read(p)
	watchdog.watch(receiving, false)
	if b.read += int64(n); b.detached && b.attempt.session.meter != nil {
		b.attempt.session.meter.reach(b.read, b.length)
	}
	if err == nil || err == io.EOF {
		return n, err
	}
	kind := KindTransport
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || isA[flate.CorruptInputError](err) {
		kind = KindProtocol // net/http was decompressing
	}
	b.broken = b.failure(kind, b.attempt.cause(err))
	if b.detached {
		b.broken.advise(b.attempt.session.repeatWay())
	}
	return n, b.broken
}

func (b *responseBody) Close() error {
	b.attempt.end()
	return nil
}

// detach takes the body out of the attempt; the caller must close it. With
// quiet, silence on it is no stall.
func (b *responseBody) detach(quiet bool) io.ReadCloser {
	b.detached, b.quiet = true, b.quiet || quiet
	return b
}

// glance reads a short body that nobody wants, to keep its connection, and
// returns what came of it at once.
func (b *responseBody) glance(resp *http.Response) []byte {
	const worthReading, worthWaiting = 16 << 10, 100 * time.Millisecond
	if resp.ContentLength == 0 || b.quiet {
		return nil
	}
	impatient := time.AfterFunc(worthWaiting, func() { resp.Body.Close() })
	defer impatient.Stop()
	start, _ := io.ReadAll(io.LimitReader(b, worthReading))
	return start
}

// failure reports a fault in or after the response.
func (b *responseBody) failure(kind Kind, cause error) *Error {
	a := b.attempt
	failure := NewError(kind, Unknown, cause)
	if isSuccess(a.status) {
		failure.Outcome = Applied
	}
	failure.Operation, failure.Status, failure.Key, failure.Attempts = a.req.op.ID, a.status, a.req.key, a.number
	failure.RequestID = textsOf(a.secrets).redact(requestID(a.req.op.Errors, &Answer{Meta: Meta{Header: b.header}}))
	header := b.header
	failure.reply = func() (http.Header, []string) { return header, nil }
	return failure
}
