package uploads

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/once"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// ErrExpired is upload.ErrExpired.
var ErrExpired = errors.New("the server does not have the upload")

// ID is upload.ID.
func ID(err error) string {
	if named, ok := errors.AsType[unfinished](err); ok {
		return named()
	}
	return ""
}

// unsettledPrefix marks an id, so that Resume in any process does not complete
// the upload again. Later releases must read it.
const unsettledPrefix = "unsettled:"

// unfinished is a func so that no reflective printer can reach the id.
type unfinished func() string

func (unfinished) Error() string { return "the upload is unfinished" }

// job is one call of an Upload's method.
type job struct {
	session  *send.Session
	protocol protocol
	source   *source // nil when aborting
	id       string  // empty until the upload is open
	key      string  // under which it was opened
	opened   bool    // by this call
	// answer is the one that opened the upload, if this call got it.
	answer *response.Response
	// concluding is set for the last request, whose outcome is the whole call's.
	concluding bool
	// The upload may be published: an earlier call's has not been seen open, or a
	// request of this call that may publish was not refused.
	unseen, mayHavePublished bool
	// unsettled says that a completion that goes only once may have had an effect.
	unsettled bool

	named *once.Upload      // nil without Once
	last  response.Response // which completed the upload

	mu   sync.Mutex
	done int64
}

func (j *job) read(ctx context.Context, content *io.SectionReader, wholeFile bool) error {
	if content == nil {
		return fault.Invalid("the source is nil")
	}
	algorithms := j.protocol.algorithms()
	if j.session.Named {
		algorithms = append(algorithms, ownAlgorithm)
	}
	var err *runtime.Error
	if j.source, err = readSource(ctx, content, wholeFile, algorithms); err != nil {
		err.Outcome = runtime.NotSent
		return err
	}
	return nil
}

// send opens an upload and finishes it.
func (j *job) send(ctx context.Context, result any) error {
	if j.session.Named {
		return j.sendNamed(ctx, result)
	}
	opened, err := j.open(ctx)
	if err != nil {
		return err
	}
	return j.protocol.finish(ctx, j, opened, result)
}

// open opens an upload that has no name.
func (j *job) open(ctx context.Context) (*response.Response, error) {
	answer, err := j.session.Run(ctx, j.protocol.opening(j))
	if err == nil {
		j.key, j.opened, j.answer = answer.Key, true, &answer
		j.id, err = j.protocol.identify(&answer)
	}
	if err != nil {
		return nil, j.notOpened(err)
	}
	return j.ifEmpty(&answer), nil
}

// ifEmpty returns no answer for an upload that an earlier call may have opened,
// and sent bytes to.
func (j *job) ifEmpty(opened *response.Response) *response.Response {
	if opened == nil || j.session.Resumed() || opened.Replayed && opened.Attempts <= 1 {
		j.unseen = true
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

const (
	adviceToResume  = "Resume the upload with the id that upload.ID gives, or abort it."
	adviceToConfirm = "The upload may be published; confirm the state before sending it again."
)

// notOpened turns the failure of the opening into that of the upload.
func (j *job) notOpened(err error) error {
	failure, ok := errors.AsType[*runtime.Error](err)
	switch publishes := j.protocol.publishesOnOpening(j); {
	case !ok, failure.Outcome == runtime.NotSent, failure.Outcome == runtime.Rejected:
	case publishes && failure.Outcome == runtime.Unknown && !j.session.Keyed():
		return fault.Because(failure, runtime.ErrUnsettled)
	case !publishes:
		failure.Outcome = runtime.Unknown // to open an upload is not yet to make it
		if !j.session.Keyed() && !j.session.Resumed() {
			failure.Advice = "Nothing is published, though an empty upload may be open; send the source anew."
		}
	}
	return err
}

// publish runs a step that may publish the upload.
func (j *job) publish(ctx context.Context, step send.Step) (response.Response, error) {
	if j.named != nil {
		// If the server should later not know the upload, that no longer proves it unpublished.
		if err := j.named.Conclude(ctx); err != nil {
			return response.Response{}, err
		}
	}
	answer, err := j.session.Run(ctx, step)
	j.mayHavePublished = j.mayHavePublished || !hadNoEffect(err)
	return answer, err
}

func hadNoEffect(err error) bool {
	failure, ok := errors.AsType[*runtime.Error](err)
	return ok && (failure.Outcome == runtime.Rejected || failure.Outcome == runtime.NotSent)
}

// explain turns the failure of one step into that of the upload, whose outcome
// is that of its publication.
func (j *job) explain(err error) error {
	failure, ok := errors.AsType[*runtime.Error](err)
	if !ok || j.id == "" {
		return err
	}
	// A published upload has no id to give: to resume it could publish it again.
	if id := j.id; !errors.Is(failure, errNoResult) {
		if j.unsettled {
			id = unsettledPrefix + id
		}
		failure = fault.Because(failure, unfinished(func() string { return id }))
	}
	failure.Key = cmp.Or(failure.Key, j.key)
	if isGone(failure) {
		failure = fault.Because(failure, ErrExpired)
	}
	if j.source == nil && j.concluding {
		return failure // of Abort
	}
	doubtful := j.unseen || j.mayHavePublished
	switch {
	case failure.Outcome == runtime.Applied && j.concluding:
	// That one part was applied, or not sent, says nothing of the whole.
	case doubtful, failure.Outcome == runtime.Applied, failure.Outcome == runtime.NotSent && j.opened:
		failure.Outcome = runtime.Unknown
	}
	switch {
	case errors.Is(failure, errNoResult):
		failure.Advice = "The upload is published; read the resource instead of sending it anew."
	case failure.Outcome == runtime.Applied && failure.Kind == runtime.KindIntegrity:
		failure.Advice = "The server has published other content than the source; read what it holds."
	case doubtful && (isGone(failure) || failure.Kind == runtime.KindIntegrity || errors.Is(failure, runtime.ErrUnsettled) || errors.Is(failure, errUnchecked) || errors.Is(failure, errNoURLs)):
		failure.Advice = adviceToConfirm
	case isGone(failure):
		failure.Advice = "The upload has expired or was deleted; send the source anew."
	case failure.Kind == runtime.KindIntegrity:
		failure.Advice = "The content changed or is damaged, and nothing is published; check its source and start again."
	case errors.Is(failure, errNoURLs):
		failure.Advice = "Nothing is published; abort the upload with the id that upload.ID gives, and send the source anew."
	case failure.Outcome == runtime.Unknown, failure.Kind == runtime.KindTransport, errors.Is(failure, ErrURLRefused):
		failure.Advice = adviceToResume
	}
	return failure
}

func isGone(failure *runtime.Error) bool {
	return failure.Kind == runtime.KindAPI && (failure.Status == http.StatusNotFound || failure.Status == http.StatusGone)
}
