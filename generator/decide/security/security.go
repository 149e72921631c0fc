// Package security decides where each credential goes, and which an operation accepts.
package security

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Decider holds the schemes of one document.
type Decider struct {
	doc     *document.Document
	All     []*contract.Scheme // sorted by option
	schemes map[string]*contract.Scheme
}

// New names the option of each scheme.
func New(doc *document.Document, names *goname.Scope) *Decider {
	d := &Decider{doc: doc, schemes: map[string]*contract.Scheme{}}
	declared := d.doc.API.Components.SecuritySchemes
	for _, name := range ordered.Keys(declared) {
		spec := declared[name].Value
		if scheme := d.scheme(name, spec); scheme != nil {
			d.schemes[name] = scheme
			d.All = append(d.All, scheme)
			claim := models.NameClaim(&scheme.Option, "With", name)
			if chosen := schemas.ChosenName(spec.Extensions); chosen != "" {
				claim.Want = "With" + chosen
			}
			names.Add(claim)
		}
	}
	names.Settle()
	slices.SortFunc(d.All, func(x, y *contract.Scheme) int { return cmp.Compare(x.Option, y.Option) })
	for _, scheme := range d.All {
		if !scheme.Password {
			scheme.FuncOption = names.Take(scheme.Option + "Func")
		}
	}
	return d
}

// scheme returns nil for a scheme that has no credential for the client to send.
func (d *Decider) scheme(name string, spec *openapi3.SecurityScheme) *contract.Scheme {
	if spec == nil {
		return nil
	}
	scheme := &contract.Scheme{Doc: spec.Description}
	scheme.Name, scheme.At, scheme.Prefix = name, descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}, "Bearer "
	switch kind := strings.ToLower(spec.Type); {
	case kind == "mutualtls":
		return nil
	case kind == "oauth2", kind == "openidconnect", kind == "http" && strings.EqualFold(cmp.Or(spec.Scheme, "bearer"), "bearer"):
	case kind == "http" && strings.EqualFold(spec.Scheme, "basic"):
		scheme.Prefix, scheme.Password = "Basic ", true
	case kind == "http":
		scheme.Prefix = spec.Scheme + " "
	case kind == "apikey" && spec.Name != "" && contract.Locations[spec.In] != 0 && spec.In != "path":
		scheme.At, scheme.Prefix = descriptor.Place{In: contract.Locations[spec.In], Name: spec.Name}, ""
	default:
		d.doc.Warn(jsonptr.Below("/components/securitySchemes", name), "security scheme", "%q does not say where its credential goes, so it gets no option", name)
		return nil
	}
	return scheme
}

// CheckSchemesAreUsed warns of a document whose options would all do nothing.
func (d *Decider) CheckSchemesAreUsed(all []*operations.Operation) {
	used := len(d.doc.API.Security) > 0 || slices.ContainsFunc(all, func(op *operations.Operation) bool { return op.Spec.Security != nil })
	if len(d.All) > 0 && !used {
		name := d.All[0].Name
		d.doc.Warn(jsonptr.Below("/components/securitySchemes", name), "security scheme",
			"no operation names a scheme, so no credential is sent; to send this one, add the overlay action {target: $, update: {security: [{%s: []}]}}", document.JSONString(name))
	}
}

// Decide lists the sets of schemes that op accepts, and their scopes.
func (d *Decider) Decide(op *operations.Operation) {
	requirements := d.doc.API.Security
	if op.Spec.Security != nil {
		requirements = *op.Spec.Security
	}
	for _, requirement := range requirements {
		op.Anonymous = op.Anonymous || len(requirement) == 0
		var all []*contract.Scheme
		var scopes []string
		for _, name := range ordered.Keys(requirement) {
			if scheme := d.schemes[name]; scheme != nil {
				all, scopes = append(all, scheme), append(scopes, requirement[name]...)
			}
		}
		if all == nil {
			continue
		}
		i := slices.IndexFunc(op.Security, func(known []*contract.Scheme) bool { return slices.Equal(known, all) })
		if i < 0 {
			i, op.Security, op.Scopes = len(op.Security), append(op.Security, all), append(op.Scopes, nil)
		}
		op.Scopes[i] = append(op.Scopes[i], scopes)
	}
}
