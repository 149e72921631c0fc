package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

const (
	formMedia      = "application/x-www-form-urlencoded"
	multipartMedia = "multipart/form-data"
)

// swaggerServers returns the one server that host, basePath and schemes make
// up: the https one, where there is a choice.
func (b *builder) swaggerServers(schemes *tree.Node) openapi3.Servers {
	scheme := "https://"
	if listed := b.texts(schemes); slices.Contains(listed, "http") && !slices.Contains(listed, "https") {
		scheme = "http://"
	}
	server, origin := &openapi3.Server{}, b.root.Get("host")
	host := b.text(origin)
	if custom := b.root.Get("x-ms-parameterized-host"); custom.Get("hostTemplate").Scalar() {
		host, origin = custom.Get("hostTemplate").Text, custom
		if isFalse(custom.Get("useSchemePrefix")) {
			scheme = ""
		}
		for _, hops := range b.parameterList(custom.Get("parameters")) {
			n := flatten(hops)
			b.addVariable(server, n.Get("name").Str(), n)
		}
	}
	if host == "" || strings.Contains(host, "://") {
		scheme = ""
	}
	server.URL = scheme + strings.TrimRight(host, "/")
	if base := strings.Trim(b.text(b.root.Get("basePath")), "/"); base != "" {
		server.URL += "/" + base
	}
	if server.URL == "" {
		return nil
	}
	return openapi3.Servers{located(b.reader, server, cmp.Or(origin, b.root.Get("basePath")))}
}

func (b *builder) operationServers(operation *tree.Node) openapi3.Servers {
	if schemes := operation.Get("schemes"); b.swagger && len(b.texts(schemes)) > 0 {
		own, usual := b.swaggerServers(schemes), b.swaggerServers(b.root.Get("schemes"))
		if len(own) > 0 && own[0].URL != usual[0].URL {
			return own
		}
	}
	return b.servers(operation.Get("servers"))
}

// collectionStyle turns a collectionFormat into a style. OpenAPI 3 has no name
// for tsv, which becomes tabDelimited.
func (b *builder) collectionStyle(n *tree.Node, in string) (style string, explode *bool) {
	usual := "simple"
	if in == "query" || in == "cookie" {
		usual = "form"
	}
	switch b.spelt(n, "csv", "ssv", "tsv", "pipes", "multi") {
	case "multi":
		return usual, new(usual == "form")
	case "ssv":
		return "spaceDelimited", new(false)
	case "tsv":
		return "tabDelimited", new(false)
	case "pipes":
		return "pipeDelimited", new(false)
	case "":
		if !n.Absent() {
			b.warn(n, "unknown style", "there is no collectionFormat %q; csv is used", n.Str())
		}
	}
	return usual, new(false)
}

// mediaTypes returns what an operation consumes or produces.
func (b *builder) mediaTypes(operation *tree.Node, key string) []string {
	n := operation.Get(key)
	if n.Absent() {
		n = b.root.Get(key)
	}
	types := b.texts(n)
	if !b.afford(operation, len(types)) {
		return nil
	}
	return slices.DeleteFunc(types, func(name string) bool { return !strings.Contains(name, "/") })
}

func isJSON(media string) bool { return strings.Contains(strings.ToLower(media), "json") }

// swaggerContent returns the schema of a body parameter or a response under
// each media type. Swagger 2.0 has one list of them for all statuses, so those
// that cannot carry this schema are left out. status is "" for a request.
func (b *builder) swaggerContent(holder *tree.Node, shared bool, types []string, status string) openapi3.Content {
	n := holder.Get("schema")
	var schema *openapi3.SchemaRef
	switch {
	case n.Absent() && looksLikeSchema(holder):
		n, schema = holder, b.ownSchema(holder)
	case n.Absent():
		b.warn(holder, "incomplete parameter", "the body has no schema; read as any value")
		schema = b.schemas.freeForm(holder)
	case shared:
		schema = b.schemas.sharedSchema(n)
	default:
		schema = b.schemas.schema(n)
	}
	hops, _ := b.chain(n)
	kind, format := hops[len(hops)-1].Get("type").Str(), hops[len(hops)-1].Get("format").Str()
	switch isError := status != "" && status[0] != '2'; {
	case kind == "file" || format == "file" || format == "binary":
		if types = slices.DeleteFunc(types, isJSON); len(types) == 0 && status == "" {
			types = []string{"application/octet-stream"}
		} else if len(types) == 0 {
			types = []string{"*/*"} // a server may refuse an Accept that it does not list
		}
	case len(types) == 0, slices.Equal(types, []string{"*/*"}),
		isError && kind != "string" && !slices.ContainsFunc(types, func(name string) bool { return isJSON(name) || strings.Contains(name, "xml") }):
		types = []string{jsonMedia}
	}
	content := openapi3.Content{}
	for _, name := range types {
		content[name] = located(b.reader, &openapi3.MediaType{Schema: schema}, holder)
	}
	return content
}

// bodyFromParameters turns body and formData parameters into a request body.
func (b *builder) bodyFromParameters(operation *tree.Node, body, form [][]*tree.Node) *openapi3.RequestBodyRef {
	all := slices.Concat(body, form)
	switch {
	case len(all) == 0:
		return nil
	case !operation.Get("requestBody").Absent():
		b.warn(all[0][0], "mixed versions", "the operation has a requestBody, so this parameter of Swagger 2.0 is ignored")
		return nil
	case !b.swagger:
		b.warn(all[0][0], "mixed versions", "body and formData parameters belong to Swagger 2.0; read as the request body")
	}
	if len(body) == 0 {
		return &openapi3.RequestBodyRef{Value: b.formBody(operation, form)}
	}
	// An operation's own body replaces its path item's, whatever their names.
	hops := body[len(body)-1]
	for _, other := range all {
		if other[0] != hops[0] && other[0].Parent == hops[0].Parent {
			b.fail(other[0], "two bodies", "the operation also has the body parameter %q, and a request has one body; remove one with an overlay", flatten(hops).Get("name").Str())
		}
	}
	n := flatten(hops)
	return &openapi3.RequestBodyRef{Value: located(b.reader, &openapi3.RequestBody{
		Extensions:  b.extensions(n),
		Description: b.prose(n.Get("description")),
		Required:    b.flag(n.Get("required")),
		Content:     b.swaggerContent(n, len(hops) > 1, b.mediaTypes(operation, "consumes"), ""),
	}, n)}
}

func (b *builder) formBody(operation *tree.Node, fields [][]*tree.Node) *openapi3.RequestBody {
	at := fields[0][0]
	schema := b.schemas.typed(at, openapi3.TypeObject, "")
	schema.Value.Properties = openapi3.Schemas{}
	encoding := openapi3.Encodings{}
	hasFile := false
	for _, hops := range fields {
		n := flatten(hops)
		b.refuseOurs(n)
		name, source := n.Get("name").Text, n
		if n.Get("schema").Is(tree.Map) {
			source = n.Get("schema")
		}
		if looksLikeSchema(source) {
			schema.Value.Properties[name] = b.schemas.schema(source)
		} else {
			b.warn(n, "incomplete parameter", "the parameter %q has no type; read as a string", name)
			schema.Value.Properties[name] = b.schemas.typed(n, openapi3.TypeString, "")
		}
		if b.flag(n.Get("required")) {
			schema.Value.Required = append(schema.Value.Required, name)
		}
		isFile := cmp.Or(source.Get("items"), source).Get("type").Str() == "file" || cmp.Or(source.Get("items"), source).Get("format").Str() == "binary"
		hasFile = hasFile || isFile
		if source.Get("type").Str() == "array" && !isFile {
			style, explode := b.collectionStyle(n.Get("collectionFormat"), "query")
			encoding[name] = &openapi3.Encoding{Style: style, Explode: explode}
		}
	}
	content := openapi3.Content{}
	add := func(name string) {
		content[name] = located(b.reader, &openapi3.MediaType{Schema: schema, Encoding: encoding}, at)
	}
	for _, name := range b.mediaTypes(operation, "consumes") {
		if lower := strings.ToLower(name); strings.HasPrefix(lower, multipartMedia) || strings.HasPrefix(lower, formMedia) && !hasFile {
			add(name)
		}
	}
	if len(content) == 0 && hasFile {
		add(multipartMedia)
	} else if len(content) == 0 {
		add(formMedia)
	}
	return located(b.reader, &openapi3.RequestBody{Required: len(schema.Value.Required) > 0, Content: content}, at)
}
