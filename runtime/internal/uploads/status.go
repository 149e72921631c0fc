package uploads

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// holding is what the server has of an upload.
type holding struct {
	partSize int64
	// Status need not say either.
	open, published bool
	parts           map[int64]storedPart
}

// storedPart is an item of status.
type storedPart struct {
	digest  []byte          // or nil
	receipt runtime.RawJSON // nil where the completion wants one and status has none
}

// statusFindsParts reports whether a part that status shows need not, or may not, go again.
func (p inParts) statusFindsParts() bool {
	return p.Status.PartReceipt.In != 0 || p.Status.PartOffset.In != 0 && !p.listsParts()
}

// trustsStoredParts reports whether a wrong part would be noticed, or cannot be there.
func (u *partsUpload) trustsStoredParts() bool {
	checked := u.Status.PartDigest.At.In != 0 || u.Digest.At.In != 0 || u.Complete.Digest.At.In != 0
	// A name is of one source. A key of the caller's may have been given with another.
	own := !u.resumed || u.named != nil && u.keepsReceipts() && !u.session.Config.Key.Set
	return checked || own
}

// askStatus changes nothing, so that parts may call it at once.
func (u *partsUpload) askStatus(ctx context.Context) (held holding, err error) {
	status := &u.Status
	answer, err := u.run(ctx, status.Step, verdict.RepeatAlways)
	if err != nil {
		return held, err
	}
	state, stated := answer.Lookup(status.Published.At)
	held.published = stated && state == status.Published.Equals
	held.open = stated && !held.published
	items, err := itemsIn(answer, status.Parts)
	if err != nil {
		return held, err
	}
	if held.published && u.echoesOtherContent(answer) {
		return held, errOtherContent()
	}
	switch {
	case held.published && (len(items) == 0 || !u.trustsStoredParts()) && !u.listsParts():
		// A server may forget how it divided what it has published.
		held.partSize = max(u.source.size, 1)
		return held, nil
	case status.PartSize.In != 0:
		held.partSize, err = transfer.Count(answer, status.PartSize, 1, "part size")
	default:
		held.partSize, err = u.partSize(ctx)
	}
	if err != nil {
		return held, err
	}
	if err = u.readPages(ctx, &held, answer, items); !u.trustsStoredParts() {
		clear(held.parts) // neither side could tell a wrong part from a right one, so all go again
	}
	return held, err
}

func itemsIn(answer *response.Response, at descriptor.Place) (items []runtime.RawJSON, err error) {
	// Servers leave out an empty list.
	if list := answer.JSON(at.Name); list != nil && codec.Unmarshal(list, &items) != nil {
		return nil, transfer.Unusable(answer, at, "list of parts")
	}
	return items, nil
}

// readPages takes in the items of a page, and those of the pages after it. It stops
// at more items than the source has parts, so it ends whatever the server does.
func (u *partsUpload) readPages(ctx context.Context, held *holding, answer *response.Response, items []runtime.RawJSON) (err error) {
	held.parts = map[int64]storedPart{}
	most := division{u.source.size, held.partSize}.count()
	for pages, seen := int64(1), int64(0); len(items) > 0; pages++ {
		for _, item := range items {
			if lacking := u.readItem(held, item); lacking != "" {
				return transfer.Unusable(answer, u.Status.Parts, lacking+" for a part")
			}
		}
		seen += int64(len(items))
		next := nextPage(u.Status.Pages, answer, pages, seen)
		if next == nil || seen > most {
			break
		}
		if answer, err = u.run(ctx, u.Status.Step, verdict.RepeatAlways, next...); err != nil {
			return err
		}
		if items, err = itemsIn(answer, u.Status.Parts); err != nil {
			return err
		}
	}
	return nil
}

// nextPage returns what asks for the page after so many pages and items, or nil at the end.
func nextPage(how *descriptor.Pages, page *response.Response, pages, items int64) []request.Value {
	if how == nil {
		return nil
	}
	reached := func(at descriptor.Place, count int64) bool {
		text, _ := page.Lookup(at)
		total, ok := transfer.Whole(text)
		return ok && count >= total
	}
	into := descriptor.Slot{At: how.Into, Number: how.By != descriptor.ByCursor}
	switch more, _ := page.Lookup(how.More); {
	case more == "false", reached(how.Total, items), reached(how.TotalPages, pages):
		return nil
	case how.By == descriptor.ByOffset:
		return fill(into, decimal(how.First+items))
	case how.By == descriptor.ByPage:
		return fill(into, decimal(how.First+pages))
	}
	for _, at := range how.Next {
		if cursor, _ := page.Lookup(at); cursor != "" {
			return fill(into, cursor)
		}
	}
	return nil
}

// readItem adds a stored part, or says what its item lacks.
func (u *partsUpload) readItem(held *holding, item runtime.RawJSON) (lacking string) {
	status := &u.Status
	textAt := func(at descriptor.Place) string {
		text, _ := wire.Text(wire.Find(item, at.Name))
		return text
	}
	var n int64
	if status.PartOffset.In != 0 {
		offset, ok := transfer.Whole(textAt(status.PartOffset))
		if n = offset / held.partSize; !ok || offset < 0 || offset%held.partSize != 0 {
			return "usable offset"
		}
	} else {
		index, ok := transfer.Whole(textAt(status.PartIndex))
		if n = index - u.Part.FirstIndex; !ok || index < u.Part.FirstIndex {
			return "usable index"
		}
	}
	var stored storedPart
	if status.PartDigest.At.In != 0 {
		if stored.digest = parseDigest(status.PartDigest, textAt(status.PartDigest.At)); stored.digest == nil {
			return "digest"
		}
	}
	if !u.listsParts() {
		stored.receipt = noReceipt
	} else if receipt := unlessNull(wire.Find(item, status.PartReceipt.Name)); status.PartReceipt.In != 0 && !isBlank(receipt) {
		stored.receipt = receipt
	}
	held.parts[n] = stored
	return ""
}

// compare fails unless every stored part is a part of the job's source.
func (u *partsUpload) compare(ctx context.Context, held holding) error {
	count := u.division.count()
	switch {
	case len(held.parts) == 0:
		return nil
	case slices.Max(slices.Collect(maps.Keys(held.parts))) >= count:
		return transfer.Errorf(runtime.KindIntegrity, "the server holds more parts than the source has")
	case held.published && int64(len(held.parts)) < count:
		return transfer.Errorf(runtime.KindIntegrity, "the server has published fewer parts than the source has")
	}
	return u.forEach(ctx, count, func(ctx context.Context, n int64) error { return u.checkStored(ctx, n, held.parts[n]) })
}

func (u *partsUpload) checkStored(ctx context.Context, n int64, stored storedPart) error {
	if stored.digest == nil {
		return nil
	}
	offset, end := u.division.bounds(n)
	digest, err := u.source.digestOf(ctx, u.Status.PartDigest.Algorithm, offset, end)
	if err == nil && !bytes.Equal(digest, stored.digest) {
		return errOtherPart(offset)
	}
	return err
}

func errOtherPart(offset int64) error {
	return transfer.Errorf(runtime.KindIntegrity, "the stored part at byte %d differs from the source", offset)
}
