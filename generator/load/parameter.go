package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// parameterList returns the chain of references to each parameter of a list.
// One that cannot be read is an error: it might be a key or a precondition.
func (b *builder) parameterList(list *tree.Node) [][]*tree.Node {
	var chains [][]*tree.Node
	items := slices.Clone(b.list(b.inline(list)))
	for i := 0; i < len(items) && !b.exhausted; i++ {
		hops, err := b.chain(items[i])
		switch target := hops[len(hops)-1]; {
		case err != nil:
			b.errors = append(b.errors, *err)
		case !b.afford(items[i], 1+len(target.Kids)/4):
		case target.Is(tree.List) && b.afford(items[i], target.Size()):
			items = append(items, target.Kids...)
		case target.Absent() || target.Is(tree.Map) && len(flatten(hops).Kids) == 0:
			b.warn(items[i], "wrong type", "the parameter is empty; ignored")
		case flatten(hops).Get("name").Str() != "", flatten(hops).Get("in").Str() == "body":
			chains = append(chains, hops)
		case len(hops) > 1 && looksLikeSchema(target):
			b.warn(items[i], "wrong kind of component", "%q is a schema, which does not say what the parameter is called or where it goes; left out", referenceOf(items[i]).Text)
		case target.Get("name").Is(tree.String) && !target.Get("required").True():
			b.warn(items[i], "incomplete parameter", "an optional parameter with an empty name cannot be sent; left out")
		default:
			b.fail(items[i], "incomplete parameter", "the parameter has no name")
		}
	}
	return chains
}

// locationOf returns where a parameter goes, or "" if it does not say.
func (b *builder) locationOf(n *tree.Node, template string) string {
	in := b.spelt(n.Get("in"), "query", "header", "path", "cookie", "body", "formData", "querystring")
	if n.Get("in") == nil && strings.Contains(template, "{"+n.Get("name").Str()+"}") {
		b.warn(n, "incomplete parameter", `the parameter has no "in"; read as the path variable of that name`)
		return "path"
	}
	return in
}

// overriding returns a path item's parameters and an operation's own, with one
// of each name and location.
func (b *builder) overriding(inherited, own [][]*tree.Node, template string) [][]*tree.Node {
	var merged [][]*tree.Node
	positions := map[[2]string]int{}
	for _, list := range [][][]*tree.Node{inherited, own} {
		listed := map[[2]string]bool{}
		for _, hops := range list {
			n := flatten(hops)
			key := [2]string{b.locationOf(n, template), n.Get("name").Str()}
			if key[0] == "header" {
				key[1] = strings.ToLower(key[1])
			}
			if listed[key] {
				b.warn(hops[0], "repeated parameter", "the %s parameter %q is listed twice; the last one counts", key[0], n.Get("name").Str())
			}
			listed[key] = true
			if i, ok := positions[key]; ok {
				merged[i] = hops
			} else {
				positions[key], merged = len(merged), append(merged, hops)
			}
		}
	}
	return merged
}

func (b *builder) addParameters(op *openapi3.Operation, operation *tree.Node, chains [][]*tree.Node, template string) {
	var body, form [][]*tree.Node
	for _, hops := range chains {
		n := flatten(hops)
		switch in := b.locationOf(n, template); in {
		case "":
			b.fail(cmp.Or(n.Get("in"), n), "incomplete parameter", `the parameter %q needs an "in" of query, header, path or cookie`, n.Get("name").Text)
		case "body":
			body = append(body, hops)
		case "formData":
			form = append(form, hops)
		default:
			ref := located(b.reader, &openapi3.ParameterRef{}, hops[0])
			ref.Value = component(b.reader, &b.parameters, hops, &ref.Ref, func(n *tree.Node) *openapi3.Parameter { return b.parameter(n, in) })
			if description := hops[0].Get("description"); len(hops) > 1 && description != nil {
				described := *ref.Value
				described.Description = b.prose(description)
				ref.Value = located(b.reader, &described, b.origins[ref.Value])
			}
			op.Parameters = append(op.Parameters, ref)
		}
	}
	op.RequestBody = b.bodyFromParameters(operation, body, form)
}

func (b *builder) parameter(n *tree.Node, in string) *openapi3.Parameter {
	p := located(b.reader, &openapi3.Parameter{Name: n.Get("name").Text, In: in, Extensions: b.allExtensions(n)}, n)
	b.readValueFields(p, n)
	if in == "header" {
		p.Name = strings.TrimSpace(p.Name)
	}
	if in == "path" && !p.Required {
		p.Required = true
		b.warn(n, "optional path parameter", "the path parameter %q is not marked required; it is", p.Name)
	}
	if in == "querystring" {
		form := p.Content["application/x-www-form-urlencoded"]
		if form == nil || form.Schema == nil {
			b.fail(n, "unsupported", "a querystring parameter is supported only as application/x-www-form-urlencoded with a schema")
			return p
		}
		p.In, p.Style, p.Explode, p.Schema, p.Content = "query", "form", new(true), form.Schema, nil
	}
	return p
}

var stylesIn = map[string][]string{
	"path":   {"simple", "label", "matrix"},
	"query":  {"form", "spaceDelimited", "pipeDelimited", "deepObject"},
	"header": {"simple"},
	"cookie": {"form", "cookie"},
}

func (b *builder) style(n *tree.Node, in string) string {
	style := b.spelt(n, stylesIn[in]...)
	if style == "" && !n.Absent() {
		b.warn(n, "unknown style", "there is no style %q in a %s; the default is used", n.Str(), in)
	}
	return style
}

// readValueFields reads what parameters and response headers have in common.
func (b *builder) readValueFields(p *openapi3.Parameter, n *tree.Node) {
	in := cmp.Or(p.In, "header")
	p.Description = b.prose(n.Get("description"))
	p.Required = b.flag(n.Get("required"))
	p.Deprecated = b.flag(n.Get("deprecated"))
	p.AllowEmptyValue = b.flag(n.Get("allowEmptyValue"))
	p.AllowReserved = b.flag(n.Get("allowReserved"))
	p.Style, p.Explode = b.style(n.Get("style"), in), b.optionalFlag(n.Get("explode"))

	schema, content := n.Get("schema"), b.inline(n.Get("content"))
	switch {
	case !schema.Absent():
		p.Schema = b.schemas.schema(schema)
		if len(content.Members()) > 0 {
			b.warn(content, "schema and content", "there is both a schema and a content; the schema is used")
		}
	case len(content.Members()) > 0:
		if len(content.Kids) > 1 {
			b.warn(content, "schema and content", "content may hold one media type here; the first is used")
			content = content.Copy()
			first := content.Kids[0]
			content.Remove(func(media *tree.Node) bool { return media != first })
		}
		p.Content = b.content(content)
	case looksLikeSchema(n):
		p.Schema = b.ownSchema(n)
		if !b.swagger {
			b.warn(n, "mixed versions", "the type stands outside a schema, as in Swagger 2.0; read as the schema")
		}
	}
	if p.Schema == nil && len(p.Content) == 0 {
		p.Schema, p.Content = b.schemas.typed(n, openapi3.TypeString, ""), nil
		if p.In != "" {
			b.warn(n, "incomplete parameter", "the parameter %q has no schema; read as a string", p.Name)
		}
	}
	if n.Get("collectionFormat") != nil || b.swagger && cmp.Or(n.Get("type"), schema.Get("type")).Str() == "array" {
		p.Style, p.Explode = b.collectionStyle(n.Get("collectionFormat"), in)
	}
	b.readExamples(p, n)
}

// ownSchema returns the schema that Swagger 2.0 writes among the fields of a
// parameter or a header.
func (b *builder) ownSchema(n *tree.Node) *openapi3.SchemaRef {
	if n.Get("in") == nil && (n.Get("required") != nil || slices.ContainsFunc(n.Kids, func(field *tree.Node) bool { return isOurs(field.Key) })) {
		n = n.Copy()
		n.Remove(func(field *tree.Node) bool { return field.Key == "required" || isOurs(field.Key) })
	}
	return b.schemas.schema(n)
}

func (b *builder) readExamples(p *openapi3.Parameter, n *tree.Node) {
	var types *openapi3.Types
	if cmp.Or(n.Get("schema"), n).Get("type").Str() == openapi3.TypeString {
		types = &openapi3.Types{openapi3.TypeString}
	}
	p.Example = shortSample(cmp.Or(n.Get("example"), n.Get("x-example")), types)
	for _, example := range n.Get("examples").Members() {
		if value := shortSample(b.exampleValue(example), types); value != nil {
			if p.Examples == nil {
				p.Examples = openapi3.Examples{}
			}
			p.Examples[example.Key] = &openapi3.ExampleRef{Value: &openapi3.Example{Value: value}}
		}
	}
}

// exampleValue returns the value of an Example Object, or nil. No client
// depends on an example, so a broken one is no problem.
func (s *sources) exampleValue(example *tree.Node) *tree.Node {
	hops, _ := s.chain(example)
	target := hops[len(hops)-1]
	return cmp.Or(target.Get("value"), target.Get("dataValue"))
}
