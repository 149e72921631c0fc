// Package download fetches an object in ranges and proves it whole.
//
// A generated <Op>Verified method returns a [Download]. It learns the object's
// size and SHA-256, asks for one range after another, repeats a range that
// breaks, and holds the last one back until the digest of everything matches.
// So a stream that reaches [io.EOF] had the right bytes, and one that ends in
// an error must be thrown away or resumed, however many bytes it gave.
//
// Every failure is a [*runtime.Error].
package download

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// Request is a further operation that a download calls. For generated code.
type Request transfer.Request

// Binding is an operation's x-tenaz-download. For generated code.
type Binding struct {
	// Describe gives the object's Size and SHA256. Without an Operation in it,
	// the caller must.
	Describe     Request
	Size, SHA256 runtime.Place
	// ETag is the object's tag, in which {sha256} stands for the digest in hex
	// and {value} for what Describe gives at ETagValue. Where Describe is not
	// asked for that value, the first strong tag seen is the object's.
	ETag      string
	ETagValue runtime.Place
	// Never is true where the document forbids repeating the operation.
	Never bool
}

// Download is an object to fetch. It holds no state: each method is one call
// with its own retry budget, and they may run concurrently.
//
// The methods take [runtime.Expect], [runtime.WithProgress], [runtime.Parallel]
// and [runtime.BlockSize] beside the usual call options.
type Download struct {
	call    runtime.Call
	binding *Binding
}

// New binds a call. For generated code.
func New(call runtime.Call, binding *Binding) *Download {
	return &Download{call.ForTransfer(), binding}
}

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
	ctx, session, err := runtime.Begin(ctx, d.call, opts)
	if err != nil {
		return nil, err
	}
	object, err := d.describe(ctx, session)
	if err != nil {
		return nil, session.End(err)
	}
	blocks, err := object.blocksAfter(ctx, prefix)
	if err != nil {
		return nil, session.End(err)
	}
	return newReader(blocks), nil
}

// describe finds out what the download must amount to.
func (d *Download) describe(ctx context.Context, session *runtime.Session) (*object, error) {
	binding := d.binding
	if expect := session.Transfer().Expect; expect != nil {
		digest, ok := transfer.ParseDigest(expect.SHA256)
		if !ok || expect.Size < 0 {
			return nil, transfer.Invalidf("Expect needs a size that is not negative and a SHA-256 in hex or base64")
		}
		return newObject(session, binding, expect.Size, digest, binding.etag(digest, "")), nil
	}
	if binding.Describe.Operation == nil {
		return nil, transfer.Invalidf("the API does not describe this object; give its size and SHA-256 with Expect")
	}

	step := transfer.Step(session, transfer.Request(binding.Describe), runtime.RepeatAlways)
	if binding.Size.In == runtime.InHeader || binding.ETagValue.In == runtime.InHeader {
		// A proxy that compresses would change the length and the tag.
		step.Values = append(step.Values, runtime.Value{At: transfer.Header("Accept-Encoding"), Value: "identity"})
	}
	answer, err := session.Run(ctx, step)
	if err != nil {
		return nil, err
	}
	if answer.Status == http.StatusAccepted || answer.Status >= http.StatusMultipleChoices {
		// Its length and digest would be those of its own, often empty, body.
		failure := transfer.Errorf(runtime.KindProtocol, "a response of this status does not describe the object")
		failure.Status, failure.Attempts = answer.Status, answer.Attempts
		return nil, failure
	}
	keepFromRedirects(&answer, binding.Size, binding.SHA256, binding.ETagValue)
	size, err := transfer.Count(&answer, binding.Size, 0, "size")
	if err != nil {
		return nil, err
	}
	digest, err := transfer.DigestAt(&answer, binding.SHA256)
	if err != nil {
		return nil, err
	}
	value, _ := answer.Lookup(binding.ETagValue)
	etag := binding.etag(digest, value)
	if !isStrong(etag) && size > 0 {
		return nil, transfer.Unusable(&answer, binding.ETagValue, "strong ETag")
	}
	return newObject(session, binding, size, digest, etag), nil
}

// ofOwnBody are the headers in which a redirect describes itself, not its target.
var ofOwnBody = []string{"Content-Length", "Content-Range", "Content-Digest", "Content-Md5", "Repr-Digest", "Digest", "Etag", "Last-Modified"}

// keepFromRedirects gives an answer the headers that the API sent with a
// redirect. The earliest counts, as the API knows the object and a CDN may not.
func keepFromRedirects(answer *runtime.Answer, places ...runtime.Place) {
	for _, at := range places {
		name := http.CanonicalHeaderKey(at.Name)
		if at.In != runtime.InHeader || slices.Contains(ofOwnBody, name) {
			continue
		}
		if i := slices.IndexFunc(answer.Redirects, func(h http.Header) bool { return h.Get(name) != "" }); i >= 0 {
			answer.Header[name] = answer.Redirects[i][name]
		}
	}
}

// etag returns the tag to expect, or "" where that needs a value that is missing.
func (b *Binding) etag(digest transfer.Digest, value string) string {
	if b.ETagValue.In != 0 && value == "" {
		return ""
	}
	tag := strings.NewReplacer("{sha256}", digest.String(), "{value}", value).Replace(b.ETag)
	if !strings.Contains(tag, `"`) {
		// In a JSON body a tag often comes without its quotes.
		return `"` + tag + `"`
	}
	return tag
}

func isStrong(etag string) bool {
	return len(etag) >= 2 && etag[0] == '"' && strings.IndexByte(etag[1:], '"') == len(etag)-2 &&
		!strings.ContainsFunc(etag, func(r rune) bool { return r < ' ' || r == 0x7f })
}
