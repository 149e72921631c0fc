package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func (e *emitter) operations() (declarations []declaration) {
	for _, op := range e.api.Operations {
		source := e.declare(op.Name, e.method(op), e.paramsStruct(op), e.resultStruct(op), e.descriptor(op), e.transfers(op), e.iterators(op), e.wait(op))
		declarations = append(declarations, source)
	}
	return declarations
}

// documented starts a declaration or field with its comment.
func documented(paragraphs ...string) *jen.Statement { return jen.Id(comment(paragraphs...)) }

func descriptorName(op *contract.Operation) string { return "op" + op.Name }

func (e *emitter) method(op *contract.Operation) jen.Code {
	do := e.runtime("Do").Call(jen.Id("ctx"), call(op), jen.Id("opts"), jen.New(jen.Id(op.ResultName)))
	return jen.Line().Add(documented(e.methodDoc(op)...)).
		Add(clientMethod(op.Name, e.callArguments(op)...)).Params(jen.Op("*").Id(op.ResultName), jen.Error()).
		Block(jen.Id("result, err :=").Add(do), jen.Return(jen.Id("result.(*"+op.ResultName+")"), jen.Err()))
}

func clientMethod(name string, arguments ...jen.Code) *jen.Statement {
	return jen.Func().Params(jen.Id("c").Op("*").Id("Client")).Id(name).Params(arguments...)
}

// arguments returns the path values and params of op, and its precondition if it needs one.
func (e *emitter) arguments(op *contract.Operation) (list []jen.Code) {
	for _, p := range op.PathParams {
		list = append(list, jen.Id(p.Name).Add(e.goType(p.Type)))
	}
	list = append(list, jen.Id("params").Op("*").Id(op.ParamsName))
	if op.IfMatch != nil && op.IfMatch.Required {
		list = append(list, jen.Id("ifMatch").Add(e.runtime("Precondition")))
	}
	return list
}

// callArguments returns the arguments of op between a context and call options.
func (e *emitter) callArguments(op *contract.Operation) []jen.Code {
	return slices.Concat([]jen.Code{jen.Id("ctx").Qual("context", "Context")}, e.arguments(op), []jen.Code{jen.Id("opts").Op("...").Add(e.runtime("CallOption"))})
}

// call returns the impl.Call of op, from the names in arguments.
func call(op *contract.Operation) *jen.Statement {
	values := []jen.Code{jen.Op("&").Id(descriptorName(op)), jen.Id("params")}
	for _, p := range op.PathParams {
		values = append(values, jen.Id(p.Name))
	}
	code := jen.Id("c.core.Call").Call(values...)
	if op.IfMatch != nil && op.IfMatch.Required {
		code.Dot("If").Call(jen.Id("ifMatch"))
	}
	return code
}

var locationTags = map[descriptor.Location]string{descriptor.InQuery: "query", descriptor.InHeader: "header", descriptor.InCookie: "cookie"}

func (e *emitter) taggedField(p *contract.Param) jen.Code {
	tag := locationTags[p.At.In] + ":" + strconv.Quote(p.At.Name)
	if p.Style != "" {
		tag += " style:" + strconv.Quote(p.Style)
	}
	return documented(p.Doc, deprecation(p.Deprecated)).Id(p.Name).Add(e.goType(p.Type)).Id(quote(tag))
}

func (e *emitter) paramsStruct(op *contract.Operation) jen.Code {
	var fields []jen.Code
	for _, p := range op.Params {
		fields = append(fields, e.taggedField(p))
	}
	for _, body := range op.Bodies {
		media := ""
		if len(op.Bodies) > 1 {
			media = fmt.Sprintf("%s is sent as %s. Set only one form of the body.", body.Field, oneLine(body.Media))
		}
		fields = append(fields, documented(media, body.Doc).Id(body.Field).Add(e.goType(body.Type)))
	}
	if op.Remove != "" {
		doc := op.Remove + ` lists the JSON pointers, such as "/name", of the members that the merge patch sends as null.`
		fields = append(fields, documented(doc).Id(op.Remove).Index().String())
	}
	doc := fmt.Sprintf("%s is the input of [Client.%s].", op.ParamsName, op.Name)
	return jen.Line().Add(documented(doc)).Type().Id(op.ParamsName).Struct(fields...)
}

func (e *emitter) resultStruct(op *contract.Operation) jen.Code {
	fields := []jen.Code{e.runtime("Meta")}
	for _, result := range op.Results {
		fields = append(fields, documented(result.Doc).Id(result.Field).Add(e.goType(result.Type)))
	}
	if op.Headers != nil {
		// The struct has no name, so it takes none from the package, and the linker keeps one of those that are alike.
		var headers []jen.Code
		for _, header := range op.Headers {
			headers = append(headers, e.taggedField(header))
		}
		fields = append(fields, documented("Headers are nil where absent or unreadable.").Id("Headers").Struct(headers...))
	}
	doc := fmt.Sprintf("%s is the result of [Client.%s].", op.ResultName, op.Name)
	return jen.Line().Add(documented(doc)).Type().Id(op.ResultName).Struct(fields...)
}

// descriptor writes the descriptor.Operation of op in three lines: where it goes,
// what makes it safe, and what travels.
func (e *emitter) descriptor(op *contract.Operation) jen.Code {
	var route, safety, wire []jen.Code
	set := func(line *[]jen.Code, name string, isSet bool, value func() jen.Code) {
		if isSet {
			*line = append(*line, member(name, value()))
		}
	}
	plain := func(value any) func() jen.Code { return func() jen.Code { return e.literal(value) } }
	shared := func(prefix string, value any) func() jen.Code {
		return func() jen.Code { return e.share(prefix, e.literal(value)) }
	}
	var styles []string
	for _, p := range op.PathParams {
		styles = append(styles, p.Style)
	}
	var bodies []descriptor.BodyForm
	for _, body := range op.Bodies {
		bodies = append(bodies, body.BodyForm)
	}
	set(&route, "ID", true, plain(op.ID))
	set(&route, "Method", true, plain(op.Method))
	set(&route, "Path", true, plain(op.Template))
	set(&route, "PathStyles", strings.Join(styles, "") != "", plain(styles))
	set(&route, "Servers", op.Servers != nil, shared("servers", op.Servers))
	set(&safety, "Retry", op.Retry != descriptor.RetryNever, plain(op.Retry))
	set(&safety, "Never", op.Never, plain(true))
	set(&safety, "Repeats", op.Repeats != nil, shared("repeats", op.Repeats))
	set(&safety, "Key", op.Key != nil, func() jen.Code { return e.share("key", e.literal(&op.Key.Key)) })
	set(&safety, "IfMatch", op.IfMatch != nil, plain(op.IfMatch))
	set(&safety, "ETag", op.ETag, plain(true))
	set(&safety, "ETagFrom", op.ETagFrom.In != 0, plain(op.ETagFrom))
	set(&safety, "Security", op.Security != nil, func() jen.Code { return e.share("security", e.security(op)) })
	set(&wire, "Bodies", bodies != nil, shared("bodies", bodies))
	set(&wire, "BodyRequired", op.BodyRequired, plain(true))
	set(&wire, "Accept", op.Accept != "", plain(op.Accept))
	set(&wire, "Replies", true, func() jen.Code { return e.share("replies", e.replies(op.Replies)) })
	set(&wire, "Errors", op.Errors != nil, func() jen.Code { return e.share("errors", e.envelope(op.Errors)) })
	return jen.Line().Var().Id(descriptorName(op)).Op("=").Add(e.typeOf(descriptor.Operation{})).Add(lines(jen.List(route...), jen.List(safety...), jen.List(wire...)))
}

// replies writes each expected body once, as it may list hundreds of properties.
func (e *emitter) replies(replies []descriptor.Reply) jen.Code {
	return e.typeOf([]descriptor.Reply{}).ValuesFunc(func(list *jen.Group) {
		for _, reply := range replies {
			expected := reply.Expect
			reply.Expect = nil
			members := e.membersOf(reflect.ValueOf(reply))
			if expected != nil {
				if e.expected[expected] == nil {
					e.expected[expected] = e.share("expected", e.literal(expected))
				}
				members = append(members, member("Expect", e.expected[expected]))
			}
			list.Values(members...)
		}
	})
}

func schemeName(scheme *contract.Scheme) string { return "scheme" + scheme.Option }

func (e *emitter) security(op *contract.Operation) jen.Code {
	return e.typeOf([][]*descriptor.Scheme{}).ValuesFunc(func(alternatives *jen.Group) {
		for _, all := range op.Security {
			alternatives.ValuesFunc(func(schemes *jen.Group) {
				for _, scheme := range all {
					schemes.Op("&").Id(schemeName(scheme))
				}
			})
		}
	})
}

func (e *emitter) envelope(from *contract.Envelope) jen.Code {
	envelope := &descriptor.Envelope{Codes: from.Codes, Message: from.Message, RequestID: from.RequestID, Field: from.Field}
	for _, body := range from.Bodies {
		envelope.Bodies = append(envelope.Bodies, descriptor.ErrorBody{Status: body.Status, Type: e.nilPointer(body.Type)})
	}
	return e.literal(envelope)
}
