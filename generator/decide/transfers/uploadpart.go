package transfers

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// part binds the step that stores a part: an operation, or a PUT to a signed URL.
func (b *partsBinder) part(ext *partExtension) {
	p := &b.Places.Part
	asksForURL := strings.HasPrefix(ext.URL, "$")
	signed := ext.URLs != "" || asksForURL
	var op *operations.Operation
	switch {
	case ext.URLs == "" || asksForURL:
		op = b.operation(ext.Operation, "/part")
	case ext.Operation != "":
		b.failAt("/part", "urls stands in place of operation, unless url says where that gives a part's URL")
	case ext.UploadID != "" || ext.Carry != nil:
		b.failAt("/part", "a signed URL takes no upload-id and no carry")
	}
	b.urls(op, ext)

	// The headers of a signed part are those of its PUT.
	var filled []descriptor.Slot
	slot := func(text, field string) descriptor.Slot {
		if signed && text != "" && (strings.HasPrefix(text, "$request.header.") || !asksForURL) {
			at, ok := b.ext.Expression(text, "request", b.pointer+field)
			if ok && at.In != descriptor.InHeader {
				b.failAt(field, "a PUT to a signed URL takes values only in headers")
			}
			return descriptor.Slot{At: at}
		}
		filled = append(filled, b.slot(op, text, field))
		return filled[len(filled)-1]
	}
	p.Index, p.FirstIndex = slot(ext.Index, "/part/index"), int64(ext.FirstIndex)
	p.Offset, p.Range = slot(ext.Offset, "/part/offset"), slot(ext.Range, "/part/range")
	p.Digest = b.digest(ext.SHA256, ext.Digest, "/part/", func(text, field string) descriptor.Place { return slot(text, field).At })

	if signed && ext.Content != "" {
		b.failAt("/part/content", "a part is the whole body of the PUT to its signed URL")
	} else if p.Content = b.content(op, ext.Content); ext.Content != "" {
		filled = append(filled, descriptor.Slot{At: p.Content})
	}
	b.receipt(op, ext.Receipt, signed)
	if ext.URLs != "" && !asksForURL {
		return
	}
	wholeBody := !signed && ext.Content == ""
	b.Part, p.Step = b.uploadStep(op, stepExtension{ext.Operation, ext.UploadID, ext.Carry}, "/part", wholeBody, filled...)
	inBody := func(s descriptor.Slot) bool { return s.At.In == descriptor.InBody }
	if wholeBody && (slices.ContainsFunc(filled, inBody) || inBody(p.UploadID) || slices.ContainsFunc(p.Carry, func(c descriptor.Carry) bool { return inBody(c.To) })) {
		b.failAt("/part", "without content a part is the whole body, which then has no place for other values")
	}
}

// urls reads where the signed URLs of parts come from.
func (b *partsBinder) urls(op *operations.Operation, ext *partExtension) {
	p := &b.Places.Part
	switch {
	case strings.HasPrefix(ext.URL, "$"):
		p.URL = b.reading(op, ext.URL, "/part/url")
	case ext.URL != "" && ext.URLs == "":
		b.failAt("/part/url", "url is a place in the response of operation, or a pointer into an item of urls")
	}
	if ext.URLs == "" {
		return
	}
	var list *contract.Type
	if p.URLs, list = b.value(b.owner, ext.URLs, "/part/urls"); list == nil {
		return
	}
	item := list
	if list.ValueKind() == contract.Slice {
		item = list.Plain().Elem
	}
	b.onePart = item == list && list.ValueKind() != contract.Raw
	if p.URL.In == 0 {
		p.URLInItem = b.inItem(item, ext.URL, "/part/url", ext.URLs).Name
	}
	if kind := item.ValueKind(); p.URLInItem == "" && kind != contract.String && kind != contract.Raw {
		b.failAt("/part/urls", "%s holds no URLs; where its items are objects, url points into them", ext.URLs)
	}
}

// content reads the place of a file in a multipart body.
func (b *partsBinder) content(op *operations.Operation, text string) descriptor.Place {
	if text == "" || op == nil {
		return descriptor.Place{}
	}
	at, ok := b.ext.Expression(text, "request", b.pointer+"/part/content")
	if !ok {
		return at
	}
	if at == (descriptor.Place{In: descriptor.InBody}) {
		b.failAt("/part/content", "leave content out where a part is the whole body")
		return at
	}
	i := slices.IndexFunc(op.Bodies, func(body *contract.Body) bool { return body.As == descriptor.AsMultipart })
	if i < 0 || at.In != descriptor.InBody {
		b.failAt("/part/content", "content is a file in a multipart body, and %s has none at %s", op.ID, text)
	} else if found := op.Bodies[i].Type.At(at.Name); found == nil || found.ValueKind() != contract.File && found.ValueKind() != contract.Raw {
		b.failAt("/part/content", "the multipart body of %s has no file at %q", op.ID, at.Name)
	}
	return at
}

func (b *partsBinder) receipt(op *operations.Operation, text string, signed bool) {
	if signed {
		op = nil // no document describes the store's response
	}
	if text != "" {
		b.Places.Part.Receipt, b.receiptType = b.value(op, text, "/part/receipt")
	}
}
