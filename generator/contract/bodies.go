package contract

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var bodyFields = map[descriptor.Encoding]string{
	descriptor.AsJSON: "Body", descriptor.AsForm: "BodyForm", descriptor.AsMultipart: "BodyMultipart",
	descriptor.AsText: "BodyRaw", descriptor.AsStream: "BodyRaw",
}

// decideBodies gives the request one field for each form that it can take.
func (b *builder) decideBodies(op *operation) {
	ref := op.spec.RequestBody
	if ref == nil || ref.Value == nil {
		return
	}
	name, pointer := home(ref.Ref, "Body", op.label.child("Body"), op.pointer+"/requestBody")
	all := contents(ref.Value.Content, pointer)
	var chosen []content
	for _, c := range all {
		last := len(chosen) - 1
		switch {
		case last < 0 || bodyFields[chosen[last].as] != bodyFields[c.as]:
			chosen = append(chosen, c)
		case c.as == descriptor.AsStream && chosen[last].as == descriptor.AsText:
			chosen[last] = c // a file can hold text, and say so
		}
	}
	for i, c := range chosen {
		body := &Body{BodyForm: descriptor.BodyForm{Field: bodyFields[c.as], Media: c.concrete(), As: c.as}, Doc: ref.Value.Description}
		switch {
		case c.as == descriptor.AsText && len(chosen) == 1:
			body.Type = &Type{Kind: String}
		case c.as >= descriptor.AsText:
			body.Type, body.As = &Type{Kind: File}, descriptor.AsStream
		default:
			own := name.child("")
			if own.inForm = c.as == descriptor.AsForm && len(chosen) == 1; i > 0 {
				own.word = strings.TrimPrefix(body.Field, "Body")
			}
			if i > 0 && sameSchema(c.Schema, chosen[0].Schema) {
				c.Schema = chosen[0].Schema
			}
			n := b.node(c.Schema, own, c.pointer)
			if f := b.form(n); c.as == descriptor.AsForm && f.isStruct() && len(f.shape.props) == 0 {
				continue // a form that can hold nothing
			}
			body.Type, body.Parts = b.typeOf(n), bodyParts(c)
			op.requests = append(op.requests, n)
		}
		if len(chosen) == 1 {
			body.Field = "Body"
		}
		if !ref.Value.Required || len(chosen) > 1 {
			body.Type = optional(body.Type)
		}
		op.Bodies = append(op.Bodies, body)
	}
	op.BodyRequired = ref.Value.Required && len(op.Bodies) > 0
}

func bodyParts(c content) (parts []descriptor.BodyPart) {
	if c.as == descriptor.AsJSON {
		return nil
	}
	for _, name := range sortedKeys(c.Encoding) {
		if encoding := c.Encoding[name]; encoding != nil {
			parts = append(parts, bodyPart(name, encoding, c.as))
		}
	}
	return slices.DeleteFunc(parts, func(p descriptor.BodyPart) bool { return p.ContentType == "" && p.Style == "" })
}

func bodyPart(name string, encoding *openapi3.Encoding, as descriptor.Encoding) descriptor.BodyPart {
	part := descriptor.BodyPart{Name: name, ContentType: encoding.ContentType}
	flags := styleFlags(encoding.Style, encoding.Explode, encoding.AllowReserved, true)
	// In a multipart body the default is a JSON part, so there "form" says something.
	if as == descriptor.AsMultipart && flags[0] == "" && (encoding.Style != "" || encoding.Explode != nil) {
		flags[0] = "form"
	}
	part.Style = strings.Join(flags, ",")
	return part
}
