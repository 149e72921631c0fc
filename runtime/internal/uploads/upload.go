// Package uploads sends a source in parts or over tus. Package upload is its face to users.
package uploads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// protocol is what an x-tenaz-upload names.
type protocol interface {
	// algorithms lists the digests of the whole source that it needs.
	algorithms() []string
	// opening returns the step that opens an upload of the job's source.
	opening(*job) send.Step
	// publishesOnOpening reports whether that step may publish the upload.
	publishesOnOpening(*job) bool
	// identify reads the upload's id from the answer to that step.
	identify(*response.Response) (string, error)
	// finish sends what the server lacks and fills result. opened is the answer
	// that opened the upload, or nil where it may hold bytes already.
	finish(ctx context.Context, j *job, opened *response.Response, result any) error
	// replay fills result from the receipt of a named upload that is done.
	replay(j *job, result any) error
	// deletion returns the step that deletes the job's upload.
	deletion(*job) (send.Step, error)
}

// Target is a place to send a source to. Its methods are those of upload.Upload,
// which explains them, with a pointer to the result to fill.
type Target struct {
	call     send.Call
	protocol protocol
}

// InParts binds the call that opens an upload in parts.
func InParts(call send.Call, parts *descriptor.Parts) *Target {
	return &Target{call.ForTransfer(), inParts{parts}}
}

// ByTus binds the call that creates a tus upload.
func ByTus(call send.Call) *Target { return &Target{call.ForTransfer(), tus{}} }

// Send uploads content.
func (u *Target) Send(ctx context.Context, content *io.SectionReader, opts []runtime.CallOption, result any) error {
	return u.run(ctx, opts, result, func(ctx context.Context, j *job) error {
		if err := j.read(ctx, content, false); err != nil {
			return err
		}
		return j.send(ctx, result)
	})
}

// SendFile uploads a regular file.
func (u *Target) SendFile(ctx context.Context, path string, opts []runtime.CallOption, result any) error {
	return u.run(ctx, opts, result, func(ctx context.Context, j *job) error {
		file, size, err := openRegular(path)
		if err != nil {
			return fault.New(runtime.KindStorage, runtime.NotSent, err)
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

// Resume finishes an open upload.
func (u *Target) Resume(ctx context.Context, id string, content *io.SectionReader, opts []runtime.CallOption, result any) error {
	err := u.run(ctx, opts, result, func(ctx context.Context, j *job) error {
		if err := j.take(id); err != nil {
			return err
		}
		j.unseen = true
		if err := j.read(ctx, content, false); err != nil {
			return err
		}
		return j.protocol.finish(ctx, j, nil, result)
	})
	if failure, ok := errors.AsType[*runtime.Error](err); ok && !isNoID(id) && ID(err) == "" && !errors.Is(err, errNoResult) {
		failure.Outcome, failure.Advice = runtime.Unknown, adviceToResume // its options were refused
	}
	return err
}

// Abort deletes an open upload.
func (u *Target) Abort(ctx context.Context, id string, opts []runtime.CallOption) error {
	return u.run(ctx, opts, nil, func(ctx context.Context, j *job) error {
		if err := j.take(id); err != nil {
			return err
		}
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
}

// take makes the job that of the upload with an id that ID gave.
func (j *job) take(id string) error {
	if id, j.unsettled = strings.CutPrefix(id, unsettledPrefix); isNoID(id) {
		return errNoID
	}
	j.id = id
	return nil
}

var errNoID = fault.Invalid(`an upload's id cannot be empty, "." or ".."`)

func isNoID(id string) bool { return id == "" || id == "." || id == ".." }

func (u *Target) run(ctx context.Context, opts []runtime.CallOption, result any, work func(context.Context, *job) error) error {
	u = cmp.Or(u, &Target{}) // whose calls are KindInvalid
	ctx, session, err := send.Begin(ctx, u.call, opts)
	if err != nil {
		return err
	}
	if session.Transfer().Expect != nil {
		return session.End(fault.Invalid("Expect needs a verified or resumable download, and this is an upload"))
	}
	j := &job{session: session, protocol: u.protocol}
	return session.End(j.record(ctx, j.explain(work(ctx, j)), result))
}
