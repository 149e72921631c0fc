package downloads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// home is the key of the API's own origin among the tags.
const home = ""

var errNoRange = errors.New("the reply is no range: the object has changed, or the server or a proxy does not serve ranges")

// object is what one call is to fetch. It asks for ranges and judges the replies.
type object struct {
	session *send.Session
	repeat  verdict.Repeat
	size    int64
	digest  transfer.Digest

	mu   sync.Mutex
	tags map[string]string // the ETag to expect, by origin
}

func newObject(session *send.Session, binding *descriptor.Download, size int64, digest transfer.Digest, etag string) *object {
	o := &object{session: session, size: size, digest: digest, tags: map[string]string{home: etag}}
	if !binding.Never {
		o.repeat = verdict.RepeatPart
	}
	return o
}

// fetch fills block with the bytes at offset, all from one reply.
func (o *object) fetch(ctx context.Context, block []byte, offset int64) error {
	span := fmt.Sprintf("%d-%d", offset, offset+int64(len(block))-1)
	_, err := o.session.Run(ctx, send.Step{
		Repeat: o.repeat,
		Adjust: func(header http.Header, target *url.URL, foreign bool) {
			header.Set("Range", "bytes="+span)
			header.Set("Accept-Encoding", "identity")
			// A CDN would answer the API's tag with the whole object.
			header.Del("If-Range")
			if tag := o.expectedTag(originOf(target, foreign), ""); tag != "" {
				header.Set("If-Range", tag)
			}
		},
		Consume: func(resp *send.Unread) error {
			if err := o.check(resp, span, len(block)); err != nil {
				return err
			}
			_, err := io.ReadFull(resp.Body, block)
			if err == io.EOF {
				return io.ErrUnexpectedEOF
			}
			return err
		},
	})
	if failure, ok := errors.AsType[*runtime.Error](err); ok && failure.Kind == runtime.KindAPI && failure.Status < http.StatusBadRequest {
		// A 304, or a redirect that leads nowhere, is neither a range nor a refusal.
		failure = fault.Because(failure, errNoRange)
		failure.Kind, failure.Advice = runtime.KindProtocol, ""
		return failure
	}
	if err == nil {
		o.session.Transferred(int64(len(block)))
	}
	return err
}

// check says why a reply is not the range that was asked for.
func (o *object) check(resp *send.Unread, span string, length int) error {
	header := func(name string) string { return strings.Join(resp.Header.Values(name), ",") }
	contentRange := fmt.Sprintf("bytes %s/%d", span, o.size)
	switch encoding, tag := header("Content-Encoding"), header("Etag"); {
	case resp.StatusCode != http.StatusPartialContent:
		return errNoRange
	case resp.Uncompressed || encoding != "" && !strings.EqualFold(encoding, "identity"):
		return errors.New("the range came with a Content-Encoding")
	case !strings.EqualFold(header("Content-Range"), contentRange):
		return fmt.Errorf("the reply's Content-Range is not %q", contentRange)
	case resp.ContentLength != int64(length):
		return fmt.Errorf("the reply's Content-Length is not %d", length)
	case !isStrong(tag):
		return errors.New("the range came without a strong ETag")
	case tag != o.expectedTag(originOf(resp.URL, resp.Foreign), tag):
		return errors.New("the range came under another ETag: the object has changed, or the binding's etag is wrong")
	}
	return nil
}

// expectedTag returns an origin's tag. If it has none yet, seen becomes its tag.
func (o *object) expectedTag(origin, seen string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.tags[origin] == "" {
		o.tags[origin] = seen
	}
	return o.tags[origin]
}

func originOf(target *url.URL, foreign bool) string {
	if !foreign {
		return home
	}
	return target.Scheme + "://" + strings.ToLower(target.Host)
}
