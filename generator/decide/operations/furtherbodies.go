package operations

import (
	"cmp"
	"maps"
	"mime"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// decideFurtherBodies adds a field for each typed form that decideBodies has passed
// over, and the one for what a merge patch removes. They come after the parameters
// and the key, so they take no name from the one and decide nothing of the other.
func (d *Decider) decideFurtherBodies(op *Operation, fields *goname.Scope) {
	ref := op.Spec.RequestBody
	if ref == nil || ref.Value == nil {
		return
	}
	name, pointer := Home(ref.Ref, "Body", op.Label.Child("Body"), op.Pointer+"/requestBody")
	all := Contents(ref.Value.Content, pointer)
	sent := map[string]bool{}
	for _, body := range op.Bodies {
		sent[mediaWords(body.Media)] = body.As < descriptor.AsText
	}
	var earlier []*openapi3.SchemaRef
	for _, c := range all {
		if i := slices.IndexFunc(earlier, func(s *openapi3.SchemaRef) bool { return sameSchema(s, c.Schema) }); i >= 0 {
			c.Schema = earlier[i]
		} else if len(earlier) < mostCompared {
			earlier = append(earlier, c.Schema)
		}
		base, word := BaseMedia(c.Media), mediaWords(c.concrete())
		if (base == "multipart/related" || base == "multipart/mixed") && describesObject(c.Schema, map[*openapi3.Schema]bool{}) {
			c.as = descriptor.AsMultipart
		} else if c.as != descriptor.AsJSON || c.isClaims() || strings.Contains(base, "*") && sent[""] {
			continue
		}
		if sent[word] {
			continue
		}
		sent[word], word = true, cmp.Or(word, "JSON")
		w := d.schemas.Written(c.Schema, name.Child(word), c.Pointer)
		form := descriptor.BodyForm{Field: fields.Take("Body" + word), Media: c.concrete(), As: c.as, Parts: d.bodyParts(c, w)}
		body := &contract.Body{BodyForm: form, Type: models.Optional(d.models.TypeOf(w))}
		d.models.Fill()
		body.Keyless = lacksKey(op.Key, body.Type)
		op.Bodies = append(op.Bodies, body)
	}
	for _, body := range op.Bodies {
		if body.As == descriptor.AsJSON && strings.HasSuffix(BaseMedia(body.Media), "merge-patch+json") {
			if op.Remove == "" {
				op.Remove = fields.Take("Remove")
			}
			body.Remove = op.Remove
		}
	}
}

// mostCompared bounds the search for a schema that is written twice.
const mostCompared = 16

// lacksKey reports whether a key goes into the body, and a body of that type does not declare it.
func lacksKey(key *contract.Key, body *contract.Type) bool {
	if key == nil || key.At.In != descriptor.InBody && key.CopyTo == "" {
		return false
	}
	return body.Plain().Kind == contract.Raw || body.At(cmp.Or(key.CopyTo, key.At.Name)) == nil
}

// mediaWords names a media type after its subtype and parameters. Plain JSON has no words.
func mediaWords(media string) string {
	_, subtype, _ := strings.Cut(BaseMedia(media), "/")
	_, parameters, _ := mime.ParseMediaType(media)
	maps.DeleteFunc(parameters, func(name, _ string) bool {
		return name == "charset" || name == "boundary" || name == "type" && subtype == "related"
	})
	if subtype == "json" && len(parameters) == 0 {
		return ""
	}
	words := strings.TrimSuffix(strings.TrimPrefix(subtype, "vnd."), "+json")
	for _, name := range ordered.Keys(parameters) {
		words += " " + name + " " + parameters[name]
	}
	return goname.Words(words)
}
