package downloads

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
)

// Resumable is an object of which nothing is known beforehand. Its methods are
// those of download.Resumable, which explains them.
type Resumable struct {
	call send.Call
	link *url.URL // in place of the call's own address, or nil
	// digestHeader is where a binding says that the API gives the SHA-256, or "".
	digestHeader string
	unusable     error
}

// NewResumable binds a call.
func NewResumable(call send.Call, digestHeader string) *Resumable {
	return &Resumable{call: call.ForTransfer(), digestHeader: http.CanonicalHeaderKey(digestHeader)}
}

var ofLink = descriptor.Operation{ID: "download.URL", Method: http.MethodGet, Retry: descriptor.RetryRead}

// AtLink binds a link, with a client of its own.
func AtLink(address string, opts []runtime.ClientOption) *Resumable {
	link, err := url.Parse(address)
	if err != nil || !servers.IsHTTP(link) {
		// The error would quote the address, which may be signed.
		return &Resumable{unusable: fault.Advise(fault.Invalid("download.URL needs a URL that starts with http:// or https://"), fault.Freely)}
	}
	client, err := send.NewClient(&descriptor.API{}, (&url.URL{Scheme: link.Scheme, User: link.User, Host: link.Host}).String(), opts)
	return &Resumable{call: client.Call(&ofLink, nil).ForTransfer(), link: link, unusable: err}
}

// Open returns the object's bytes.
func (d *Resumable) Open(ctx context.Context, opts []runtime.CallOption) (io.ReadCloser, error) {
	if d.unusable != nil {
		return nil, d.unusable
	}
	ctx, session, err := send.Begin(ctx, d.call, opts)
	if err != nil {
		return nil, err
	}
	feed, err := d.newFeed(session)
	if err == nil {
		err = feed.start(ctx, state{}, 0)
	}
	if err != nil {
		return nil, session.End(err)
	}
	blocks, _ := feed.object(true).blocksAfter(ctx, nil) // only a prefix can fail
	return newReader(blocks), nil
}

// SaveTo stores the object at path.
func (d *Resumable) SaveTo(ctx context.Context, path string, opts []runtime.CallOption) (receipt Receipt, err error) {
	if d.unusable != nil {
		return receipt, d.unusable
	}
	err = saveTo(ctx, d.call, path, opts, func(ctx context.Context, session *send.Session, partial *partial) error {
		length, err := partial.open(ctx)
		for starts := 1; err == nil; starts, length = starts+1, 0 {
			var kept int64
			// A server that has once failed to give ranges is not asked for them again.
			if receipt, kept, err = d.saveOnce(ctx, session, partial, length, starts == 1); err == nil {
				break
			}
			failure := fault.From(err, runtime.KindStorage)
			switch {
			case kept > 0 && failure.Kind == runtime.KindIntegrity:
				err = nil // the kept bytes may be at fault
			case !errors.Is(err, errNoJoin):
			case failure.Kind != runtime.KindTransport && starts < session.Config.Retry.Attempts:
				err = nil // the wait came before the range that was refused
			case session.Pause(ctx, failure, starts) == nil:
				err = nil
			case ctx.Err() != nil:
				err = fault.Cancelled(ctx)
			}
		}
		return err
	})
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// saveOnce goes on from the length bytes of the partial file, if it can, and
// says how many it kept.
func (d *Resumable) saveOnce(ctx context.Context, session *send.Session, partial *partial, length int64, mayRange bool) (_ Receipt, kept int64, _ error) {
	feed, err := d.newFeed(session)
	if err != nil {
		return Receipt{}, 0, err
	}
	defer feed.release()
	if err := feed.start(ctx, partial.stored, restFrom(length, partial.stored.Size)); err != nil {
		return Receipt{}, 0, err
	}
	kept = feed.offset
	receipt, err := partial.complete(ctx, feed.object(mayRange), kept)
	return receipt, kept, err
}
