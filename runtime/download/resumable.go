package download

import (
	"cmp"
	"context"
	"io"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/downloads"
)

// Resumable is an object to fetch from any server. It holds no state: each method
// is one call with its own retry budget, and they may run concurrently.
//
// The methods take [runtime.Expect], [runtime.WithProgress], [runtime.Parallel]
// and [runtime.BlockSize] beside the usual call options.
type Resumable downloads.Resumable

// URL returns the object at a link, such as a signed one that a response holds.
// The link is never stored or printed. A fault in it, or in the options, is the
// error of each method.
func URL(address string, opts ...runtime.ClientOption) *Resumable {
	return (*Resumable)(downloads.AtLink(address, opts))
}

// Open returns the object's bytes. The caller must close the stream; ctx governs
// it until then. After a break it goes on if the server shows that the object is
// unchanged, and otherwise fails. After a failure, Close returns it too.
func (r *Resumable) Open(ctx context.Context, opts ...runtime.CallOption) (io.ReadCloser, error) {
	return r.engine().Open(ctx, opts)
}

// SaveTo stores the object at path as [Download.SaveTo] does. After a break, or
// in a later call, it goes on if the server shows that the object is unchanged, and
// otherwise starts over.
func (r *Resumable) SaveTo(ctx context.Context, path string, opts ...runtime.CallOption) (Receipt, error) {
	receipt, err := r.engine().SaveTo(ctx, path, opts)
	return Receipt(receipt), err
}

// engine takes nil for the zero Resumable, whose calls are KindInvalid.
func (r *Resumable) engine() *downloads.Resumable {
	return (*downloads.Resumable)(cmp.Or(r, &Resumable{}))
}

// Receipt describes a file that was saved.
type Receipt struct {
	Size   int64
	SHA256 string // of the file, in hex
	// Verified says that the file matches a digest from [runtime.Expect] or from the
	// server. Otherwise there was none, and at most its length was checked.
	Verified bool
}
