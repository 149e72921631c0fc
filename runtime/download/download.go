// Package download fetches an object across broken connections, and never joins
// the bytes of two versions of it.
//
// A generated <Op>Resumable method, and [URL], return a [Resumable]. It works with
// any server: it starts with a plain GET, goes on after a break where the server
// shows that the object is unchanged, and checks whatever digest is announced.
//
// A generated <Op>Verified method returns a [Download]. It learns the object's
// size and SHA-256 first, asks for one range after another, and holds the last one
// back until the digest of everything matches.
//
// With either, only [io.EOF] ends a stream well. One that ends in an error must be
// thrown away or resumed, however many bytes it gave.
//
// Every failure is a [*runtime.Error].
package download

import (
	"cmp"
	"context"
	"io"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/downloads"
)

// Download is an object to fetch. It holds no state: each method is one call
// with its own retry budget, and they may run concurrently.
//
// The methods take [runtime.Expect], [runtime.WithProgress], [runtime.Parallel]
// and [runtime.BlockSize] beside the usual call options.
type Download downloads.Verified

// Open returns the object's bytes, which are verified only once Read returns
// [io.EOF]. The caller must close the stream; ctx governs it until then. After a
// failure, Close returns it too.
func (d *Download) Open(ctx context.Context, opts ...runtime.CallOption) (io.ReadCloser, error) {
	return d.Resume(ctx, nil, opts...)
}

// Resume is [Download.Open] for a caller who has the start of the object. It
// reads prefix before it returns, and the stream holds only the rest. A wrong
// prefix makes the stream end in KindIntegrity. A nil prefix is empty.
func (d *Download) Resume(ctx context.Context, prefix *io.SectionReader, opts ...runtime.CallOption) (io.ReadCloser, error) {
	return d.engine().Resume(ctx, prefix, opts)
}

// SaveTo stores the object at path, which changes only once all of it is
// verified and on stable storage. A file that is replaced passes on its
// permissions.
//
// Until then the bytes are in a file beside path. After a failure or a crash,
// a later SaveTo goes on from there if the object is the same, and otherwise
// starts over. Calls on one path, in any process, take turns. If that file is
// deleted or changed under a call, the call fails with KindStorage.
func (d *Download) SaveTo(ctx context.Context, path string, opts ...runtime.CallOption) error {
	return d.engine().SaveTo(ctx, path, opts)
}

// engine takes nil for the zero Download, whose calls are KindInvalid.
func (d *Download) engine() *downloads.Verified { return (*downloads.Verified)(cmp.Or(d, &Download{})) }
