package transfers

import (
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/safety"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func (b *partsBinder) complete(ext *completeExtension) {
	op, c := b.operation(ext.Operation, "/complete"), &b.Places.Complete
	c.Digest = b.digest(ext.SHA256, ext.Digest, "/complete/", func(text, field string) descriptor.Place { return b.slot(op, text, field).At })
	switch hasReceipts := b.Places.Part.Receipt.In != 0; {
	case ext.Parts != "" && !hasReceipts:
		b.failAt("/complete/parts", "parts lists receipts, so part needs receipt")
	case ext.Parts == "" && (hasReceipts || ext.PartIndex != "" || ext.PartReceipt != ""):
		b.failAt("/complete", "complete needs parts, the place for the receipts")
	}
	if ext.Parts != "" && op != nil {
		b.listedParts(op, ext)
	}
	step := stepExtension{ext.Operation, ext.UploadID, ext.Carry}
	b.Complete, c.Step = b.uploadStep(op, step, "/complete", false, descriptor.Slot{At: c.Digest.At}, descriptor.Slot{At: c.Parts})

	c.Once, c.Pending = ext.Once, safety.PendingAnswers(b.doc, b.ext, ext.Pending, b.pointer+"/complete/pending")
	if op != nil && len(op.Replies) > 0 && !slices.ContainsFunc(op.Replies, func(r descriptor.Reply) bool {
		status, _ := strconv.Atoi(r.Status)
		return !slices.Contains(c.Pending, descriptor.Answer{Status: status})
	}) {
		b.failAt("/complete/pending", "every success of %s would be pending, so no upload could end", op.ID)
	}
	c.Published = b.state(op, ext.Published, "/complete/published")
	c.ResultSize = b.reading(op, ext.Result.Size, "/complete/result/size")
	c.ResultDigest = b.digest(ext.Result.SHA256, ext.Result.Digest, "/complete/result/", func(text, field string) descriptor.Place { return b.reading(op, text, field) })
}

// listedParts checks that the array of the completion can be made of receipts and numbers.
func (b *partsBinder) listedParts(op *operations.Operation, ext *completeExtension) {
	c := &b.Places.Complete
	var ok bool
	if c.Parts, ok = b.ext.Expression(ext.Parts, "request", b.pointer+"/complete/parts"); !ok {
		return
	}
	list := inRequest(op, c.Parts)
	if list == nil || list.ValueKind() != contract.Slice && list.ValueKind() != contract.Raw {
		b.failAt("/complete/parts", "the request of %s has no array at %s", op.ID, ext.Parts)
		return
	}
	item := list.At("/0")
	if item == nil {
		item = &contract.Type{}
	}
	if c.PartIndex.At = b.inItem(item, ext.PartIndex, "/complete/part-index", ext.Parts); c.PartIndex.At.In != 0 {
		c.PartIndex.Number = item.At(ext.PartIndex).ValueKind() != contract.String
	}
	if ext.PartReceipt != "" {
		c.PartReceipt = descriptor.Place{In: descriptor.InBody, Name: ext.PartReceipt}
	}
	switch place := b.within(item, ext.PartReceipt, "/complete/part-receipt", ext.Parts); {
	case ext.PartIndex != "" && (ext.PartIndex == ext.PartReceipt || ext.PartReceipt == "" && (b.receiptType == nil || !isObject(b.receiptType))):
		b.failAt("/complete", "beside part-index, complete needs part-receipt for another place in an item")
	case !fits(b.receiptType, place):
		b.failAt("/complete/parts", "an item of %s takes another kind of value than part's receipt; part-receipt gives its place in an object", ext.Parts)
	case ext.PartReceipt != "" && item.Plain().Kind == contract.Named:
		for _, field := range item.Plain().Model.Fields {
			if pointer := jsonptr.Below("", field.JSON); field.Required && !jsonptr.Holds(pointer, ext.PartIndex) && !jsonptr.Holds(pointer, ext.PartReceipt) {
				b.failAt("/complete/parts", "an item of %s requires %s, which the binding does not give", ext.Parts, pointer)
			}
		}
	}
}
