package operations

import (
	"cmp"
	"go/token"
	"go/types"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Parameter is a declared parameter.
type Parameter struct {
	*openapi3.Parameter
	At      descriptor.Place
	Written *schemas.Written
	Pointer string
	asJSON  bool
	Managed bool // the runtime sends it, so it is no field
}

// transportHeaders follow from the body and the replies, whatever the document says.
var transportHeaders = []string{"accept", "content-type", "content-length", "transfer-encoding", "host", "connection"}

func (d *Decider) readParameters(op *Operation) {
	_, query, _ := strings.Cut(op.Template, "?")
	fixed, _ := url.ParseQuery(query)
	for _, i := range byNameAndPlace(op.Spec.Parameters) {
		ref := op.Spec.Parameters[i]
		p := &Parameter{Parameter: ref.Value, At: descriptor.Place{In: contract.Locations[ref.Value.In], Name: ref.Value.Name}}
		word := cmp.Or(schemas.ChosenName(p.Extensions), goname.Words(p.Name))
		var name *schemas.Label
		name, p.Pointer = Home(ref.Ref, "Param", op.Label.Child(word), jsonptr.Below(op.Pointer, "parameters", strconv.Itoa(i)))
		d.models.ParameterNames[p.Pointer] = jsonptr.Below(op.Pointer, "parameters", p.Name, p.In)
		if p.At.In == 0 {
			d.doc.Fail(p.Pointer, "parameter", "a parameter cannot be in %q", p.In)
			continue
		}
		schema, pointer := p.Schema, p.Pointer+"/schema"
		for media, content := range p.Content {
			schema, pointer, p.asJSON = content.Schema, jsonptr.Below(p.Pointer, "content", media, "schema"), IsJSONMedia(media)
		}
		p.Written = d.schemas.Written(schema, name, pointer)
		for media := range p.Content {
			if !p.asJSON && d.isComposite(p.Written) {
				d.doc.Warn(pointer, "parameter encoding", "%s cannot be written as %s, and is sent in the default style", p.Name, media)
			}
		}
		if p.Written.Component == "" {
			p.Written.Property = true
		}
		p.Managed = p.At.In == descriptor.InHeader && slices.Contains(transportHeaders, strings.ToLower(p.Name)) ||
			p.At.In == descriptor.InQuery && fixed.Has(p.Name)
		d.ext.CheckNames(p.Extensions, p.Pointer, extension.OnParameter)
		op.Parameters = append(op.Parameters, p)
	}
}

// byNameAndPlace returns the indexes of parameters in an order that is not the document's.
func byNameAndPlace(list openapi3.Parameters) []int {
	order := make([]int, len(list))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(list[i].Value.Name, list[j].Value.Name), cmp.Compare(list[i].Value.In, list[j].Value.In))
	})
	return order
}

// ParameterAt returns the parameter at a place, or nil.
func (op *Operation) ParameterAt(at descriptor.Place) *Parameter {
	for _, p := range op.Parameters {
		if contract.SamePlace(p.At, at) {
			return p
		}
	}
	return nil
}

// DecideParams makes arguments and fields of the parameters that are the caller's to give.
func (d *Decider) DecideParams(op *Operation) {
	var arguments, fields goname.Scope
	arguments.Reserve("c", "ctx", "params", "ifMatch", "opts", "result", "err", "runtime", "descriptor", "impl", "context", "iter", "io", "download", "upload", "op"+op.Name)
	for _, match := range load.PathVariable.FindAllStringSubmatch(op.Template, -1) {
		at := descriptor.Place{In: descriptor.InPath, Name: match[1]}
		if slices.ContainsFunc(op.PathParams, func(p *contract.Param) bool { return p.At == at }) {
			continue
		}
		param := &contract.Param{At: at, Type: &contract.Type{Kind: contract.String}, Required: true}
		name := at.Name
		if p := op.ParameterAt(at); p != nil {
			param, name = d.param(op, p), cmp.Or(schemas.ChosenName(p.Extensions), name)
		}
		if name = goname.Local(name); token.IsKeyword(name) || types.Universe.Lookup(name) != nil || token.IsExported(name) {
			name = "the" + goname.Exported(name)
		}
		param.Name = arguments.Take(name)
		op.PathParams = append(op.PathParams, param)
	}

	fields.Reserve("Body", "BodyForm", "BodyMultipart", "BodyRaw")
	for _, p := range op.Parameters {
		if p.Managed || p.At.In == descriptor.InPath {
			continue
		}
		param := d.param(op, p)
		claim := models.WithChosenName(models.NameClaim(&param.Name, "", p.Name), p.Extensions)
		if claim.Else == claim.Want {
			claim.Else += goname.Words(p.In)
		}
		if p.At.In != descriptor.InQuery {
			claim.Rank *= 2
		}
		fields.Add(claim)
		op.Params = append(op.Params, param)
	}
	fields.Settle()
	d.decideFurtherBodies(op, &fields)
	d.decideHeaders(op)
	d.models.Fill()
}

func (d *Decider) param(op *Operation, p *Parameter) *contract.Param {
	param := &contract.Param{
		At: p.At, Type: d.models.TypeOf(p.Written), Required: p.Required || p.At.In == descriptor.InPath,
		Doc: p.Description, Deprecated: p.Deprecated, Limits: d.schemas.Limits(p.Written),
	}
	if p.Written.Component == "" {
		param.Doc = cmp.Or(param.Doc, d.schemas.Merged(p.Written).Doc)
	}
	if param.Type.Kind == contract.File || param.Type.Kind == contract.Raw && !p.asJSON && d.schemas.Merged(p.Written).SaysNothing() {
		param.Type = &contract.Type{Kind: contract.String}
	}
	flags := styleFlags(p.Style, p.Explode, p.AllowReserved, p.At.In == descriptor.InQuery || p.At.In == descriptor.InCookie)
	if p.asJSON {
		flags = []string{"json"}
	}
	if p.At.In == descriptor.InPath && !p.asJSON && (p.AllowReserved || p.Extensions["x-ms-skip-url-encoding"] == true || p.Extensions["x-multi-segment"] == true) {
		flags = append(flags, "segments")
	}
	// A scheme that sends the same header makes the parameter only another way to give it.
	credential := slices.ContainsFunc(slices.Concat(op.Security...), func(s *contract.Scheme) bool { return contract.SamePlace(s.At, p.At) })
	if credential {
		param.Required = false
	}
	if credential || strings.EqualFold(p.Name, "Authorization") || p.Extensions["x-tenaz-secret"] == true {
		flags = append(flags, "secret")
	}
	if !param.Required {
		param.Type = models.Optional(param.Type)
	} else if param.Type.CanBeNil() {
		flags = append(flags, "required")
	}
	if constant := d.schemas.Constant(p.Written); param.Required && constant != "" {
		flags = append(flags, "const="+constant)
	}
	param.Style = strings.Join(flags, ",")
	return param
}

func (d *Decider) isComposite(w *schemas.Written) bool {
	return d.schemas.Merged(w).Types&(schemas.TypeObject|schemas.TypeArray) != 0
}

// styleFlags returns the parts of a style tag, leaving out what is the default.
func styleFlags(style string, explode *bool, reserved, formByDefault bool) []string {
	usual := "simple"
	if formByDefault {
		usual = "form"
	}
	known := []string{"form", "simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject", "cookie"}
	if !slices.Contains(known, style) {
		style = usual
	}
	flags := []string{style}
	if style == usual {
		flags[0] = ""
	}
	switch {
	case explode == nil, style == "deepObject":
	case *explode && style != "form" && style != "cookie":
		flags = append(flags, "explode")
	case !*explode && (style == "form" || style == "cookie"):
		flags = append(flags, "flat")
	}
	if reserved {
		flags = append(flags, "reserved")
	}
	return flags
}

// PointerOf returns where op declares a place of its request.
func (op *Operation) PointerOf(at descriptor.Place) string {
	if p := op.ParameterAt(at); p != nil {
		return p.Pointer
	}
	return op.Pointer + "/requestBody"
}
