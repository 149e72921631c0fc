package load

import (
	"cmp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// A builder builds the document: its servers, operations and what they exchange.
type builder struct {
	*reader
	schemas  schemaBuilder
	security securityBuilder

	parameters registry[openapi3.Parameter]
	bodies     registry[openapi3.RequestBody]
	responses  registry[openapi3.Response]
	headers    registry[openapi3.Header]
	targets    map[*openapi3.Operation]string
	elsewhere  map[*openapi3.Operation]bool // as Document.IsElsewhere says
	multipart  map[*openapi3.Schema]bool    // bodies whose files are marked
	rawParts   rawParts

	withCallbacks []*openapi3.Operation
	receiving     bool // webhooks are being read
}

func newBuilder(r *reader) *builder {
	return &builder{
		reader:     r,
		schemas:    schemaBuilder{reader: r, registry: newRegistry[openapi3.Schema]("schemas")},
		security:   securityBuilder{reader: r},
		parameters: newRegistry[openapi3.Parameter]("parameters"),
		bodies:     newRegistry[openapi3.RequestBody]("requestBodies"),
		responses:  newRegistry[openapi3.Response]("responses"),
		headers:    newRegistry[openapi3.Header]("headers"),
		multipart:  map[*openapi3.Schema]bool{},
	}
}

func (b *builder) document() *openapi3.T {
	section := b.object(b.inline(b.root.Get("components")))
	b.parameters.declareAndLend(b.sources, cmp.Or(section.Get("parameters"), b.root.Get("parameters")))
	b.responses.declareAndLend(b.sources, cmp.Or(section.Get("responses"), b.root.Get("responses")))
	b.bodies.declareAndLend(b.sources, section.Get("requestBodies"))
	b.headers.declareAndLend(b.sources, section.Get("headers"))
	b.security.schemes = b.security.readSchemes(cmp.Or(section.Get("securitySchemes"), b.root.Get("securityDefinitions")))
	all := &openapi3.Components{Extensions: b.extensions(section), Schemas: b.schemas.declareSchemas(section), SecuritySchemes: b.security.schemes}

	api := located(b.reader, &openapi3.T{
		OpenAPI:    b.version,
		Extensions: b.allExtensions(b.root),
		Info:       b.info(),
		Servers:    b.servers(b.root.Get("servers")),
		Security:   b.security.requirements(b.root.Get("security")),
		Tags:       b.tags(b.root.Get("tags")),
		Paths:      b.paths(),
		Components: all,
	}, b.root)
	delete(api.Extensions, "x-ms-paths")
	if len(api.Servers) == 0 {
		api.Servers = b.swaggerServers(b.root.Get("schemes"))
	}

	b.schemas.finishSchemas(all.Schemas)
	b.finishComponents(all)
	b.markRawParts()
	return api
}

// finishComponents names the components other than schemas, and does what had to wait for names.
func (b *builder) finishComponents(all *openapi3.Components) {
	entry := b.root.File
	all.Parameters = components(&b.parameters, entry, func(p *openapi3.Parameter) *openapi3.ParameterRef { return &openapi3.ParameterRef{Value: p} })
	all.RequestBodies = components(&b.bodies, entry, func(r *openapi3.RequestBody) *openapi3.RequestBodyRef { return &openapi3.RequestBodyRef{Value: r} })
	all.Responses = components(&b.responses, entry, func(r *openapi3.Response) *openapi3.ResponseRef { return &openapi3.ResponseRef{Value: r} })
	all.Headers = components(&b.headers, entry, func(h *openapi3.Header) *openapi3.HeaderRef { return &openapi3.HeaderRef{Value: h} })
	for _, finish := range b.finishers {
		finish()
	}
}

func (b *builder) info() *openapi3.Info {
	if b.root.Get("info").Absent() {
		b.warn(b.root, "missing field", "the document has no info")
	}
	n := b.object(b.optional(b.root.Get("info")))
	return &openapi3.Info{
		Extensions:  b.extensions(n),
		Title:       b.prose(n.Get("title")),
		Summary:     b.prose(n.Get("summary")),
		Description: b.prose(n.Get("description")),
		Version:     b.prose(n.Get("version")),
	}
}

func (b *builder) tags(list *tree.Node) openapi3.Tags {
	var tags openapi3.Tags
	for _, n := range b.list(b.optional(list)) {
		n = b.optional(n)
		if name := cmp.Or(n.Get("name"), n).Str(); name != "" {
			tags = append(tags, &openapi3.Tag{Name: name, Description: b.prose(n.Get("description")), Extensions: b.extensions(n)})
		}
	}
	return tags
}

func (b *builder) servers(list *tree.Node) openapi3.Servers {
	var servers openapi3.Servers
	for _, item := range b.list(b.inline(list)) {
		n := b.inline(item)
		address := cmp.Or(n.Get("url"), n)
		if !address.Scalar() {
			b.warn(item, "missing field", "the server has no url; ignored")
			continue
		}
		server := &openapi3.Server{URL: strings.TrimSpace(address.Text), Description: b.prose(n.Get("description")), Extensions: b.extensions(n)}
		for _, variable := range b.object(n.Get("variables")).Members() {
			b.addVariable(server, variable.Key, variable)
		}
		servers = append(servers, located(b.reader, server, n))
	}
	return servers
}

func (b *builder) addVariable(server *openapi3.Server, name string, n *tree.Node) {
	if server.Variables == nil {
		server.Variables = openapi3.ServerVariables{}
	}
	server.Variables[name] = &openapi3.ServerVariable{
		Default:     cmp.Or(n.Get("default"), n).Str(),
		Enum:        b.texts(n.Get("enum")),
		Description: b.prose(n.Get("description")),
	}
}
