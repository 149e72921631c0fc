package operations

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// bodyParts reads the Encoding Objects of a form or multipart body whose schema is w.
func (d *Decider) bodyParts(c Content, w *schemas.Written) (parts []descriptor.BodyPart) {
	if c.as == descriptor.AsJSON {
		return nil
	}
	version := d.doc.API.OpenAPI
	for _, name := range ordered.Keys(c.Encoding) {
		encoding := c.Encoding[name]
		if encoding == nil {
			continue
		}
		part := descriptor.BodyPart{Name: name, ContentType: encoding.ContentType}
		object, array := d.shapeOf(d.schemas.Resolved(w).Merged.Props[name])
		flags := styleFlags(encoding.Style, encoding.Explode, encoding.AllowReserved, true)
		// The default is JSON for an object, so there "form" says something.
		if flags[0] == "" && (encoding.Style != "" || encoding.Explode != nil) && (c.as == descriptor.AsMultipart || object && len(flags) == 1) {
			flags[0] = "form"
		}
		part.Style = strings.Join(flags, ",")
		part.ByType = c.as == descriptor.AsMultipart && part.Style != "" && part.ContentType != "" && strings.HasPrefix(version, "3.0")
		part.ByItem = array && part.ContentType != "" && version >= "3.2"
		writable := func(media string) bool {
			return IsJSONMedia(media) || BaseMedia(media) == "text/plain" || strings.Contains(media, "*")
		}
		if object && part.ContentType != "" && (part.Style == "" || part.ByType) && !slices.ContainsFunc(strings.Split(part.ContentType, ","), writable) {
			d.doc.Warn(jsonptr.Below(strings.TrimSuffix(c.Pointer, "/schema"), "encoding", name), "part encoding",
				"%s cannot be written as %s, and is sent as JSON; to send bytes of your own, give it format binary with an overlay", name, part.ContentType)
		}
		if part.ContentType != "" || part.Style != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// shapeOf reports whether a member, or each of its items, is an object, and whether it has items.
func (d *Decider) shapeOf(member *schemas.Written) (object, array bool) {
	if member == nil {
		return false, false
	}
	s := d.schemas.Resolved(member).Merged
	if array = s.Types == schemas.TypeArray; array && s.Items != nil {
		s = d.schemas.Resolved(s.Items).Merged
	}
	return s.Types == schemas.TypeObject, array
}
