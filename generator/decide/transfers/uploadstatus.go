package transfers

import (
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func (b *partsBinder) describe(ext *sizeExtension) {
	op, d := b.operation(ext.Operation, "/describe"), &b.Places.Describe
	b.needs("/describe", map[string]string{"part-size": ext.PartSize})
	b.Describe, d.Step = b.uploadStep(op, stepExtension{ext.Operation, ext.UploadID, ext.Carry}, "/describe", false)
	d.PartSize = b.reading(op, ext.PartSize, "/describe/part-size")
}

func (b *partsBinder) status(ext *statusExtension) {
	op, p := b.operation(ext.Operation, "/status"), &b.Places
	b.needs("/status", map[string]string{"parts": ext.Parts})
	// Where the client keeps account of the parts, the upload's id holds their size.
	if p.PartSize.In != 0 && b.Describe == nil && p.Complete.Parts.In == 0 && p.Part.URLs.In == 0 && p.Part.URL.In == 0 {
		b.needs("/status", map[string]string{"part-size": ext.PartSize})
	}
	b.Status, p.Status.Step = b.uploadStep(op, stepExtension{ext.Operation, ext.UploadID, ext.Carry}, "/status", false)
	p.Status.PartSize = b.reading(op, ext.PartSize, "/status/part-size")
	if op == nil {
		return
	}
	if ext.Parts != "" {
		b.storedParts(op, ext)
	}
	p.Status.Published = b.state(op, ext.Published, "/status/published")
}

// storedParts checks the array of stored parts, and the pointers into its items.
func (b *partsBinder) storedParts(op *operations.Operation, ext *statusExtension) {
	s := &b.Places.Status
	var ok bool
	if s.Parts, ok = b.ext.Expression(ext.Parts, "response", b.pointer+"/status/parts"); !ok {
		return
	}
	var item *contract.Type
	if s.Parts.In == descriptor.InBody {
		item = op.ResultAt(s.Parts.Name + "/0")
	}
	if item == nil || op.ResultAt(s.Parts.Name).Plain().Kind == contract.Map {
		b.failAt("/status/parts", "the response of %s has no array at %s", op.ID, ext.Parts)
		return
	}
	if pages := op.Pages; pages != nil && pages.Items == s.Parts.Name && pages.By != descriptor.ByLink {
		s.Pages = &descriptor.Pages{
			By: pages.By, Into: pages.Into, Next: pages.Next, First: pages.First, More: pages.More, Total: pages.Total, TotalPages: pages.TotalPages,
		}
	}
	inItem := func(pointer, field string) descriptor.Place { return b.inItem(item, pointer, field, ext.Parts) }
	s.PartDigest = b.digest(ext.PartSHA256, ext.PartDigest, "/status/part-", inItem)
	s.PartIndex, s.PartOffset = inItem(ext.PartIndex, "/status/part-index"), inItem(ext.PartOffset, "/status/part-offset")
	switch {
	case ext.PartIndex != "" && ext.PartOffset != "":
		b.failAt("/status/part-offset", "part-offset stands in place of part-index")
	case ext.PartOffset != "", ext.PartIndex != "":
	case isObject(item), s.PartDigest.Algorithm != "":
		b.failAt("/status", "status needs part-index or part-offset")
	default:
		s.PartIndex = descriptor.Place{In: descriptor.InBody}
	}
	if ext.PartReceipt == nil {
		return
	}
	const field = "/status/part-receipt"
	s.PartReceipt = descriptor.Place{In: descriptor.InBody, Name: *ext.PartReceipt}
	if b.Places.Complete.Parts.In == 0 {
		b.failAt(field, "a receipt is of use only where complete has parts")
	} else if found := b.within(item, *ext.PartReceipt, field, ext.Parts); !fits(found, b.receiptType) {
		b.failAt(field, "this is another kind of value than part's receipt")
	}
}
