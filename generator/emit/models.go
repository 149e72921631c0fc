package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oapi-codegen/oapi-codegen/v2/pkg/codegen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/templates"
)

// codegenMutex guards oapi-codegen's global state.
var codegenMutex sync.Mutex

// models renders the models with oapi-codegen, from a flat document in which
// every name and type is already chosen and no text is the user's own.
func (e *emitter) models() ([]declaration, error) {
	schemas := make(openapi3.Schemas, len(e.api.Models))
	imports := map[string][]string{}
	text := &templateText{emitter: e, rendered: map[string]declaration{}}
	for i, m := range e.api.Models {
		schemas[placeholder(i)] = &openapi3.SchemaRef{Value: text.flatSchema(m)}
		imports[m.Name], text.imports = text.imports, nil
	}
	flat := &openapi3.T{OpenAPI: "3.0.3", Paths: openapi3.NewPaths(), Components: &openapi3.Components{Schemas: schemas}}

	codegenMutex.Lock()
	defer codegenMutex.Unlock()
	source, err := codegen.Generate(flat, codegen.Configuration{
		PackageName: e.opts.Package,
		Generate:    codegen.GenerateOptions{Models: true},
		OutputOptions: codegen.OutputOptions{
			SkipPrune: true, SkipFmt: true,
			Naming:        codegen.NamingOptions{ExplicitNames: codegen.ExplicitNamesVerbatim},
			UserTemplates: map[string]string{"typedef.tmpl": templates.Typedef},
		},
	})
	if err != nil {
		return nil, fmt.Errorf("rendering models: %w", err)
	}
	// What precedes the first form feed is oapi-codegen's header.
	var declarations []declaration
	for _, piece := range strings.Split(source, "\f")[1:] {
		if name, text, _ := strings.Cut(piece, "\n"); name != "" {
			declarations = append(declarations, declaration{name, text, imports[name]})
		}
	}
	return declarations, nil
}

// placeholder is a harmless name that sorts as i does.
func placeholder(i int) string { return fmt.Sprintf("n%07d", i) }

var modelKinds = map[contract.ModelKind]string{
	contract.Struct: "struct", contract.Enum: "enum", contract.Union: "union", contract.Defined: "defined", contract.Alias: "alias",
}

// templateNames lists the runtime's names that the template uses for each kind of model.
var templateNames = map[contract.ModelKind][]string{
	contract.Struct: {"MarshalModel", "UnmarshalModel"},
	contract.Union:  {"Union", "UnionOf", "UnionOfType", "UnionAs", "UnionValue"},
}

// templateText turns code into text for the template, and keeps its imports.
type templateText struct {
	*emitter
	rendered map[string]declaration // types and names, most of which recur
	imports  []string               // of the model at hand
}

func (t *templateText) use(d declaration) string {
	t.imports = append(t.imports, d.imports...)
	return d.source
}

func (t *templateText) once(key string, code func() jen.Code) string {
	if _, ok := t.rendered[key]; !ok {
		t.rendered[key] = t.render(code())
		clear(t.aliases)
	}
	return t.use(t.rendered[key])
}

func (t *templateText) ofType(goType *contract.Type) string {
	source := goType.Source(strconv.Quote)
	if !strings.Contains(source, ".") { // most name no package, and rendering has a cost
		return source
	}
	return t.once(source, func() jen.Code { return t.goType(goType) })
}

func (t *templateText) ofName(name string) string {
	return t.once("."+name, func() jen.Code { return t.runtime(name) })
}

func (t *templateText) flatSchema(m *contract.Model) *openapi3.Schema {
	x := map[string]any{"x-go-name": m.Name, "x-kind": modelKinds[m.Kind], "x-doc": comment(m.Doc, deprecation(m.Deprecated))}
	if m.SameAs != nil {
		return t.aliasSchema(m, x)
	}
	for _, name := range templateNames[m.Kind] {
		x[name] = t.ofName(name)
	}
	switch m.Kind {
	case contract.Struct:
		// Not as properties, for which oapi-codegen takes some kilobytes each.
		x["x-go-type"], x["x-fields"] = "struct{}", t.fields(m)
	case contract.Union:
		var variants []variantSource
		for _, v := range m.Variants {
			variants = append(variants, variantSource{v.Accessor, v.Constructor, t.ofType(v.Type), t.use(t.render(t.variant(v)))})
		}
		x["x-of"], x["x-terms"], x["x-owner"] = m.Of, t.terms(m), m.Name
		x["x-go-type"], x["x-variants"], x["Variant"] = "struct{}", variants, t.use(t.render(t.typeOf(descriptor.Variant{})))
	default:
		// Not as an enum: oapi-codegen compares each enum with every other type.
		x["x-go-type"], x["x-constants"] = t.ofType(m.Base), constantsOf(m)
		x["x-aliased"] = m.Base.Kind == contract.Decimal // a new type would lose the methods that make it a number
	}
	return &openapi3.Schema{Extensions: x}
}

// aliasSchema is for a model that shares a type. It keeps its own constants and constructors.
func (t *templateText) aliasSchema(m *contract.Model, x map[string]any) *openapi3.Schema {
	x["x-go-type"], x["x-aliased"], x["x-constants"] = m.SameAs.Name, true, constantsOf(m)
	switch m.Kind {
	case contract.Struct:
		x["x-kind"] = modelKinds[contract.Alias]
	case contract.Union:
		var variants []variantSource
		for _, v := range m.Variants {
			variants = append(variants, variantSource{Constructor: v.Constructor, Type: t.ofType(v.Type)})
		}
		x["x-of"], x["x-terms"], x["x-owner"], x["x-variants"] = m.Of, t.terms(m), m.SameAs.Name, variants
		x["UnionOf"], x["UnionOfType"] = t.ofName("UnionOf"), t.ofName("UnionOfType")
	}
	return &openapi3.Schema{Extensions: x}
}

func constantsOf(m *contract.Model) []contract.Constant {
	constants := make([]contract.Constant, len(m.Values))
	for i, value := range m.Values {
		constants[i] = contract.Constant{Name: value.Name, Literal: value.Literal, Doc: comment(value.Doc)}
	}
	return constants
}

func (t *templateText) fields(m *contract.Model) string {
	var source strings.Builder
	add := func(name, goType, tag, doc string, more ...string) {
		fmt.Fprintf(&source, "%s%s %s %s\n", doc, name, goType, quote("json:"+strconv.Quote(tag)+strings.Join(more, "")))
	}
	for _, field := range m.Fields {
		tag := field.JSON
		if field.OmitZero {
			tag += ",omitzero"
		} else if tag == "-" {
			tag += ",case:strict" // alone it would mean "skip this field"
		}
		var more []string
		if field.ReadOnly {
			more = append(more, ` readOnly:"true"`)
		}
		if field.Conditional {
			more = append(more, ` conditional:"true"`)
		}
		if field.Constant != "" {
			more = append(more, " const:"+strconv.Quote(field.Constant))
		}
		add(field.Name, t.ofType(field.Type), tag, comment(field.Doc, deprecation(field.Deprecated)), more...)
	}
	add("Extra", "map[string]"+t.ofType(m.Extra), ",embed", "\n")
	if slices.ContainsFunc(m.Fields, func(field *contract.Field) bool { return !field.OmitZero }) {
		// The runtime finds this field by its type, so a property keeps the name.
		name := "Lacking"
		for slices.ContainsFunc(m.Fields, func(field *contract.Field) bool { return field.Name == name }) {
			name += "_"
		}
		add(name, t.ofName("Lacking"), "-", "")
	}
	return source.String()
}

// mostTerms is how many types the compiler takes in one constraint.
const mostTerms = 100

// terms returns the constraint that admits the variants of a union.
func (t *templateText) terms(m *contract.Model) string {
	var terms []string
	for _, v := range m.Variants {
		// A type from an overlay may be an interface, or an alias of another variant.
		if v.Type.Kind == contract.External || len(terms) > mostTerms {
			return "any"
		}
		if term := t.ofType(v.Type); !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	if slices.Contains(terms, "int64") {
		terms = append(terms, "int") // for an untyped constant
	}
	if len(terms) == 0 || len(terms) > mostTerms {
		return "any"
	}
	return strings.Join(terms, " | ")
}

type variantSource struct{ Accessor, Constructor, Type, Descriptor string }

func (e *emitter) variant(v *contract.Variant) jen.Code {
	variant := descriptor.Variant{Kinds: v.Kinds, Values: v.Values, Required: v.Required, Fallback: v.Fallback, Common: v.Common}
	for _, tag := range v.Tags {
		variant.Tags = append(variant.Tags, descriptor.Tag(tag))
	}
	if v.Type.Kind == contract.Named && v.Type.Model.Kind == contract.Struct {
		variant.Model = e.nilPointer(v.Type)
	} else {
		variant.Type = e.nilPointer(v.Type)
	}
	return e.literalOf(reflect.ValueOf(variant), false)
}

// nilPointer is how a descriptor names a type.
func (e *emitter) nilPointer(t *contract.Type) jen.Code {
	return jen.Parens(jen.Op("*").Add(e.goType(t))).Call(jen.Nil())
}
