package operations

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Content is one media type of a body or response.
type Content struct {
	*openapi3.MediaType
	Media   string
	as      descriptor.Encoding
	Pointer string // of its schema
}

func BaseMedia(media string) string {
	base, _, _ := strings.Cut(media, ";")
	return strings.ToLower(strings.TrimSpace(base))
}

// IsJSONMedia reports whether a media type is JSON, or is built on it.
func IsJSONMedia(media string) bool {
	base := BaseMedia(media)
	return base == "application/json" || base == "text/json" || strings.HasSuffix(base, "+json")
}

// IsJSON reports whether c travels as plain JSON.
func (c Content) IsJSON() bool { return c.as == descriptor.AsJSON && !c.isClaims() }

// IsForm reports whether c travels as a URL-encoded form.
func (c Content) IsForm() bool { return c.as == descriptor.AsForm }

// isClaims reports whether c is JSON that travels as a JWT.
func (c Content) isClaims() bool { return c.as == descriptor.AsJSON && BaseMedia(c.Media) == jwtMedia }

const jwtMedia = "application/jwt"

// describesObject reports whether a schema is that of an object, or of a choice of objects.
func describesObject(ref *openapi3.SchemaRef, seen map[*openapi3.Schema]bool) bool {
	if ref == nil || ref.Value == nil {
		return false
	}
	s := ref.Value
	if object, known := seen[s]; known {
		return object
	}
	seen[s] = false // until it is known, for schemas that refer to each other
	isObject := func(part *openapi3.SchemaRef) bool { return describesObject(part, seen) }
	if s.Type != nil && len(*s.Type) > 0 {
		seen[s] = s.Type.Is("object")
	} else {
		variants := slices.Concat(s.OneOf, s.AnyOf)
		seen[s] = len(s.Properties) > 0 || slices.ContainsFunc(s.AllOf, isObject) ||
			len(variants) > 0 && !slices.ContainsFunc(variants, func(v *openapi3.SchemaRef) bool { return !isObject(v) })
	}
	return seen[s]
}

// Contents lists the media types of a body or response, the one to prefer first.
func Contents(declared openapi3.Content, pointer string) (list []Content) {
	for media, value := range declared {
		value = cmp.Or(value, &openapi3.MediaType{})
		list = append(list, Content{value, media, encodingOf(media, value.Schema), jsonptr.Below(pointer, "content", media, "schema")})
	}
	oddness := func(c Content) int {
		switch base := BaseMedia(c.Media); {
		case base == "application/json", base == "text/plain":
			return 0
		case c.isClaims():
			return 4
		case strings.Contains(base, "*"):
			return 3
		case base == "text/json":
			return 2
		}
		return 1
	}
	slices.SortFunc(list, func(x, y Content) int {
		return cmp.Or(cmp.Compare(x.as, y.as), cmp.Compare(oddness(x), oddness(y)), cmp.Compare(x.Media, y.Media))
	})
	return list
}

func encodingOf(media string, ref *openapi3.SchemaRef) descriptor.Encoding {
	schema := &openapi3.Schema{}
	if ref != nil && ref.Value != nil {
		schema = ref.Value
	}
	text := schema.Type.Is("string")
	typed := schema.Type != nil || len(schema.Properties)+len(schema.AllOf)+len(schema.OneOf)+len(schema.AnyOf) > 0
	switch base := BaseMedia(media); {
	case schema.Format == "binary":
	case IsJSONMedia(media), (base == "*/*" || base == "application/*") && typed && !text:
		return descriptor.AsJSON
	case base == jwtMedia && describesObject(ref, map[*openapi3.Schema]bool{}):
		return descriptor.AsJSON
	case base == "application/x-www-form-urlencoded" && !text:
		return descriptor.AsForm
	case base == "multipart/form-data" && typed && !text:
		return descriptor.AsMultipart
	case base == "text/event-stream":
	case base == "text/plain", text && (strings.HasPrefix(base, "text/") || base == "*/*" || base == "application/x-www-form-urlencoded"):
		return descriptor.AsText
	}
	return descriptor.AsStream
}

// concrete returns the media type to send where the document may give a range.
func (c Content) concrete() string {
	switch {
	case !strings.Contains(c.Media, "*"):
	case c.as == descriptor.AsJSON:
		return "application/json"
	case c.as == descriptor.AsText:
		return "text/plain"
	}
	return c.Media
}

// SameRequest reports whether two operations have parameters and bodies that are written alike.
func SameRequest(x, y *openapi3.Operation) bool {
	content := func(op *openapi3.Operation) openapi3.Content {
		if op.RequestBody == nil || op.RequestBody.Value == nil {
			return nil
		}
		return op.RequestBody.Value.Content
	}
	return maps.EqualFunc(content(x), content(y), func(a, b *openapi3.MediaType) bool { return sameSchema(a.Schema, b.Schema) }) &&
		slices.EqualFunc(x.Parameters, y.Parameters, func(a, b *openapi3.ParameterRef) bool {
			return a.Value.Name == b.Value.Name && a.Value.In == b.Value.In && sameSchema(a.Value.Schema, b.Value.Schema)
		})
}

// sameSchema reports whether two schemas are one, or are written alike.
func sameSchema(x, y *openapi3.SchemaRef) bool {
	if x == nil || y == nil {
		return x == y
	}
	if x.Ref != "" || y.Ref != "" {
		return x.Ref == y.Ref
	}
	a, b := x.Value, y.Value
	if a == b || a == nil || b == nil {
		return a == b
	}
	return reflect.DeepEqual(ownKeywords(*a), ownKeywords(*b)) &&
		maps.EqualFunc(a.Properties, b.Properties, sameSchema) && slices.EqualFunc(a.AllOf, b.AllOf, sameSchema) &&
		slices.EqualFunc(a.OneOf, b.OneOf, sameSchema) && slices.EqualFunc(a.AnyOf, b.AnyOf, sameSchema) &&
		sameSchema(a.Items, b.Items) && sameSchema(a.AdditionalProperties.Schema, b.AdditionalProperties.Schema)
}

// ownKeywords returns s without its subschemas, and with the lists whose order
// means nothing sorted.
func ownKeywords(s openapi3.Schema) openapi3.Schema {
	s.Properties, s.AllOf, s.OneOf, s.AnyOf, s.Items, s.AdditionalProperties.Schema = nil, nil, nil, nil, nil, nil
	s.Required = slices.Sorted(slices.Values(s.Required))
	s.Enum = slices.SortedFunc(slices.Values(s.Enum), func(x, y any) int {
		return strings.Compare(fmt.Sprintf("%#v", x), fmt.Sprintf("%#v", y))
	})
	return s
}
