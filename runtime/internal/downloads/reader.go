package downloads

import (
	"errors"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// reader is the stream that Open and Resume return. Close may interrupt Read.
type reader struct {
	blocks *blocks
	block  []byte
	used   int
	err    error

	// complete says that no byte is left to deliver, and verdict, which is set
	// before it, how the stream ends then.
	complete atomic.Bool
	verdict  error

	ending  sync.Once
	failure error // for Close
}

func newReader(blocks *blocks) *reader {
	r := &reader{blocks: blocks}
	if blocks.isWhole() {
		r.verdict = blocks.verify()
		r.complete.Store(true)
	}
	return r
}

func (r *reader) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, r.err
	}
	rest, err := r.rest()
	n := copy(p, rest)
	r.consume(n)
	return n, err
}

// WriteTo spares io.Copy a pass through its own buffer.
func (r *reader) WriteTo(w io.Writer) (written int64, err error) {
	for {
		rest, err := r.rest()
		if err == io.EOF { //nolint:errorlint // only the bare value is success
			return written, nil
		}
		if err != nil {
			return written, err
		}
		n, err := w.Write(rest)
		r.consume(n)
		if written += int64(n); err != nil {
			return written, err
		}
		if n < len(rest) {
			return written, io.ErrShortWrite
		}
	}
}

// rest returns what is unread of the present block, or else the next one.
func (r *reader) rest() ([]byte, error) {
	switch {
	case r.err != nil:
		return nil, r.err
	case r.used == len(r.block):
		r.used = 0
		r.block, r.err = r.blocks.next()
	case r.blocks.ctx.Err() != nil:
		r.err = fault.Cancelled(r.blocks.ctx)
	}
	if r.err == nil {
		return r.block[r.used:], nil
	}
	r.blocks.stop()
	if errors.Is(r.err, errVerified) {
		r.err = io.EOF
		_ = r.end(nil)
	} else {
		r.err = r.end(r.err)
	}
	return nil, r.err
}

// end keeps the first end of the stream for Close.
func (r *reader) end(err error) error {
	err = r.blocks.session.End(err)
	r.ending.Do(func() { r.failure = err })
	return err
}

func (r *reader) consume(n int) {
	if r.used += n; n > 0 && r.used == len(r.block) {
		r.blocks.advance(len(r.block))
		r.complete.Store(r.blocks.isWhole())
	}
}

// Close returns the stream's failure. To leave a stream unfinished is none, and
// neither is what that does to a Read under way.
func (r *reader) Close() error {
	// A caller who counts bytes never makes the Read that would tell the end.
	if r.complete.Load() {
		_ = r.end(r.verdict)
	}
	r.ending.Do(func() {})
	r.blocks.stop()
	// An observer hears of this only if the stream had not ended.
	_ = r.blocks.session.End(transfer.Errorf(runtime.KindTransport, "the download was left unfinished: %w", fs.ErrClosed))
	return r.failure
}
