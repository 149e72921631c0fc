package downloads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// This file reads the bytes of a feed.

// object returns what the feed has found, to be fetched in ranges if it may and can be.
func (f *feed) object(mayRange bool) *object {
	all := maps.Clone(f.claims)
	all.merge(f.expected)
	o := &object{session: f.session, size: f.size, claims: all, state: f.state, follow: f.follow, release: f.release}
	if mayRange && f.session.Transfer().Parallel > 1 && f.inRanges && f.state.Validator != "" && f.state.Size > f.offset {
		o.fetch = f.fetch
	}
	return o
}

// fetch takes the first block from the response that is open, and the others from ranges.
func (f *feed) fetch(ctx context.Context, block []byte, offset int64) (err error) {
	if offset == f.offset {
		err = readBlock(f.content, block)
		f.body.Close()
	}
	if offset != f.offset || err != nil {
		err = f.get(ctx, spanOf(block, offset), func(resp *send.Unread) error {
			if _, err := f.continues(resp, offset, offset+int64(len(block))-1); err != nil {
				return err
			}
			return readBlock(resp.Body, block)
		})
	}
	if err == nil {
		f.session.Transferred(int64(len(block)))
	}
	return err
}

// follow gives the bytes that have arrived.
func (f *feed) follow(ctx context.Context, block []byte) (n int, last bool, err error) {
	for {
		n, err = f.content.Read(block)
		f.session.Transferred(int64(n))
		switch f.offset += int64(n); {
		case f.size >= 0 && f.offset >= f.size:
			if more, _ := io.ReadFull(f.content, make([]byte, 1)); more > 0 || f.offset > f.size {
				return 0, false, errTooLong
			}
			return n, true, nil
		case n > 0:
			f.breaks = 0
			return n, false, nil // an error comes again with the next read
		case err == io.EOF && !f.mayBeCut && f.size >= 0: //nolint:errorlint // only the bare value is an end
			return 0, false, errTooShort
		case err == io.EOF && f.size < 0: //nolint:errorlint // as above
			if last, err = f.isAtEnd(ctx); last || err != nil {
				return 0, last, err
			}
		case err != nil:
			if err = f.resume(ctx, err); err != nil {
				return 0, false, err
			}
		}
	}
}

// isAtEnd asks for more where a cut would look like the end, if there is a way to ask.
func (f *feed) isAtEnd(ctx context.Context) (bool, error) {
	if !f.mayBeCut || f.state.Validator == "" {
		return true, nil
	}
	if err := f.getRest(ctx); !errors.Is(err, errNoJoin) {
		return false, err
	}
	return true, nil
}

// resume goes on after a break.
func (f *feed) resume(ctx context.Context, cause error) error {
	failure, known := errors.AsType[*runtime.Error](cause)
	switch {
	case ctx.Err() != nil:
		return fault.Cancelled(ctx)
	case known:
	case errors.Is(cause, io.EOF), errors.Is(cause, io.ErrUnexpectedEOF):
		failure = f.body.Failure(runtime.KindTransport, io.ErrUnexpectedEOF)
	default:
		failure = f.body.Failure(runtime.KindProtocol, cause) // it does not decompress
	}
	if failure.Kind == runtime.KindTransport && f.state.Validator == "" {
		return fault.Because(failure, errNoJoin)
	}
	f.body.Close()
	f.breaks++
	if final := f.session.Pause(ctx, failure, f.breaks); final != nil {
		return final
	}
	return f.getRest(ctx)
}

func (f *feed) getRest(ctx context.Context) error {
	f.body.Close()
	return f.get(ctx, fmt.Sprint(f.offset, "-"), func(resp *send.Unread) error { return f.takeRest(resp, f.offset) })
}
