package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func (e *emitter) resumableUpload(op *contract.Operation) jen.Code {
	result, bound, declaration := e.from(uploadPackage, "Receipt"), e.runtime("UploadByTus").Call(call(op)), jen.Null()
	doc := op.Upload.Method + " is [Client." + op.Name + "] and all that follows it, as an\n" +
		"upload that survives broken connections and can be resumed.\n"
	if p := op.Upload.Parts; p != nil {
		name := "upload" + op.Name
		result = jen.Id(p.Complete.Operation.ResultName)
		bound = e.runtime("UploadInParts").Index(result).Call(call(op), jen.Op("&").Id(name))
		declaration = jen.Line().Line().Var().Id(name).Op("=").Add(e.spread(parts(p)))
		doc += "Its result is that of [Client." + p.Complete.Operation.Name + "].\n"
	}
	doc += "What params says of the source's size and digest is filled in from the source."
	return jen.Line().Add(documented(doc, deprecation(op.Deprecated))).
		Add(clientMethod(op.Upload.Method, e.arguments(op)...)).Op("*").Add(e.from(uploadPackage, "Upload")).Index(result).
		Block(jen.Return(bound)).
		Add(declaration)
}

func parts(p *contract.Parts) descriptor.Parts {
	out := p.Places
	for into, step := range map[*descriptor.Request]*contract.Step{
		&out.Part.Request: p.Part, &out.Describe.Request: p.Describe, &out.Status.Request: p.Status,
		&out.Complete.Request: p.Complete, &out.Abort.Request: p.Abort,
	} {
		if step != nil {
			*into = request(step)
		}
	}
	return out
}
