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

// ranges asks for the ranges of a described object, and judges the replies.
type ranges struct {
	session *send.Session
	repeat  verdict.Repeat
	size    int64

	mu   sync.Mutex
	tags map[string]string // the ETag to expect, by origin
}

// describedObject returns an object whose size and digest are known before it is fetched.
func describedObject(session *send.Session, binding *descriptor.Download, size int64, digest transfer.Digest, etag string) *object {
	r := &ranges{session: session, size: size, tags: map[string]string{home: etag}}
	if !binding.Never {
		r.repeat = verdict.RepeatPart
	}
	return &object{
		session: session, size: size, claims: claims{"sha256": digest.String()}, fetch: r.fetch,
		state: state{Version: 1, Size: size, SHA256: digest.String()},
	}
}

// fetch fills block with the bytes at offset, all from one reply.
func (r *ranges) fetch(ctx context.Context, block []byte, offset int64) error {
	span := spanOf(block, offset)
	_, err := r.session.Run(ctx, send.Step{
		Repeat: r.repeat,
		Adjust: func(header http.Header, target *url.URL, foreign bool) {
			header.Set("Range", "bytes="+span)
			header.Set("Accept-Encoding", "identity")
			// A CDN would answer the API's tag with the whole object.
			header.Del("If-Range")
			if tag := r.expectedTag(originOf(target, foreign), ""); tag != "" {
				header.Set("If-Range", tag)
			}
		},
		Consume: func(resp *send.Unread) error {
			if err := r.check(resp, span, len(block)); err != nil {
				return err
			}
			return readBlock(resp.Body, block)
		},
	})
	if err == nil {
		r.session.Transferred(int64(len(block)))
	}
	return unlessElsewhere(err)
}

// unlessElsewhere renames the error for a 304, or a redirect that leads nowhere,
// which is neither bytes nor a refusal.
func unlessElsewhere(err error) error {
	failure, ok := errors.AsType[*runtime.Error](err)
	if !ok || failure.Kind != runtime.KindAPI || failure.Status/100 != 3 {
		return err
	}
	failure = fault.Because(failure, errNoRange)
	failure.Kind = runtime.KindProtocol
	return failure
}

// check says why a reply is not the range that was asked for.
func (r *ranges) check(resp *send.Unread, span string, length int) error {
	header := func(name string) string { return strings.Join(resp.Header.Values(name), ",") }
	contentRange := fmt.Sprintf("bytes %s/%d", span, r.size)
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
	case tag != r.expectedTag(originOf(resp.URL, resp.Foreign), tag):
		return errors.New("the range came under another ETag: the object has changed, or the binding's etag is wrong")
	}
	return nil
}

// expectedTag returns an origin's tag. If it has none yet, seen becomes its tag.
func (r *ranges) expectedTag(origin, seen string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tags[origin] == "" {
		r.tags[origin] = seen
	}
	return r.tags[origin]
}

func originOf(target *url.URL, foreign bool) string {
	if !foreign {
		return home
	}
	return target.Scheme + "://" + strings.ToLower(target.Host)
}

func spanOf(block []byte, offset int64) string {
	return fmt.Sprintf("%d-%d", offset, offset+int64(len(block))-1)
}

func readBlock(body io.Reader, block []byte) error {
	_, err := io.ReadFull(body, block)
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}
