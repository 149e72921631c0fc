package downloads

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

var (
	errNoJoin = errors.New("nothing shows that the rest would be of the same object: it has changed, has no strong validator, or is not served in ranges")
	// errNoMore is errNoJoin from a server without ranges, whose object is unchanged and not known to be longer.
	errNoMore    = fmt.Errorf("%w", errNoJoin)
	errStandIn   = errors.New("the response is a blank page, and not the object")
	errNotWhole  = errors.New("a response of this status is not the object")
	errTooLong   = transfer.Errorf(runtime.KindIntegrity, "the object is longer than expected")
	errTooShort  = transfer.Errorf(runtime.KindIntegrity, "the object is shorter than expected")
	errOtherSize = transfer.Errorf(runtime.KindIntegrity, "the object's size is not the expected one")
)

// feed gives the bytes of one version of an object: from the response to a plain
// GET and, after each break, from a range that is shown to continue it (D8).
type feed struct {
	*Resumable
	session  *send.Session
	asked    string // the digest of the address
	expected claims // by Expect, or empty

	state    state
	size     int64 // as announced or expected, or -1
	inRanges bool  // the server says that it serves them

	offset  int64
	breaks  int       // since the last byte
	content io.Reader // the body, decompressed
	// mayBeCut says that the end of content is no proof of the object's end.
	mayBeCut bool

	mu       sync.Mutex
	claims   claims     // as announced, by ranges too
	body     *send.Body // or nil
	released bool
}

func (d *Resumable) newFeed(session *send.Session) (*feed, error) {
	f := &feed{Resumable: d, session: session, expected: claims{}, size: -1}
	if expect := session.Transfer().Expect; expect != nil {
		digest, err := expectedDigest(expect)
		if err != nil {
			return nil, err
		}
		f.expected["sha256"], f.size = digest.String(), expect.Size
	}
	req, failure := session.Prepare(&send.Step{URL: d.link}, session.Config.Key)
	if failure != nil {
		return nil, failure
	}
	defer req.Close()
	address, failure := req.URL()
	if failure != nil {
		return nil, failure
	}
	// Header parameters choose among the forms of one address.
	f.asked = addressDigest(&address, fmt.Sprint(req.Header), string(req.Body))
	return f, nil
}

// start gets the first response. It continues the stored object at from if it can,
// and else starts over at offset 0.
func (f *feed) start(ctx context.Context, stored state, from int64) error {
	if from > 0 && stored.Version == 2 && stored.Validator != "" && stored.Asked == f.asked && (stored.Size < 0 || from < stored.Size) {
		f.state, f.claims, f.offset = stored, parseClaims(stored.Claims), from
		err := f.get(ctx, fmt.Sprint(from, "-"), func(resp *send.Unread) error {
			// Some servers honour a range and still say 200.
			resized := stored.Size >= 0 && resp.ContentLength != stored.Size && f.isUnchanged(resp)
			if !isPart(resp) && !resized {
				return f.takeWhole(resp)
			}
			return f.takeRest(resp, from)
		})
		if !errors.Is(err, errNoJoin) {
			return err
		}
	}
	return f.get(ctx, "", f.takeWhole)
}

// get asks for a span of the object, or for the whole.
func (f *feed) get(ctx context.Context, span string, consume func(*send.Unread) error) error {
	validator, consumed := f.state.Validator, false
	_, err := f.session.Run(ctx, send.Step{
		URL: f.link, Repeat: verdict.RepeatPart, Declared: true,
		Consume: func(resp *send.Unread) error {
			err := consume(resp)
			consumed = err == nil
			return err
		},
		Adjust: func(header http.Header, target *url.URL, _ bool) {
			header.Set("Accept-Encoding", "identity")
			header.Del("Range")
			if header.Del("If-Range"); span != "" {
				header.Set("Range", "bytes="+span)
				header.Set("If-Range", validator)
			}
			// S3 gives checksums only on request, and refuses the request unless the link's signature covers it.
			if strings.Contains(target.Query().Get("X-Amz-SignedHeaders"), "x-amz-checksum-mode") {
				header.Set("X-Amz-Checksum-Mode", "ENABLED")
			}
		},
	})
	if err == nil && !consumed {
		return fault.New(runtime.KindSchema, runtime.Unknown, errStandIn)
	}
	if failure, ok := errors.AsType[*runtime.Error](err); ok && span != "" &&
		(failure.Status == http.StatusRequestedRangeNotSatisfiable || failure.Status == http.StatusPreconditionFailed) {
		failure = fault.Because(failure, errNoJoin)
		failure.Kind = runtime.KindProtocol
		return failure
	}
	return unlessElsewhere(err)
}

// takeWhole learns the object from a response that has all of it.
func (f *feed) takeWhole(resp *send.Unread) error {
	switch status := resp.StatusCode; {
	case status/100 != 2, status == http.StatusAccepted, isPart(resp):
		return errNotWhole
	case (status == http.StatusNoContent || status == http.StatusResetContent) && f.size != 0:
		return errNotWhole // it may mean "not yet", and must not empty a file
	}
	f.offset, f.claims = 0, announced(resp, f.digestHeader)
	f.state = state{Version: 2, Size: resp.ContentLength, Validator: ValidatorOf(resp.Header), Asked: f.asked, Answered: addressDigest(resp.URL)}
	f.inRanges = strings.Contains(strings.ToLower(resp.Header.Get("Accept-Ranges")), "bytes")
	content := io.Reader(resp.Stream)
	// Expect may speak of a file that is stored compressed, and labelled so.
	if coding := codingOf(resp); resp.Uncompressed || coding != "" && (f.size < 0 || f.size != resp.ContentLength) {
		// The headers describe other bytes than those that the plain operation gives.
		f.state.Size, f.state.Validator, f.claims = -1, "", claims{}
		if !resp.Uncompressed && !strings.HasSuffix(coding, "gzip") {
			return fmt.Errorf("the response is compressed with %s, and only gzip can be read", coding)
		} else if !resp.Uncompressed {
			var err error
			if content, err = gzip.NewReader(content); err != nil {
				return err
			}
		}
	}
	f.state.Claims = f.claims.String()
	return f.take(resp, content, f.state.Size)
}

// isPart reports whether a response says that it has less than the whole, by its status or not.
func isPart(resp *send.Unread) bool {
	first, last, size, ok := parseContentRange(resp.Header)
	whole := ok && first == 0 && last == size-1
	return resp.StatusCode == http.StatusPartialContent || resp.ContentLength != 0 && resp.Header.Get("Content-Range") != "" && !whole
}

// codingOf returns the compression of a response, or "". Stores also put a charset and the like there.
func codingOf(resp *send.Unread) string {
	coding := strings.ToLower(strings.TrimSpace(resp.Header.Get("Content-Encoding")))
	if slices.Contains([]string{"gzip", "x-gzip", "br", "zstd", "deflate", "compress"}, coding) {
		return coding
	}
	return ""
}

// continues returns the object's size if a response is exactly its bytes from first
// to last, or to the end where last is negative.
func (f *feed) continues(resp *send.Unread, first, last int64) (size int64, err error) {
	from, to, size, ok := parseContentRange(resp.Header)
	if last < 0 {
		last = size - 1
	}
	exact := ok && resp.StatusCode == http.StatusPartialContent && from == first && to == last &&
		(resp.ContentLength < 0 || resp.ContentLength == to-from+1) && (f.state.Size < 0 || size == f.state.Size) &&
		!resp.Uncompressed && (codingOf(resp) == "" || len(f.expected) > 0 && size == f.size)
	f.mu.Lock()
	defer f.mu.Unlock()
	all := maps.Clone(f.claims)
	if !exact || !f.isUnchanged(resp) || !all.merge(announced(resp, f.digestHeader)) {
		return 0, errNoJoin
	}
	f.claims = all
	return size, nil
}

// isUnchanged goes by the response alone: some stores ignore If-Range, and a tag is unique only at one address.
func (f *feed) isUnchanged(resp *send.Unread) bool {
	return shows(resp.Header, f.state.Validator) && addressDigest(resp.URL) == f.state.Answered
}

// announcedSHA256 returns the one claim that can still be checked when it first comes with a range.
func (f *feed) announcedSHA256() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.claims["sha256"]
}

// takeRest goes on with a range that starts at from, which is at most the offset.
func (f *feed) takeRest(resp *send.Unread, from int64) error {
	if resp.StatusCode == http.StatusOK && f.isUnchanged(resp) && (resp.ContentLength < 0 || resp.ContentLength == f.offset) {
		return errNoMore
	}
	size, err := f.continues(resp, from, -1)
	if err == nil {
		err = readBlock(resp.Body, make([]byte, f.offset-from))
	}
	if err != nil {
		return err
	}
	f.state.Size, f.inRanges = size, true
	return f.take(resp, resp.Stream, size)
}

// take makes a response the one that is read. size is the object's by its word, or -1.
func (f *feed) take(resp *send.Unread, content io.Reader, size int64) error {
	if size >= 0 && len(f.expected) > 0 && size != f.size {
		return errOtherSize
	}
	if size >= 0 {
		f.size = size
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.released {
		return transfer.Errorf(runtime.KindProtocol, "the download was left: %w", fs.ErrClosed)
	}
	resp.Stream.Detach(false)
	f.body, f.content, f.mayBeCut = resp.Stream, content, size >= 0 || send.IsUnframed(resp.Response)
	return nil
}

// release closes the response that is open, and any that would be.
func (f *feed) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.released = true; f.body != nil {
		f.body.Close()
	}
}
