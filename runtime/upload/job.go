package upload

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// ErrExpired matches the error for an upload that the server does not have: it
// has expired, was aborted, or never existed. Only a new Send can help.
var ErrExpired = errors.New("the server does not have the upload")

// ID returns the id of the upload that err is about, or "" if none was opened.
// The id of a tus upload is its URL, which may be all that is needed to write
// to it, so no error prints it.
func ID(err error) string {
	if named, ok := errors.AsType[unfinished](err); ok {
		return named()
	}
	return ""
}

// unfinished is a func so that no reflective printer can reach the id.
type unfinished func() string

func (unfinished) Error() string { return "the upload is unfinished" }

// job is one call of an Upload's method.
type job struct {
	session  *runtime.Session
	protocol Protocol
	source   *source // nil when aborting
	id       string  // empty until the upload is open
	key      string  // under which it was opened
	opened   bool    // by this call
	// concluding is set for the last request, whose outcome is the whole call's.
	concluding bool

	named *runtime.NamedUpload // nil without Once
	last  runtime.Answer       // which completed the upload

	mu   sync.Mutex
	done int64
}

func (j *job) read(ctx context.Context, content *io.SectionReader, wholeFile bool) error {
	if content == nil {
		return transfer.Invalidf("the source is nil")
	}
	var err *runtime.Error
	if j.source, err = readSource(ctx, content, wholeFile); err != nil {
		err.Outcome = runtime.NotSent
		return err
	}
	return nil
}

// send opens an upload and finishes it.
func (j *job) send(ctx context.Context, result any) error {
	if j.session.Named() {
		return j.sendNamed(ctx, result)
	}
	opened, err := j.open(ctx)
	if err != nil {
		return err
	}
	return j.protocol.finish(ctx, j, opened, result)
}

// open opens an upload that has no name.
func (j *job) open(ctx context.Context) (*runtime.Answer, error) {
	answer, err := j.session.Run(ctx, j.protocol.opening(j))
	if err != nil {
		return nil, err
	}
	j.key, j.opened = answer.Key, true
	if j.id, err = j.protocol.identify(&answer); err != nil {
		return nil, err
	}
	return j.ifEmpty(&answer), nil
}

// ifEmpty returns no answer for an upload that an earlier call may have opened,
// and sent bytes to.
func (j *job) ifEmpty(opened *runtime.Answer) *runtime.Answer {
	if opened == nil || j.session.Resumed() || opened.Replayed && opened.Attempts <= 1 {
		return nil
	}
	return opened
}

// advance counts bytes that the server holds, and reports the new total.
func (j *job) advance(n int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.done += n
	if report := j.session.Transfer().Progress; report != nil {
		report(j.done, j.source.size)
	}
}

// explain turns the failure of one step into that of the upload.
func (j *job) explain(err error) error {
	failure, ok := errors.AsType[*runtime.Error](err)
	if !ok || j.id == "" {
		return err
	}
	id := j.id
	if failure = failure.Because(unfinished(func() string { return id })); isGone(failure) {
		failure = failure.Because(ErrExpired)
		failure.Advice = "The upload has expired or was deleted; send the source anew."
	}
	if failure.Kind == runtime.KindTransport && j.source != nil {
		failure.Advice = "Resume the upload with the id that upload.ID gives, or abort it."
	}
	failure.Key = cmp.Or(failure.Key, j.key)
	// That one part was applied, or not sent, says nothing of the whole.
	if failure.Outcome == runtime.Applied && !j.concluding || failure.Outcome == runtime.NotSent && j.opened {
		failure.Outcome = runtime.Unknown
	}
	return failure
}

func isGone(failure *runtime.Error) bool {
	return failure.Kind == runtime.KindAPI && (failure.Status == http.StatusNotFound || failure.Status == http.StatusGone)
}
