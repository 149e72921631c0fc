package operations

import (
	"cmp"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// decideHeaders types the headers that the results declare. Their descriptions are
// left out: large documents repeat the same few on every response.
func (d *Decider) decideHeaders(op *Operation) {
	var names goname.Scope
	byName := map[string]*contract.Param{}
	for _, r := range op.ResultResponses() {
		for _, name := range ordered.Keys(r.Headers) {
			ref, key := r.Headers[name], strings.ToLower(strings.TrimSpace(name))
			if ref == nil || ref.Value == nil || key == "content-type" || key == "" { // OpenAPI says to ignore the first
				continue
			}
			label, pointer := Home(ref.Ref, "Header", op.Label.Child("Header").Child(goname.Words(name)), jsonptr.Below(r.Pointer, "headers", name))
			schema, at, style := ref.Value.Schema, pointer+"/schema", strings.Join(styleFlags(ref.Value.Style, ref.Value.Explode, false, false), ",")
			for media, content := range ref.Value.Content {
				if schema, at = content.Schema, jsonptr.Below(pointer, "content", media, "schema"); IsJSONMedia(media) {
					style = "json"
				}
			}
			w := d.schemas.Written(schema, label, at)
			if !d.schemas.Grow(w, 1) {
				return
			}
			header := &contract.Param{At: descriptor.Place{In: descriptor.InHeader, Name: strings.TrimSpace(name)}, Style: style}
			header.Type = models.Optional(d.headerType(w, style == "json"))
			if known := byName[key]; known == nil {
				byName[key] = header
				names.Add(models.WithChosenName(models.NameClaim(&header.Name, "", name), ref.Value.Extensions))
			} else if !known.Type.Equal(header.Type) || known.Style != style {
				known.Type, known.Style = models.Optional(&contract.Type{Kind: contract.String}), ""
			}
		}
	}
	names.Settle()
	for _, key := range ordered.Keys(byName) {
		op.Headers = append(op.Headers, byName[key])
	}
}

var enumKinds = map[schemas.JSONTypes]contract.Kind{schemas.TypeInteger: contract.Int, schemas.TypeNumber: contract.Float}

// headerType declares no enum for one header, and leaves as text what the simple style cannot tell apart.
func (d *Decider) headerType(w *schemas.Written, asJSON bool) *contract.Type {
	f := d.schemas.Resolved(w)
	switch {
	case asJSON:
		return d.models.TypeOf(w)
	case f.Variants != nil, f.Unusable != "", f.Merged.Types == 0, f.Merged.External != nil, f.Merged.Format == "binary":
		return &contract.Type{Kind: contract.String}
	case f.IsEnum() && f.Written.Component == "":
		return &contract.Type{Kind: cmp.Or(enumKinds[f.Merged.Types], contract.String)}
	case f.Merged.Types == schemas.TypeArray:
		item := &contract.Type{Kind: contract.String}
		if items := f.Merged.Items; items != nil && d.schemas.Resolved(items).Merged.Types&^schemas.TypeScalar == 0 {
			item = d.headerType(items, false)
		}
		return &contract.Type{Kind: contract.Slice, Elem: item}
	}
	if t := d.models.TypeOf(w); t.Kind != contract.Raw {
		return t
	}
	return &contract.Type{Kind: contract.String}
}
