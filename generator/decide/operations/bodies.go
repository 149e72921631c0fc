package operations

import (
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var bodyFields = map[descriptor.Encoding]string{
	descriptor.AsJSON: "Body", descriptor.AsForm: "BodyForm", descriptor.AsMultipart: "BodyMultipart",
	descriptor.AsText: "BodyRaw", descriptor.AsStream: "BodyRaw",
}

// decideBodies gives the request one field for each form that it can take.
func (d *Decider) decideBodies(op *Operation) {
	ref := op.Spec.RequestBody
	if ref == nil || ref.Value == nil {
		return
	}
	name, pointer := Home(ref.Ref, "Body", op.Label.Child("Body"), op.Pointer+"/requestBody")
	all := Contents(ref.Value.Content, pointer)
	var chosen []Content
	for _, c := range all {
		op.BodyMedia = append(op.BodyMedia, c.concrete())
		last := len(chosen) - 1
		switch {
		case last < 0 || bodyFields[chosen[last].as] != bodyFields[c.as] || c.isClaims() != chosen[last].isClaims():
			chosen = append(chosen, c)
		case c.as == descriptor.AsStream && chosen[last].as == descriptor.AsText:
			chosen[last] = c // a file can hold text, and say so
		}
	}
	for i, c := range chosen {
		body := &contract.Body{BodyForm: descriptor.BodyForm{Field: bodyFields[c.as], Media: c.concrete(), As: c.as}, Doc: ref.Value.Description}
		if c.isClaims() && i > 0 {
			body.Field = "BodyJWT"
		}
		switch {
		case c.as == descriptor.AsText && len(chosen) == 1:
			body.Type = &contract.Type{Kind: contract.String}
		case c.as >= descriptor.AsText:
			body.Type, body.As = &contract.Type{Kind: contract.File}, descriptor.AsStream
		default:
			own := name.Child("")
			if own.InForm = c.as == descriptor.AsForm && len(chosen) == 1; i > 0 {
				own.Word = strings.TrimPrefix(body.Field, "Body")
			}
			if i > 0 && sameSchema(c.Schema, chosen[0].Schema) {
				c.Schema = chosen[0].Schema
			}
			w := d.schemas.Written(c.Schema, own, c.Pointer)
			if f := d.schemas.Resolved(w); c.as == descriptor.AsForm && f.IsStruct() && len(f.Merged.Props) == 0 {
				continue // a form that can hold nothing
			}
			body.Type, body.Parts = d.models.TypeOf(w), d.bodyParts(c, w)
			op.Requests = append(op.Requests, w)
		}
		if len(chosen) == 1 {
			body.Field = "Body"
		}
		if !ref.Value.Required || len(chosen) > 1 {
			body.Type = models.Optional(body.Type)
		}
		op.Bodies = append(op.Bodies, body)
	}
	op.BodyRequired = ref.Value.Required && len(op.Bodies) > 0
}
