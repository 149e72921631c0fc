package emit

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// transfers writes the <Op>Verified and <Op>Resumable of op, where it has them.
func (e *emitter) transfers(op *contract.Operation) jen.Code {
	code := jen.Null()
	if op.Resumable != "" {
		code.Add(e.resumableDownload(op))
	}
	if op.Download != nil {
		code.Add(e.verified(op))
	}
	if op.Upload != nil {
		code.Add(e.resumableUpload(op))
	}
	return code
}

func (e *emitter) resumableDownload(op *contract.Operation) jen.Code {
	doc := op.Resumable + " is [Client." + op.Name + "] as a download that survives broken\n" +
		"connections, and checks any digest that the server announces."
	digestHeader := ""
	if d := op.Download; d != nil && d.SHA256.In == descriptor.InHeader {
		digestHeader = d.SHA256.Name
	}
	return jen.Line().Add(documented(doc, deprecation(op.Deprecated))).
		Add(clientMethod(op.Resumable, e.arguments(op)...)).Op("*").Add(e.from(downloadPackage, "Resumable")).
		Block(jen.Return(e.runtime("Resumable").Call(call(op), e.literal(digestHeader)))).Line()
}

func (e *emitter) verified(op *contract.Operation) jen.Code {
	d, name := op.Download, "download"+op.Name
	binding := descriptor.Download{Size: d.Size, SHA256: d.SHA256, ETag: d.ETag, ETagValue: d.ETagValue, Never: d.Never}
	source := "Its size and SHA-256 must be given with runtime.Expect."
	if d.Describe != nil {
		binding.Describe = request(d.Describe)
		source = "Its size and SHA-256 come from [Client." + d.Describe.Operation.Name + "], or from runtime.Expect."
	}
	doc := d.Method + " is [Client." + op.Name + "] as a download that survives broken\n" +
		"connections and succeeds only with the right bytes.\n" + source
	return jen.Line().Add(documented(doc, deprecation(op.Deprecated))).
		Add(clientMethod(d.Method, e.arguments(op)...)).Op("*").Add(e.from(downloadPackage, "Download")).
		Block(jen.Return(e.runtime("Download").Call(call(op), jen.Op("&").Id(name)))).
		Line().Line().Var().Id(name).Op("=").Add(e.spread(binding))
}

func request(s *contract.Step) descriptor.Request {
	return descriptor.Request{
		Operation: &descriptor.Operation{ID: descriptorName(s.Operation)},
		Params:    jen.Id("(*" + s.Operation.ParamsName + ")(nil)"),
		Shared:    s.Shared,
		Fixed:     s.Fixed,
		Never:     s.Never,
	}
}

// spread writes a binding with a line for each field, and the same for the
// steps within it. An operation in it stands for the variable that its ID names.
func (e *emitter) spread(binding any) jen.Code {
	switch binding := binding.(type) {
	case *descriptor.Operation:
		return jen.Op("&").Id(binding.ID)
	case jen.Code:
		return binding
	case descriptor.Wait, descriptor.Download, descriptor.Parts, descriptor.Part, descriptor.Describe, descriptor.Status, descriptor.Complete, descriptor.Step, descriptor.Request:
		var members []jen.Code
		for field, value := range reflect.ValueOf(binding).Fields() {
			if !value.IsZero() {
				members = append(members, member(field.Name, e.spread(value.Interface())))
			}
		}
		return e.typeOf(binding).Add(lines(members...))
	}
	return e.literal(binding)
}
