package uploads

import (
	"context"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// holding is what the server has of an upload.
type holding struct {
	partSize  int64
	published bool
	// parts has the digest of each stored part, or nil where the server gives none.
	parts map[int64]*transfer.Digest
}

func (p inParts) askStatus(ctx context.Context, j *job) (held holding, err error) {
	status := &p.Status
	if status.Operation == nil {
		return held, transfer.Invalidf("the API's x-tenaz-upload has no status, so an upload cannot be resumed")
	}
	answer, err := j.session.Run(ctx, p.step(j, status.Step, verdict.RepeatAlways))
	if err != nil {
		return held, err
	}
	state, ok := answer.Lookup(status.PublishedAt)
	if held.published = ok && state == status.PublishedAs; ok && !held.published {
		j.unseen = false
	}
	if held.parts, err = storedParts(status, &answer, p.Part.FirstIndex); err != nil {
		return held, err
	}
	if status.PartSHA256 == "" && p.SHA256.At.In == 0 {
		// Neither side could tell a wrong part from a right one, so all go again.
		clear(held.parts)
	}
	if held.published && p.namesOtherContent(&answer, j.source) {
		return held, errOtherContent()
	}
	if held.published && len(held.parts) == 0 {
		// A server may forget how it divided what it has published.
		held.partSize = max(j.source.size, 1)
		return held, nil
	}
	held.partSize, err = p.partSizeIn(&answer, status.PartSize)
	return held, err
}

// namesOtherContent looks for the size and digest of the whole where the body of
// the opening request had them.
func (p inParts) namesOtherContent(answer *response.Response, source *source) bool {
	if text, _ := answer.Lookup(p.Size.At); text != "" && p.Size.At.In == descriptor.InBody {
		if size, ok := transfer.Whole(text); ok && size != source.size {
			return true
		}
	}
	text, _ := answer.Lookup(p.SHA256.At)
	digest, _ := transfer.ParseDigest(text)
	return text != "" && p.SHA256.At.In == descriptor.InBody && digest != source.digest
}

func errOtherContent() *runtime.Error {
	return transfer.Errorf(runtime.KindIntegrity, "the server has published other content than the source")
}

func storedParts(s *descriptor.Status, answer *response.Response, firstIndex int64) (map[int64]*transfer.Digest, error) {
	var items []runtime.RawJSON
	// Servers leave out an empty list.
	if list := answer.JSON(s.Parts.Name); list != nil && codec.Unmarshal(list, &items) != nil {
		return nil, transfer.Unusable(answer, s.Parts, "list of parts")
	}
	parts := make(map[int64]*transfer.Digest, len(items))
	for _, item := range items {
		text, _ := wire.Text(wire.Find(item, s.PartIndex))
		index, ok := transfer.Whole(text)
		if !ok || index < firstIndex {
			return nil, transfer.Unusable(answer, s.Parts, "usable index for a part")
		}
		parts[index-firstIndex] = nil
		if s.PartSHA256 == "" {
			continue
		}
		text, _ = wire.Text(wire.Find(item, s.PartSHA256))
		digest, ok := transfer.ParseDigest(text)
		if !ok {
			return nil, transfer.Unusable(answer, s.Parts, "SHA-256 for a part")
		}
		parts[index-firstIndex] = &digest
	}
	return parts, nil
}

// compare fails unless every stored part is a part of the job's source.
func (h holding) compare(ctx context.Context, j *job, parts division) error {
	if len(h.parts) == 0 {
		return nil
	}
	for n := range h.parts {
		if n >= parts.count() {
			return transfer.Errorf(runtime.KindIntegrity, "the server holds more parts than the source has")
		}
	}
	if h.published && int64(len(h.parts)) < parts.count() {
		return transfer.Errorf(runtime.KindIntegrity, "the server has published fewer parts than the source has")
	}
	return j.forEach(ctx, parts.count(), func(ctx context.Context, n int64) error {
		stored := h.parts[n]
		if stored == nil {
			return nil
		}
		offset, end := parts.bounds(n)
		digest, err := j.source.digestOf(ctx, offset, end)
		if err == nil && digest != *stored {
			return transfer.Errorf(runtime.KindIntegrity, "the stored part at byte %d differs from the source", offset)
		}
		return err
	})
}
