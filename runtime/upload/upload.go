// Package upload sends a large source in pieces that can be repeated and resumed.
//
// A generated <Op>Resumable method returns an [Upload]. It reads the source once
// to learn its SHA-256, opens an upload on the server, sends the pieces and
// completes it. No byte that differs from that first reading is ever sent.
//
// Every failure is a [*runtime.Error]. Once the upload is open, a failure leaves
// it open, and [ID] names it for [Upload.Resume] or [Upload.Abort].
package upload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// Protocol is an operation's x-tenaz-upload: [*Parts] or [Tus]. For generated code.
type Protocol interface {
	// opening returns the step that opens an upload of the job's source.
	opening(*job) runtime.Step
	// publishesOnOpening reports whether that step may publish the upload.
	publishesOnOpening(*job) bool
	// identify reads the upload's id from the answer to that step.
	identify(*runtime.Answer) (string, error)
	// finish sends what the server lacks and fills result. opened is the answer
	// that opened the upload, or nil where it may hold bytes already.
	finish(ctx context.Context, j *job, opened *runtime.Answer, result any) error
	// replay fills result from the receipt of a named upload that is done.
	replay(j *job, result any) error
	// deletion returns the step that deletes the job's upload.
	deletion(*job) (runtime.Step, error)
}

// Upload is a place to send a source to, and R the result of completing it. It
// holds no state: each method is one call with its own retry budget, and they
// may run concurrently.
//
// The methods take [runtime.WithProgress], [runtime.Parallel] and
// [runtime.BlockSize] beside the usual call options. A key option applies to
// the request that opens the upload. With [runtime.Once], Send and SendFile find
// the upload of that name again after a crash, and send only what it lacks.
type Upload[R any] struct {
	call     runtime.Call
	protocol Protocol
}

// New binds the call that opens an upload. For generated code.
func New[R any](call runtime.Call, protocol Protocol) *Upload[R] {
	return &Upload[R]{call.ForTransfer(), protocol}
}

// Send uploads the whole of content, whatever its read position. It must allow
// concurrent calls of ReadAt, as files and [bytes.Reader] do.
func (u *Upload[R]) Send(ctx context.Context, content *io.SectionReader, opts ...runtime.CallOption) (*R, error) {
	return u.run(ctx, opts, func(ctx context.Context, j *job, result *R) error {
		if err := j.read(ctx, content, false); err != nil {
			return err
		}
		return j.send(ctx, result)
	})
}

// SendFile is [Upload.Send] for a regular file.
func (u *Upload[R]) SendFile(ctx context.Context, path string, opts ...runtime.CallOption) (*R, error) {
	return u.run(ctx, opts, func(ctx context.Context, j *job, result *R) error {
		file, size, err := openRegular(path)
		if err != nil {
			return runtime.NewError(runtime.KindStorage, runtime.NotSent, err)
		}
		defer file.Close()
		if err := j.read(ctx, io.NewSectionReader(file, 0, size), true); err != nil {
			return err
		}
		return j.send(ctx, result)
	})
}

func openRegular(path string) (*os.File, int64, error) {
	// Opening a pipe would block, so it is looked at first.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		file.Close()
	}
	return file, size, err
}

// Resume finishes the upload that id names, sending only what the server lacks.
// content is the whole source; if it differs from what the server holds, the
// error is KindIntegrity.
func (u *Upload[R]) Resume(ctx context.Context, id string, content *io.SectionReader, opts ...runtime.CallOption) (*R, error) {
	result, err := u.run(ctx, opts, func(ctx context.Context, j *job, result *R) error {
		if isNoID(id) {
			return errNoID
		}
		j.id, j.unseen = id, true
		if err := j.read(ctx, content, false); err != nil {
			return err
		}
		return j.protocol.finish(ctx, j, nil, result)
	})
	if failure, ok := errors.AsType[*runtime.Error](err); ok && !isNoID(id) && ID(err) == "" {
		failure.Outcome, failure.Advice = runtime.Unknown, adviceToResume // its options were refused
	}
	return result, err
}

// Abort deletes the upload that id names. If there is none, the error matches
// [ErrExpired].
func (u *Upload[R]) Abort(ctx context.Context, id string, opts ...runtime.CallOption) error {
	_, err := u.run(ctx, opts, func(ctx context.Context, j *job, _ *R) error {
		if isNoID(id) {
			return errNoID
		}
		j.id = id
		step, err := j.protocol.deletion(j)
		if err != nil {
			return err
		}
		j.concluding = true
		_, err = j.session.Run(ctx, step)
		if failure, ok := errors.AsType[*runtime.Error](err); ok && isGone(failure) && failure.Outcome != runtime.Rejected {
			// The attempt whose response was lost has deleted it.
			return nil
		}
		return err
	})
	return err
}

var errNoID = transfer.Invalidf(`an upload's id cannot be empty, "." or ".."`)

func isNoID(id string) bool { return id == "" || id == "." || id == ".." }

func (u *Upload[R]) run(ctx context.Context, opts []runtime.CallOption, work func(context.Context, *job, *R) error) (*R, error) {
	ctx, session, err := runtime.Begin(ctx, u.call, opts)
	if err != nil {
		return nil, err
	}
	j, result := &job{session: session, protocol: u.protocol}, new(R)
	if session.Transfer().Expect != nil {
		return nil, session.End(transfer.Invalidf("Expect needs a verified download, and this is an upload"))
	}
	if err := session.End(j.record(ctx, j.explain(work(ctx, j, result)), result)); err != nil {
		return nil, err
	}
	return result, nil
}
