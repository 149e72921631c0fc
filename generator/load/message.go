package load

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

const jsonMedia = "application/json"

func (b *builder) requestBody(n *tree.Node) *openapi3.RequestBodyRef {
	ref := located(b.reader, &openapi3.RequestBodyRef{}, n)
	hops, err := b.chain(n)
	if err != nil {
		b.tolerate(err, "read as a body of any JSON value")
		ref.Value = located(b.reader, &openapi3.RequestBody{Content: b.jsonContent(n, b.schemas.freeForm(n))}, n)
		return ref
	}
	ref.Value = component(b.reader, &b.bodies, hops, &ref.Ref, func(n *tree.Node) *openapi3.RequestBody {
		content := b.payload(n)
		if len(content) == 0 {
			b.warn(n, "missing field", "the request body has no content; the operation sends none")
			return nil
		}
		body := &openapi3.RequestBody{Description: b.prose(n.Get("description")), Content: content, Extensions: b.extensions(n)}
		if !looksLikeSchema(n) {
			body.Required = b.flag(n.Get("required"))
		}
		return located(b.reader, body, n)
	})
	if ref.Value == nil {
		return nil
	}
	return ref
}

// payload returns the content of a request body or a response.
func (b *builder) payload(n *tree.Node) openapi3.Content {
	switch schema := n.Get("schema"); {
	case !n.Get("content").Absent():
		return b.content(n.Get("content"))
	case !schema.Absent():
		b.warn(schema, "mixed versions", "the schema stands outside content, as in Swagger 2.0; read as JSON")
		return b.jsonContent(n, b.schemas.schema(schema))
	case looksLikeSchema(n):
		b.warn(n, "wrong kind of component", "this schema is used as a whole request body or response; read as its JSON content")
		return b.jsonContent(n, b.schemas.schema(n))
	}
	return nil
}

func (b *builder) jsonContent(at *tree.Node, schema *openapi3.SchemaRef) openapi3.Content {
	return openapi3.Content{jsonMedia: located(b.reader, &openapi3.MediaType{Schema: schema}, at)}
}

func (b *builder) content(n *tree.Node) openapi3.Content {
	if _, err := b.chain(n); err != nil {
		b.tolerate(err, "read as any JSON value")
		return b.jsonContent(n, b.schemas.freeForm(n))
	}
	read := b.schemas.schema
	if referenceOf(n) != nil {
		n, read = b.inline(n), b.schemas.sharedSchema
	}
	if schema := n.Get("schema"); schema != nil && len(n.Kids) == 1 {
		b.warn(schema, "missing field", "the content names no media type; read as JSON")
		return b.jsonContent(n, read(schema))
	}
	b.refuseOurs(n)
	content := openapi3.Content{}
	for _, member := range b.object(n).Members() {
		name := strings.TrimSpace(member.Key)
		switch {
		case isExtension(name) && !strings.Contains(name, "/"):
		case strings.EqualFold(name, "json"):
			b.warn(member, "unknown media type", "%q is read as %s", name, jsonMedia)
			content[jsonMedia] = b.mediaType(jsonMedia, member, read)
		case !strings.Contains(name, "/"):
			b.warn(member, "unknown media type", "%q is not a media type; ignored", name)
		default:
			content[name] = b.mediaType(name, member, read)
		}
	}
	return content
}

func (b *builder) mediaType(name string, member *tree.Node, read func(*tree.Node) *openapi3.SchemaRef) *openapi3.MediaType {
	n, media := member, located(b.reader, &openapi3.MediaType{}, member)
	if referenceOf(n) != nil {
		if hops, err := b.chain(n); err == nil && !looksLikeSchema(hops[len(hops)-1]) {
			n, read = b.inline(n), b.schemas.sharedSchema
			b.origins[media] = n
		}
	}
	n = b.object(n)
	media.Extensions = b.extensions(n)
	if schema := n.Get("schema"); !schema.Absent() {
		media.Schema = read(schema)
	} else if looksLikeSchema(n) {
		b.warn(n, "missing field", `the schema is not under "schema"; read as if it were`)
		media.Schema = read(n)
	}
	if schema := n.Get("itemSchema"); !schema.Absent() {
		media.ItemSchema = read(schema)
	}
	for _, field := range b.object(n.Get("encoding")).Members() {
		if media.Encoding == nil {
			media.Encoding = openapi3.Encodings{}
		}
		b.warnOfUnsent(field, "headers", "encoding", "prefixEncoding", "itemEncoding")
		media.Encoding[field.Key] = &openapi3.Encoding{
			Extensions:    b.extensions(field),
			ContentType:   b.text(field.Get("contentType")),
			Style:         b.style(field.Get("style"), "query"),
			Explode:       b.optionalFlag(field.Get("explode")),
			AllowReserved: b.flag(field.Get("allowReserved")),
		}
	}
	if media.Schema != nil && !b.receiving && strings.HasPrefix(strings.ToLower(name), "multipart/") {
		b.finishers = append(b.finishers, func() { markFiles(media.Schema.Value, b.multipart) })
		b.rawParts.bodies = append(b.rawParts.bodies, media)
	} else if media.Schema != nil && isJSON(name) {
		b.rawParts.json = append(b.rawParts.json, media.Schema)
	}
	b.warnOfUnsent(n, "prefixEncoding", "itemEncoding")
	return media
}

var statusPattern = regexp.MustCompile(`^([1-5](?:\d\d|XX))(?:$|[ :-])`)

// statusOf returns a key of a Responses Object in its usual spelling, or "".
func statusOf(key string) string {
	key = strings.ToUpper(strings.TrimSpace(key))
	if key == "DEFAULT" {
		return "default"
	}
	if match := statusPattern.FindStringSubmatch(key); match != nil {
		return match[1]
	}
	return ""
}

func (b *builder) responseMap(operation *tree.Node) *openapi3.Responses {
	n := b.object(b.optional(operation.Get("responses")))
	if len(n.Members()) == 0 && strings.HasPrefix(b.version, "3.0") {
		b.warn(operation, "missing field", "the operation lists no responses; any 2xx is a success with no body")
	}
	b.refuseOurs(n)
	responses := openapi3.NewResponsesWithCapacity(len(n.Members()))
	for _, member := range n.Members() {
		switch status := statusOf(member.Key); {
		case isExtension(member.Key):
		case status == "":
			b.warn(member, "unknown status", "%q is not a status, a range such as 4XX, or default; ignored", member.Key)
		case status != member.Key && (n.Get(status) != nil || responses.Value(status) != nil):
			b.warn(member, "unknown status", "%q repeats %s; ignored", member.Key, status)
		default:
			if status != member.Key {
				b.warn(member, "misspelt keyword", "%q is read as %q", member.Key, status)
			}
			responses.Set(status, b.response(member, status, operation))
		}
	}
	return responses
}

func (b *builder) response(n *tree.Node, status string, operation *tree.Node) *openapi3.ResponseRef {
	ref := located(b.reader, &openapi3.ResponseRef{}, n)
	hops, err := b.chain(n)
	if err != nil {
		b.tolerate(err, "read as a response of any JSON value")
		ref.Value = located(b.reader, &openapi3.Response{Description: new(""), Content: b.jsonContent(n, b.schemas.freeForm(n))}, n)
		return ref
	}
	if target := flatten(hops); b.swagger && target.Get("schema").Is(tree.Map) && b.afford(n, len(target.Kids)) {
		// Its media types are the operation's, so the response cannot be shared.
		ref.Value = b.bareResponse(target)
		ref.Value.Content = b.swaggerContent(target, len(hops) > 1, b.mediaTypes(operation, "produces"), status)
		return ref
	}
	ref.Value = component(b.reader, &b.responses, hops, &ref.Ref, func(n *tree.Node) *openapi3.Response {
		response := b.bareResponse(n)
		response.Content = b.payload(n)
		return response
	})
	return ref
}

func (b *builder) bareResponse(n *tree.Node) *openapi3.Response {
	if !n.Is(tree.Map) && !n.Is(tree.Null) {
		b.wrongType(n, "an object", "read as a response with no body")
	}
	return located(b.reader, &openapi3.Response{
		Extensions:  b.extensions(n),
		Description: new(b.prose(n.Get("description"))),
		Headers:     b.headerMap(n.Get("headers")),
	}, n)
}

func (b *builder) headerMap(n *tree.Node) openapi3.Headers {
	members := b.object(b.optional(n)).Members()
	if len(members) == 0 || !b.afford(n, len(members)) {
		return nil
	}
	headers := make(openapi3.Headers, len(members))
	for _, member := range members {
		ref := located(b.reader, &openapi3.HeaderRef{}, member)
		headers[member.Key] = ref
		hops, err := b.chain(member)
		if err != nil {
			b.tolerate(err, "read as a string")
			ref.Value = &openapi3.Header{Parameter: openapi3.Parameter{Schema: b.schemas.typed(member, openapi3.TypeString, "")}}
			continue
		}
		if len(hops) > 1 && hops[len(hops)-1].Get("in") != nil {
			b.warn(member, "wrong kind of component", "%q is a parameter; read as a header", referenceOf(member).Text)
		}
		ref.Value = component(b.reader, &b.headers, hops, &ref.Ref, b.header)
	}
	return headers
}

func (b *builder) header(n *tree.Node) *openapi3.Header {
	header := located(b.reader, &openapi3.Header{}, n)
	if n.Get("in") == nil {
		header.Extensions = b.extensions(n)
	}
	b.readValueFields(&header.Parameter, cmp.Or(b.object(n), n))
	return header
}
