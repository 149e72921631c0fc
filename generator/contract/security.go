package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func (b *builder) declareSchemes() {
	b.schemes = map[string]*Scheme{}
	declared := b.doc.API.Components.SecuritySchemes
	for _, name := range sortedKeys(declared) {
		spec := declared[name].Value
		if scheme := b.scheme(name, spec); scheme != nil {
			b.schemes[name] = scheme
			b.api.Schemes = append(b.api.Schemes, scheme)
			claim := nameClaim(&scheme.Option, "With", name)
			if chosen := chosenName(spec.Extensions); chosen != "" {
				claim.Want = "With" + chosen
			}
			b.names.Add(claim)
		}
	}
	b.names.Settle()
	slices.SortFunc(b.api.Schemes, func(x, y *Scheme) int { return cmp.Compare(x.Option, y.Option) })
	for _, scheme := range b.api.Schemes {
		if !scheme.Password {
			scheme.FuncOption = b.names.Take(scheme.Option + "Func")
		}
	}
}

// scheme returns nil for a scheme that has no credential for the client to send.
func (b *builder) scheme(name string, spec *openapi3.SecurityScheme) *Scheme {
	if spec == nil {
		return nil
	}
	scheme := &Scheme{Doc: spec.Description}
	scheme.Name, scheme.At, scheme.Prefix = name, descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}, "Bearer "
	switch kind := strings.ToLower(spec.Type); {
	case kind == "mutualtls":
		return nil
	case kind == "oauth2", kind == "openidconnect", kind == "http" && strings.EqualFold(cmp.Or(spec.Scheme, "bearer"), "bearer"):
	case kind == "http" && strings.EqualFold(spec.Scheme, "basic"):
		scheme.Prefix, scheme.Password = "Basic ", true
	case kind == "http":
		scheme.Prefix = spec.Scheme + " "
	case kind == "apikey" && spec.Name != "" && locations[spec.In] != 0 && spec.In != "path":
		scheme.At, scheme.Prefix = descriptor.Place{In: locations[spec.In], Name: spec.Name}, ""
	default:
		b.warn(below("/components/securitySchemes", name), "security scheme", "%q does not say where its credential goes, so it gets no option", name)
		return nil
	}
	return scheme
}

// checkSchemesAreUsed warns of a document whose options would all do nothing.
func (b *builder) checkSchemesAreUsed() {
	used := len(b.doc.API.Security) > 0 || slices.ContainsFunc(b.operations, func(op *operation) bool { return op.spec.Security != nil })
	if len(b.api.Schemes) > 0 && !used {
		name := b.api.Schemes[0].Name
		b.warn(below("/components/securitySchemes", name), "security scheme",
			"no operation names a scheme, so no credential is sent; to send this one, add the overlay action {target: $, update: {security: [{%s: []}]}}", jsonString(name))
	}
}

func (b *builder) decideSecurity(op *operation) {
	requirements := b.doc.API.Security
	if op.spec.Security != nil {
		requirements = *op.spec.Security
	}
	for _, requirement := range requirements {
		var all []*Scheme
		for _, name := range sortedKeys(requirement) {
			if scheme := b.schemes[name]; scheme != nil {
				all = append(all, scheme)
			}
		}
		if all != nil && !slices.ContainsFunc(op.Security, func(known []*Scheme) bool { return slices.Equal(known, all) }) {
			op.Security = append(op.Security, all)
		}
	}
}
