package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// A securityBuilder builds security schemes, and the requirements that name them.
type securityBuilder struct {
	*reader
	schemes openapi3.SecuritySchemes
}

func (b *securityBuilder) readSchemes(section *tree.Node) openapi3.SecuritySchemes {
	schemes := openapi3.SecuritySchemes{}
	for _, member := range b.object(b.optional(section)).Members() {
		if isExtension(member.Key) && member.Get("type") == nil && referenceOf(member) == nil {
			continue
		}
		if n := b.object(b.optional(member)); n != nil {
			if scheme := b.securityScheme(n); scheme != nil {
				schemes[member.Key] = &openapi3.SecuritySchemeRef{Value: located(b.reader, scheme, n)}
			}
		}
	}
	return schemes
}

func (b *securityBuilder) securityScheme(n *tree.Node) *openapi3.SecurityScheme {
	const kind = "incomplete security scheme"
	scheme := &openapi3.SecurityScheme{
		Extensions:  b.extensions(n),
		Type:        b.spelt(n.Get("type"), "apiKey", "http", "oauth2", "openIdConnect", "mutualTLS", "basic", "bearer"),
		Description: b.prose(n.Get("description")),
	}
	switch scheme.Type {
	case "basic", "bearer":
		scheme.Type, scheme.Scheme = "http", scheme.Type
	case "http":
		scheme.Scheme, scheme.BearerFormat = strings.TrimSpace(b.text(n.Get("scheme"))), b.text(n.Get("bearerFormat"))
		// Any other keeps its spelling, which servers often compare exactly.
		if usual := strings.ToLower(scheme.Scheme); usual == "basic" || usual == "bearer" {
			scheme.Scheme = usual
		}
		if scheme.Scheme == "" {
			b.warn(n, kind, "an http scheme needs a scheme, such as bearer; ignored")
			return nil
		}
	case "apiKey":
		scheme.Name, scheme.In = b.text(n.Get("name")), b.spelt(n.Get("in"), "header", "query", "cookie")
		if scheme.Name == "" || scheme.In == "" {
			b.warn(n, kind, `an apiKey scheme needs a name, and an "in" of header, query or cookie; ignored`)
			return nil
		}
	case "oauth2":
		scheme.Flows = b.flows(n)
	case "openIdConnect":
		scheme.OpenIdConnectUrl = b.text(n.Get("openIdConnectUrl"))
	case "":
		b.warn(n, kind, "there is no type of security scheme %q; ignored", n.Get("type").Str())
		return nil
	}
	return scheme
}

func (b *securityBuilder) flows(scheme *tree.Node) *openapi3.OAuthFlows {
	flows := &openapi3.OAuthFlows{}
	add := func(name string, n *tree.Node) {
		flow := &openapi3.OAuthFlow{
			AuthorizationURL: n.Get("authorizationUrl").Str(),
			TokenURL:         n.Get("tokenUrl").Str(),
			RefreshURL:       n.Get("refreshUrl").Str(),
			Scopes:           map[string]string{},
		}
		for _, scope := range n.Get("scopes").Members() {
			flow.Scopes[scope.Key] = scope.Str()
		}
		switch name {
		case "implicit":
			flows.Implicit = flow
		case "password":
			flows.Password = flow
		case "clientCredentials", "application":
			flows.ClientCredentials = flow
		case "authorizationCode", "accessCode":
			flows.AuthorizationCode = flow
		}
	}
	add(scheme.Get("flow").Str(), scheme)
	for _, flow := range scheme.Get("flows").Members() {
		add(flow.Key, flow)
	}
	return flows
}

func (b *securityBuilder) requirements(list *tree.Node) openapi3.SecurityRequirements {
	if list.Absent() {
		return nil
	}
	requirements := openapi3.SecurityRequirements{}
	for _, item := range b.list(b.inline(list)) {
		requirement := openapi3.SecurityRequirement{}
		if item.Scalar() {
			b.wrongType(item, "an object", "read as the name of a scheme")
			if name := b.schemeNamed(item.Text, item); name != "" {
				requirement[name] = []string{}
			}
		}
		for _, member := range item.Members() {
			if name := b.schemeNamed(member.Key, member); name != "" {
				requirement[name] = append([]string{}, b.texts(member)...)
			}
		}
		requirements = append(requirements, requirement)
	}
	return requirements
}

// schemeNamed returns the name of the scheme that a requirement means, or "".
// It never picks another scheme, whose credential would then go astray.
func (b *securityBuilder) schemeNamed(name string, at *tree.Node) string {
	const kind = "undefined security scheme"
	if b.schemes[name] != nil {
		return name
	}
	for _, defined := range slices.Sorted(maps.Keys(b.schemes)) {
		if folded(defined) == folded(name) {
			b.warn(at, kind, "%q is not defined; read as %q", name, defined)
			return defined
		}
	}
	for _, guess := range [][2]string{{"basic", ""}, {"bearer", ""}, {"oauth", "bearer"}, {"jwt", "bearer"}} {
		if strings.Contains(folded(name), guess[0]) {
			scheme := &openapi3.SecurityScheme{Type: "http", Scheme: cmp.Or(guess[1], guess[0])}
			b.schemes[name] = &openapi3.SecuritySchemeRef{Value: located(b.reader, scheme, at)}
			b.warn(at, kind, "%q is not defined; going by its name, it is read as HTTP %s", name, scheme.Scheme)
			return name
		}
	}
	b.warn(at, kind, "%q is not defined, so no credential is sent for it; define it with an overlay", name)
	return ""
}
