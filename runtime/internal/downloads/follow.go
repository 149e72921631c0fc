package downloads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// This file reads the bytes of a feed.

// object returns what the feed has found, to be fetched in ranges if it may and can be.
func (f *feed) object(mayRange bool) *object {
	all := maps.Clone(f.claims)
	all.merge(f.expected)
	o := &object{session: f.session, size: f.size, claims: all, state: f.state, follow: f.follow, lateSHA256: f.announcedSHA256, release: f.release}
	if mayRange && f.session.Transfer().Parallel > 1 && f.inRanges && f.state.Validator != "" && f.state.Size > f.offset {
		o.fetch = f.fetch
	}
	return o
}

// fetch takes the first block from the response that is open, and the others from ranges.
func (f *feed) fetch(ctx context.Context, block []byte, offset int64) (err error) {
	if offset == f.offset {
		if err = readBlock(f.content, block); err != nil {
			if final := f.pause(ctx, err); final != nil {
				return final
			}
		}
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
			if err = f.pause(ctx, err); err == nil {
				err = f.getRest(ctx)
			}
			if err != nil {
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
	err := f.getRest(ctx)
	refusal, _ := errors.AsType[*runtime.Error](err)
	isEmpty := f.offset == 0 && refusal != nil && refusal.Status == http.StatusRequestedRangeNotSatisfiable
	// Of an object that has changed since, only a digest can show that all had come.
	if isEmpty || errors.Is(err, errNoMore) || errors.Is(err, errNoJoin) && len(f.claims) > 0 {
		return true, nil
	}
	return false, err
}

// pause waits after a break, or says why the feed may not go on.
func (f *feed) pause(ctx context.Context, cause error) error {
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
	return nil
}

func (f *feed) getRest(ctx context.Context) error {
	f.body.Close()
	from := restFrom(f.offset, f.size)
	return f.get(ctx, fmt.Sprint(from, "-"), func(resp *send.Unread) error { return f.takeRest(resp, from) })
}

// restFrom returns where to ask for the rest of an object, whose size may be -1. If there may
// be none, the last byte is asked for again, as only a 206 shows the object unchanged and its size.
func restFrom(have, size int64) int64 {
	if have > 0 && (size < 0 || have == size) {
		return have - 1
	}
	return have
}
