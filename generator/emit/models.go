package emit

import (
	"fmt"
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
	for i, m := range e.api.Models {
		schemas[placeholder(i)] = &openapi3.SchemaRef{Value: e.flatSchema(m)}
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
			declarations = append(declarations, declaration{name, text})
		}
	}
	return declarations, nil
}

// placeholder is a harmless name that sorts as i does.
func placeholder(i int) string { return fmt.Sprintf("n%07d", i) }

var modelKinds = map[contract.ModelKind]string{
	contract.Struct: "struct", contract.Enum: "enum", contract.Union: "union", contract.Defined: "defined", contract.Alias: "alias",
}

func (e *emitter) flatSchema(m *contract.Model) *openapi3.Schema {
	schema := &openapi3.Schema{Extensions: map[string]any{
		"x-go-name": m.Name, "x-kind": modelKinds[m.Kind], "x-doc": comment(m.Doc, deprecation(m.Deprecated)),
	}}
	switch m.Kind {
	case contract.Struct:
		// Not as properties, for which oapi-codegen takes some kilobytes each.
		schema.Extensions["x-go-type"], schema.Extensions["x-fields"] = "struct{}", e.fields(m)
	case contract.Union:
		schema.Extensions["x-go-type"], schema.Extensions["x-variants"] = "impl.Union", e.variants(m)
	default:
		// Not as an enum: oapi-codegen compares each enum with every other type.
		constants := make([]contract.Constant, len(m.Values))
		for i, value := range m.Values {
			constants[i] = contract.Constant{Name: value.Name, Literal: value.Literal, Doc: comment(value.Doc)}
		}
		schema.Extensions["x-go-type"], schema.Extensions["x-constants"] = e.goType(m.Base), constants
	}
	return schema
}

func (e *emitter) fields(m *contract.Model) string {
	var source strings.Builder
	add := func(name, goType, tag, doc string) {
		fmt.Fprintf(&source, "%s%s %s %s\n", doc, name, goType, quote("json:"+strconv.Quote(tag)))
	}
	for _, field := range m.Fields {
		tag := field.JSON
		if field.OmitZero {
			tag += ",omitzero"
		} else if tag == "-" {
			tag += ",case:strict" // alone it would mean "skip this field"
		}
		add(field.Name, e.goType(field.Type), tag, comment(field.Doc, deprecation(field.Deprecated)))
	}
	add("Extra", "map[string]"+e.goType(m.Extra), ",embed", "\n")
	if slices.ContainsFunc(m.Fields, func(field *contract.Field) bool { return !field.OmitZero }) {
		// The runtime finds this field by its type, so a property keeps the name.
		name := "Lacking"
		for slices.ContainsFunc(m.Fields, func(field *contract.Field) bool { return field.Name == name }) {
			name += "_"
		}
		add(name, "runtime.Lacking", "-", "")
	}
	return source.String()
}

type variantSource struct{ Accessor, Constructor, Type, Descriptor string }

func (e *emitter) variants(m *contract.Model) (list []variantSource) {
	for _, v := range m.Variants {
		variant := descriptor.Variant{Kinds: v.Kinds, Values: v.Values, Required: v.Required, Common: v.Common}
		for _, tag := range v.Tags {
			variant.Tags = append(variant.Tags, descriptor.Tag(tag))
		}
		if v.Type.Kind == contract.Named && v.Type.Model.Kind == contract.Struct {
			variant.Model = e.nilPointer(v.Type)
		}
		source := strings.TrimPrefix(render(literal(variant)), "descriptor.Variant")
		list = append(list, variantSource{v.Accessor, v.Constructor, e.goType(v.Type), source})
	}
	return list
}

// nilPointer is how a descriptor names a type.
func (e *emitter) nilPointer(t *contract.Type) jen.Code {
	return jen.Parens(jen.Op("*").Id(e.goType(t))).Call(jen.Nil())
}
