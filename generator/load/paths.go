package load

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/overlay"
	"github.com/tenaz-go/tenaz/generator/load/tree"
)

func isMethod(key string) bool {
	switch strings.ToLower(key) {
	case "get", "put", "post", "delete", "options", "head", "patch", "trace", "connect", "query":
		return true
	}
	return false
}

func isWrite(method string) bool {
	return slices.Contains([]string{"post", "put", "patch", "delete"}, strings.ToLower(method))
}

func (b *builder) paths() *openapi3.Paths {
	paths := openapi3.NewPathsWithCapacity(len(b.root.Get("paths").Members()))
	has := func(section string) bool { return !b.root.Get(section).Absent() }
	if !has("paths") && !has("x-ms-paths") && !slices.ContainsFunc(webhookSections, has) && strings.HasPrefix(b.version, "3.0") {
		b.warn(b.root, "missing field", "the document has no paths, so the client has no operations")
	}
	b.targets, b.elsewhere = map[*openapi3.Operation]string{}, map[*openapi3.Operation]bool{}
	for _, key := range []string{"paths", "x-ms-paths"} {
		section := b.essential(b.root.Get(key))
		b.refuseOurs(section)
		for _, member := range section.Members() {
			if !isExtension(member.Key) && !b.exhausted {
				b.addPath(paths, key, member)
			}
		}
	}
	return paths
}

func (b *builder) addPath(paths *openapi3.Paths, section string, member *tree.Node) {
	n := b.essential(member)
	if n == nil {
		return
	}
	template := strings.TrimSpace(member.Key)
	if strings.HasPrefix(template, "http://") || strings.HasPrefix(template, "https://") {
		b.fail(member, "malformed path", "a path cannot be a whole URL; its scheme and host belong under servers")
		return
	}
	if !strings.HasPrefix(template, "/") {
		template = "/" + template
		b.warn(member, "malformed path", "a path starts with a slash; read as %q", template)
	}
	for _, field := range n.Kids {
		if !isMethod(field.Key) && field.Get("responses") != nil && !isExtension(field.Key) {
			b.fail(field, "unknown method", "%q is not a method of OpenAPI; list other methods under additionalOperations", field.Key)
		}
	}
	methods := slices.DeleteFunc(slices.Clone(n.Kids), func(field *tree.Node) bool { return !isMethod(field.Key) })
	methods = append(methods, b.essential(n.Get("additionalOperations")).Members()...)
	inherited := b.parameterList(n.Get("parameters"))
	for _, source := range methods {
		method := strings.ToUpper(source.Key)
		if !httpToken.MatchString(method) {
			b.fail(source, "unknown method", "%q cannot be an HTTP method", source.Key)
			continue
		}
		if source.Is(tree.Null) || source.Is(tree.List) && len(source.Kids) == 0 {
			b.wrongType(source, "an operation", "ignored")
			continue
		}
		op := b.operation(source, n, inherited, template)
		if op == nil {
			continue
		}
		if b.targets[op] = overlay.Target(section, member.Key, source.Key); !slices.Contains(n.Kids, source) {
			b.targets[op] = overlay.Target(section, member.Key, "additionalOperations", source.Key)
		}
		if !b.origins[op].Get("callbacks").Absent() {
			b.withCallbacks = append(b.withCallbacks, op)
		}
		b.elsewhere[op] = b.unprofiled[source]
		path := b.bindVariables(template, op, source)
		item := paths.Value(path)
		if item == nil {
			item = located(b.reader, &openapi3.PathItem{Summary: b.prose(n.Get("summary")), Description: b.prose(n.Get("description"))}, n)
			paths.Set(path, item)
		}
		if other := item.GetOperation(method); other != nil {
			b.fail(source, "repeated operation", "%s %s is also defined at %s", method, path, b.origins[other].Place())
		}
		item.SetOperation(method, op)
	}
}

var httpToken = regexp.MustCompile("^[A-Z0-9!#$%&'*+.^_`|~-]+$")

func (b *builder) operation(source, item *tree.Node, inherited [][]*tree.Node, template string) *openapi3.Operation {
	n := b.essential(source)
	if n == nil || !b.afford(source, len(inherited)) {
		return nil
	}
	n = n.Copy()
	b.giveWay(n, item)
	for _, field := range item.Kids {
		if field.Key == "x-tenaz-key" && !isWrite(source.Key) {
			continue // as on the document, it covers the writes
		}
		if (isOurs(field.Key) || field.Key == "servers") && n.Get(field.Key) == nil {
			n.Set(field)
		}
	}
	op := located(b.reader, &openapi3.Operation{
		Extensions:  b.allExtensions(n),
		OperationID: strings.TrimSpace(b.text(n.Get("operationId"))),
		Summary:     b.prose(n.Get("summary")),
		Description: b.prose(n.Get("description")),
		Tags:        b.texts(n.Get("tags")),
		Deprecated:  b.flag(n.Get("deprecated")),
		Responses:   b.responseMap(n),
	}, n)
	if security := b.security.requirements(n.Get("security")); security != nil {
		op.Security = &security
	}
	if servers := b.operationServers(n); len(servers) > 0 {
		op.Servers = &servers
	}
	b.addParameters(op, n, b.overriding(inherited, b.parameterList(n.Get("parameters")), template), template)
	if body := n.Get("requestBody"); !body.Absent() {
		op.RequestBody = b.requestBody(body)
	}
	return op
}

var (
	// PathVariable matches a {name} in a path.
	PathVariable = regexp.MustCompile(`\{([^{}]+)\}`)
	// foreignVariable is one as routers and Postman write it: :id, <int:id>, {{id}}, {id:\d{4}}.
	foreignVariable = regexp.MustCompile(`/:([\w-]+)|<(?:\w+:)?([\w-]+)>|\{\{([\w-]+)\}\}|\{([\w-]+) ?:(?:[^{}]*\{[\d,]+\})+[^{}]*\}`)
)

// bindVariables makes an operation's path parameters and the variables of its
// path agree, and returns the path.
func (b *builder) bindVariables(template string, op *openapi3.Operation, at *tree.Node) string {
	template = foreignVariable.ReplaceAllStringFunc(template, func(match string) string {
		name := cmp.Or(foreignVariable.FindStringSubmatch(match)[1:]...)
		if match[0] != '{' && (op.Parameters.GetByInAndName("path", name) == nil || strings.Contains(template, "{"+name+"}")) {
			return match
		}
		written := strings.TrimPrefix(match, "/")
		b.warn(at, "malformed path", "a path variable is a bare name in braces; %s is read as {%s}", written, name)
		return strings.TrimSuffix(match, written) + "{" + name + "}"
	})
	if strings.ContainsAny(PathVariable.ReplaceAllString(template, ""), "{}") {
		b.fail(at, "malformed path", "the braces of %q do not enclose a name each", template)
		return template
	}
	var variables, unbound []string
	for _, match := range PathVariable.FindAllStringSubmatch(template, -1) {
		if name := match[1]; name[0] == '?' || name[0] == '&' {
			b.warn(at, "malformed path", "%s only lists query parameters, and is not sent", match[0])
		} else if !slices.Contains(variables, name) {
			variables = append(variables, name)
			if op.Parameters.GetByInAndName("path", name) == nil {
				unbound = append(unbound, name)
			}
		}
	}
	var strays []*openapi3.ParameterRef
	op.Parameters = slices.DeleteFunc(op.Parameters, func(p *openapi3.ParameterRef) bool {
		stray := p.Value.In == "path" && !slices.Contains(variables, p.Value.Name)
		if stray {
			strays = append(strays, p)
		}
		return stray
	})
	for _, name := range unbound {
		i := slices.IndexFunc(strays, func(p *openapi3.ParameterRef) bool { return folded(p.Value.Name) == folded(name) })
		if i < 0 && len(unbound) == 1 && len(strays) == 1 {
			i = 0
		}
		parameter, origin := openapi3.Parameter{In: "path", Required: true, Schema: b.schemas.typed(at, openapi3.TypeString, "")}, at
		if i >= 0 {
			parameter, origin = *strays[i].Value, b.origins[strays[i].Value]
			strays = slices.Delete(strays, i, i+1)
			b.warn(at, "path variable without parameter", "{%s} has no parameter, and the parameter %q no variable; they are read as one", name, parameter.Name)
		} else {
			b.warn(at, "path variable without parameter", "{%s} has no parameter; read as a string", name)
		}
		parameter.Name = name
		op.Parameters = append(op.Parameters, &openapi3.ParameterRef{Value: located(b.reader, &parameter, origin)})
	}
	for _, stray := range strays {
		b.warn(cmp.Or(b.origins[stray], at), "path parameter without variable", "%s has no {%s}; the parameter is left out", template, stray.Value.Name)
	}
	return template
}
