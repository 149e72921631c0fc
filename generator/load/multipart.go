package load

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// warnOfUnsent names the fields that describe parts in a way that no client follows.
func (b *builder) warnOfUnsent(n *tree.Node, fields ...string) {
	for _, name := range fields {
		field := n.Get(name)
		switch {
		case field.Absent() || len(field.Kids) == 0:
		case name != "headers":
			b.warn(field, "part encoding", "%s is not followed: parts go by name, and do not nest; send such a body as a file of your own making", name)
		case slices.ContainsFunc(field.Kids, func(header *tree.Node) bool {
			return !strings.EqualFold(header.Key, "Content-Type") && !strings.EqualFold(header.Key, "Content-Disposition")
		}):
			b.warn(field, "part encoding", "a part is sent with no headers but Content-Disposition and Content-Type")
		}
	}
}

// rawParts is what it takes to find the parts that OpenAPI 3.1 gives no type
// because they are raw bytes.
type rawParts struct {
	bodies []*openapi3.MediaType // the multipart ones
	json   openapi3.SchemaRefs   // of the bodies that are JSON
}

// markRawParts makes a file of each part with an empty schema, unless it is
// encoded as JSON or text. A schema that also travels as JSON keeps its meaning there.
func (b *builder) markRawParts() {
	if len(b.rawParts.bodies) == 0 {
		return
	}
	done := reachable(b.rawParts.json)
	for _, media := range b.rawParts.bodies {
		for pending := (openapi3.SchemaRefs{media.Schema}); len(pending) > 0; pending = pending[1:] {
			body := pending[0].Value
			if body == nil || done[body] {
				continue
			}
			done[body] = true
			pending = append(pending, slices.Concat(body.AllOf, body.OneOf, body.AnyOf)...)
			for name, member := range body.Properties {
				if b.holdsBytes(media.Encoding[name]) {
					body.Properties[name] = b.asFiles(member)
				}
			}
		}
	}
}

// holdsBytes reports whether a part that has no type is raw bytes under an encoding, which may be nil.
func (b *builder) holdsBytes(encoding *openapi3.Encoding) bool {
	switch {
	case encoding != nil && (encoding.Style != "" || encoding.Explode != nil):
		return false
	case encoding == nil || encoding.ContentType == "":
		return !strings.HasPrefix(b.version, "3.0")
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(encoding.ContentType), ","), func(media string) bool {
		return !isJSON(media) && !strings.HasPrefix(strings.TrimSpace(media), "text/")
	})
}

// asFiles returns an empty schema as a file and an array of such as files. It
// makes copies, as a schema may be a component with other uses.
func (b *builder) asFiles(member *openapi3.SchemaRef) *openapi3.SchemaRef {
	asFile := func(s openapi3.Schema, at *tree.Node) *openapi3.SchemaRef {
		s.Type, s.Format = &openapi3.Types{openapi3.TypeString}, "binary"
		return &openapi3.SchemaRef{Value: located(b.reader, &s, at)}
	}
	switch s := member.Value; {
	case isEmpty(s):
		return asFile(*s, b.origins[s])
	// Items that the loader made up stand where their array does.
	case s != nil && s.Type.Is(openapi3.TypeArray) && s.Items != nil && isEmpty(s.Items.Value) && b.origins[s.Items.Value] != b.origins[s]:
		list := *s
		list.Items = asFile(*s.Items.Value, b.origins[s.Items.Value])
		return &openapi3.SchemaRef{Value: located(b.reader, &list, b.origins[s])}
	}
	return member
}

func isEmpty(s *openapi3.Schema) bool {
	return s != nil && s.Type == nil && s.Format == "" && s.ContentEncoding == "" && s.Const == nil && s.Default == nil &&
		len(s.Enum)+len(inner(s)) == 0 && s.AdditionalProperties.Has == nil && s.Extensions["x-go-type"] == nil
}

func inner(s *openapi3.Schema) openapi3.SchemaRefs {
	refs := slices.Concat(s.AllOf, s.OneOf, s.AnyOf, openapi3.SchemaRefs{s.Items, s.AdditionalProperties.Schema, s.UnevaluatedProperties.Schema, s.Then, s.Else})
	for _, property := range s.Properties {
		refs = append(refs, property)
	}
	return slices.DeleteFunc(refs, func(ref *openapi3.SchemaRef) bool { return ref == nil })
}

func reachable(roots openapi3.SchemaRefs) map[*openapi3.Schema]bool {
	seen := map[*openapi3.Schema]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if s := pending[0].Value; s != nil && !seen[s] {
			seen[s] = true
			pending = append(pending, inner(s)...)
		}
	}
	return seen
}
