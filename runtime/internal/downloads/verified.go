package downloads

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// Verified is an object that a binding describes. Its methods are those of download.Download, which
// explains them.
type Verified struct {
	call    send.Call
	binding *descriptor.Download
}

// NewVerified binds a call.
func NewVerified(call send.Call, binding *descriptor.Download) *Verified {
	return &Verified{call.ForTransfer(), binding}
}

// Resume returns the rest of the object after prefix, which may be nil.
func (d *Verified) Resume(ctx context.Context, prefix *io.SectionReader, opts []runtime.CallOption) (io.ReadCloser, error) {
	ctx, session, err := send.Begin(ctx, d.call, opts)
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
func (d *Verified) describe(ctx context.Context, session *send.Session) (*object, error) {
	binding := d.binding
	if expect := session.Transfer().Expect; expect != nil {
		digest, err := expectedDigest(expect)
		if err != nil {
			return nil, err
		}
		return describedObject(session, binding, expect.Size, digest, expectedETag(binding, digest, "")), nil
	}
	if binding.Describe.Operation == nil {
		return nil, fault.Invalid("the API does not describe this object; give its size and SHA-256 with Expect")
	}

	step := transfer.Step(session, binding.Describe, verdict.RepeatAlways)
	if binding.Size.In == descriptor.InHeader || binding.ETagValue.In == descriptor.InHeader {
		// A proxy that compresses would change the length and the tag.
		step.Values = append(step.Values, request.Value{At: transfer.Header("Accept-Encoding"), Value: "identity"})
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
	etag := expectedETag(binding, digest, value)
	if !isStrong(etag) && size > 0 {
		return nil, transfer.Unusable(&answer, binding.ETagValue, "strong ETag")
	}
	return describedObject(session, binding, size, digest, etag), nil
}

// ofOwnBody are the headers in which a redirect describes itself, not its target.
var ofOwnBody = []string{"Content-Length", "Content-Range", "Content-Digest", "Content-Md5", "Repr-Digest", "Digest", "Etag", "Last-Modified"}

// keepFromRedirects gives an answer the headers that the API sent with a
// redirect. The earliest counts, as the API knows the object and a CDN may not.
func keepFromRedirects(answer *response.Response, places ...descriptor.Place) {
	for _, at := range places {
		name := http.CanonicalHeaderKey(at.Name)
		if at.In != descriptor.InHeader || slices.Contains(ofOwnBody, name) {
			continue
		}
		if i := slices.IndexFunc(answer.Redirects, func(h http.Header) bool { return h.Get(name) != "" }); i >= 0 {
			answer.Header[name] = answer.Redirects[i][name]
		}
	}
}

// expectedETag returns the tag to expect, or "" where that needs a value that is missing.
func expectedETag(b *descriptor.Download, digest transfer.Digest, value string) string {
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

func expectedDigest(expect *settings.Expectation) (transfer.Digest, error) {
	digest, ok := transfer.ParseDigest(expect.SHA256)
	if !ok || expect.Size < 0 {
		return digest, fault.Invalid("Expect needs a size that is not negative and a SHA-256 in hex or base64")
	}
	return digest, nil
}
