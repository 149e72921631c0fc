package contract

import (
	"cmp"
	"go/token"
	"go/types"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// parameter is a declared parameter.
type parameter struct {
	*openapi3.Parameter
	at      descriptor.Place
	node    *node
	pointer string
	asJSON  bool
	managed bool // the runtime sends it, so it is no field
}

var locations = map[string]descriptor.Location{
	"path": descriptor.InPath, "query": descriptor.InQuery, "header": descriptor.InHeader, "cookie": descriptor.InCookie,
}

// transportHeaders follow from the body and the replies, whatever the document says.
var transportHeaders = []string{"accept", "content-type", "content-length", "transfer-encoding", "host", "connection"}

func (b *builder) readParameters(op *operation) {
	_, query, _ := strings.Cut(op.Template, "?")
	fixed, _ := url.ParseQuery(query)
	for _, i := range byNameAndPlace(op.spec.Parameters) {
		ref := op.spec.Parameters[i]
		p := &parameter{Parameter: ref.Value, at: descriptor.Place{In: locations[ref.Value.In], Name: ref.Value.Name}}
		word := cmp.Or(chosenName(p.Extensions), goname.Words(p.Name))
		var name *label
		name, p.pointer = home(ref.Ref, "Param", op.label.child(word), below(op.pointer, "parameters", strconv.Itoa(i)))
		b.parameterNames[p.pointer] = below(op.pointer, "parameters", p.Name, p.In)
		if p.at.In == 0 {
			b.fail(p.pointer, "parameter", "a parameter cannot be in %q", p.In)
			continue
		}
		schema, pointer := p.Schema, p.pointer+"/schema"
		for media, content := range p.Content {
			schema, pointer, p.asJSON = content.Schema, below(p.pointer, "content", media, "schema"), isJSON(media)
		}
		p.node = b.node(schema, name, pointer)
		if p.node.component == "" {
			p.node.property = true
		}
		p.managed = p.at.In == descriptor.InHeader && slices.Contains(transportHeaders, strings.ToLower(p.Name)) ||
			p.at.In == descriptor.InQuery && fixed.Has(p.Name)
		b.readExtensions(p.Extensions, p.pointer, onParameter)
		op.parameters = append(op.parameters, p)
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

var parameterPointer = regexp.MustCompile(`^/paths/[^/]*/\w+/parameters/\d+`)

// unordered returns a pointer with a parameter's name in place of its index, so
// that moving a parameter decides no clash of names.
func (b *builder) unordered(pointer string) string {
	prefix := parameterPointer.FindString(pointer)
	return b.parameterNames[prefix] + pointer[len(prefix):]
}

// parameter returns the parameter at a place, or nil.
func (op *operation) parameter(at descriptor.Place) *parameter {
	for _, p := range op.parameters {
		if SamePlace(p.at, at) {
			return p
		}
	}
	return nil
}

// SamePlace reports whether two places are one. The case of a header does not count.
func SamePlace(x, y descriptor.Place) bool {
	return x == y || x.In == descriptor.InHeader && y.In == descriptor.InHeader && strings.EqualFold(x.Name, y.Name)
}

// decideParams makes arguments and fields of the parameters that are the caller's to give.
func (b *builder) decideParams(op *operation) {
	var arguments, fields goname.Scope
	arguments.Reserve("c", "ctx", "params", "ifMatch", "opts", "runtime", "descriptor", "impl", "context", "iter", "io", "download", "upload", "op"+op.Name)
	for _, match := range pathVariable.FindAllStringSubmatch(op.Template, -1) {
		at := descriptor.Place{In: descriptor.InPath, Name: match[1]}
		if slices.ContainsFunc(op.PathParams, func(p *Param) bool { return p.At == at }) {
			continue
		}
		param := &Param{At: at, Type: &Type{Kind: String}, Required: true}
		name := at.Name
		if p := op.parameter(at); p != nil {
			param, name = b.param(op, p), cmp.Or(chosenName(p.Extensions), name)
		}
		if name = goname.Local(name); token.IsKeyword(name) || types.Universe.Lookup(name) != nil || token.IsExported(name) {
			name = "the" + goname.Exported(name)
		}
		param.Name = arguments.Take(name)
		op.PathParams = append(op.PathParams, param)
	}

	fields.Reserve("Body", "BodyForm", "BodyMultipart", "BodyRaw")
	for _, p := range op.parameters {
		if p.managed || p.at.In == descriptor.InPath {
			continue
		}
		param := b.param(op, p)
		claim := withChosenName(nameClaim(&param.Name, "", p.Name), p.Extensions)
		if claim.Else == claim.Want {
			claim.Else += goname.Words(p.In)
		}
		if p.at.In != descriptor.InQuery {
			claim.Rank *= 2
		}
		fields.Add(claim)
		op.Params = append(op.Params, param)
	}
	fields.Settle()
}

func (b *builder) param(op *operation, p *parameter) *Param {
	param := &Param{
		At: p.at, Type: b.typeOf(p.node), Required: p.Required || p.at.In == descriptor.InPath,
		Doc: p.Description, Deprecated: p.Deprecated,
	}
	if p.node.component == "" {
		param.Doc = cmp.Or(param.Doc, b.shape(p.node).doc)
	}
	if param.Type.Kind == File || param.Type.Kind == Raw && !p.asJSON && b.shape(p.node).saysNothing() {
		param.Type = &Type{Kind: String}
	}
	flags := styleFlags(p.Style, p.Explode, p.AllowReserved, p.at.In == descriptor.InQuery || p.at.In == descriptor.InCookie)
	if p.asJSON {
		flags = []string{"json"}
	}
	// A scheme that sends the same header makes the parameter only another way to give it.
	credential := slices.ContainsFunc(slices.Concat(op.Security...), func(s *Scheme) bool { return SamePlace(s.At, p.at) })
	if credential {
		param.Required = false
	}
	if credential || strings.EqualFold(p.Name, "Authorization") || p.Extensions["x-tenaz-secret"] == true {
		flags = append(flags, "secret")
	}
	if !param.Required {
		param.Type = optional(param.Type)
	} else if param.Type.canBeNil() {
		flags = append(flags, "required")
	}
	param.Style = strings.Join(flags, ",")
	return param
}

// styleFlags returns the parts of a style tag, leaving out what is the default.
func styleFlags(style string, explode *bool, reserved, formByDefault bool) []string {
	usual := "simple"
	if formByDefault {
		usual = "form"
	}
	known := []string{"form", "simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"}
	if !slices.Contains(known, style) {
		style = usual
	}
	flags := []string{style}
	if style == usual {
		flags[0] = ""
	}
	switch {
	case explode == nil, style == "deepObject":
	case *explode && style != "form":
		flags = append(flags, "explode")
	case !*explode && style == "form":
		flags = append(flags, "flat")
	}
	if reserved {
		flags = append(flags, "reserved")
	}
	return flags
}
