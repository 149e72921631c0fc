// Package upload sends a large source in pieces that can be repeated and resumed.
//
// A generated <Op>Resumable method returns an [Upload]. It reads the source once
// to learn its digests, opens an upload on the server, sends the pieces and
// completes it. No byte that differs from that first reading is ever sent.
//
// Every failure is a [*runtime.Error]. Once the upload is open, a failure leaves
// it open, and [ID] names it for [Upload.Resume] or [Upload.Abort].
package upload

import (
	"context"
	"io"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/uploads"
)

// Upload is a place to send a source to, and R the result of completing it. It
// holds no state: each method is one call with its own retry budget, and they
// may run concurrently.
//
// The methods take [runtime.WithProgress], [runtime.Parallel] and
// [runtime.BlockSize] beside the usual call options. A key option applies to
// the request that opens the upload. With [runtime.Once], Send and SendFile find
// the upload of that name again after a crash, and send only what it lacks.
type Upload[R any] uploads.Target

// Send uploads the whole of content, whatever its read position. It must allow
// concurrent calls of ReadAt, as files and [bytes.Reader] do.
func (u *Upload[R]) Send(ctx context.Context, content *io.SectionReader, opts ...runtime.CallOption) (*R, error) {
	result := new(R)
	return unless((*uploads.Target)(u).Send(ctx, content, opts, result), result)
}

// SendFile is [Upload.Send] for a regular file.
func (u *Upload[R]) SendFile(ctx context.Context, path string, opts ...runtime.CallOption) (*R, error) {
	result := new(R)
	return unless((*uploads.Target)(u).SendFile(ctx, path, opts, result), result)
}

// Resume finishes the upload that id names, sending only what the server lacks.
// content is the whole source; if it differs from what the server holds, the
// error is KindIntegrity.
func (u *Upload[R]) Resume(ctx context.Context, id string, content *io.SectionReader, opts ...runtime.CallOption) (*R, error) {
	result := new(R)
	return unless((*uploads.Target)(u).Resume(ctx, id, content, opts, result), result)
}

// Abort deletes the upload that id names. If there is none, the error matches
// [ErrExpired].
func (u *Upload[R]) Abort(ctx context.Context, id string, opts ...runtime.CallOption) error {
	return (*uploads.Target)(u).Abort(ctx, id, opts)
}

func unless[R any](err error, result *R) (*R, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Receipt is the result of a tus upload, which has no completing operation.
// Meta is that of the last response.
type Receipt struct {
	runtime.Meta
	// URL is the upload's URL and id.
	URL string
}

// ErrExpired matches the error for an upload that the server does not have: it
// has expired, was aborted, or never existed. Where the outcome is Unknown, it
// may also have been published and then forgotten.
var ErrExpired = uploads.ErrExpired

// ErrURLRefused matches the error for a part whose signed URL was refused, as one
// is that has expired. The upload is still open.
var ErrURLRefused = uploads.ErrURLRefused

// ID returns the id of the upload that err is about, or "" if none was opened.
// The id of a tus upload is its URL, which may be all that is needed to write
// to it, so no error prints it. Where later requests need more of the opening
// response than the server's id, such as carried values, the id holds that too.
func ID(err error) string { return uploads.ID(err) }
