package emit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/impl"
)

func (e *emitter) title() string { return cmp.Or(oneLine(e.api.Title), "an API") }

// client writes what belongs to no one operation or model.
func (e *emitter) client() declaration {
	code := slices.Concat(e.constructor(), e.credentials(), e.codes(), e.descriptors())
	for i, declaration := range code {
		code[i] = jen.Line().Add(declaration)
	}
	client := e.declare("", code...)
	for _, shared := range e.shared {
		client.imports = append(client.imports, shared.imports...)
	}
	return client
}

func (e *emitter) constructor() []jen.Code {
	base := "baseURL is the server's address, with any path that precedes those of the operations."
	if len(e.api.Servers) == 1 {
		base += "\nAn empty one stands for " + oneLine(e.api.Servers[0].URL) + "."
	}
	return []jen.Code{
		documented("If one of these does not compile, its type says what to do.").Const().Defs(
			jen.Id("_").Op("=").Add(e.runtime("RuntimeIsTooOld_UpgradeItWithGoGetOrVendorItAgain")).Call(e.runtime("NewestFormat").Op("-").Lit(impl.NewestFormat)),
			jen.Id("_").Op("=").Add(e.runtime("GeneratedCodeIsTooOld_RunGoGenerate")).Call(jen.Lit(impl.NewestFormat).Op("-").Add(e.runtime("OldestFormat"))),
		),
		documented("Client calls " + e.title() + ". It is safe for concurrent use.").
			Type().Id("Client").Struct(jen.Id("core").Op("*").Add(e.runtime("Client"))),
		documented("New returns a client. "+base).
			Func().Id("New").Params(jen.Id("baseURL").String(), jen.Id("opts").Op("...").Add(e.runtime("ClientOption"))).Params(jen.Id("*Client"), jen.Error()).
			Block(
				jen.List(jen.Id("core"), jen.Err()).Op(":=").Add(e.newClient(jen.Id("&apiDescriptor"), jen.Id("baseURL"), jen.Id("opts"))),
				jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
				jen.Return(jen.Id("&Client").Values(jen.Id("core")), jen.Nil()),
			),
		documented("Recover sends again, under their keys, the journal's calls whose outcome is unknown.").
			Add(clientMethod("Recover", jen.Id("ctx").Qual("context", "Context"))).Qual("iter", "Seq2").Types(e.runtime("Recovered"), jen.Error()).
			Block(jen.Return(e.runtime("Recover").Call(jen.Id("ctx"), jen.Id("c.core")))),
		documented("NewKey returns a random key in the grammar of an operation, for runtime.WithKey.\nIt returns \"\", which no call accepts, if no such operation takes a key.").
			Func().Id("NewKey").Params(jen.Id("operationID").String()).String().
			Block(jen.Return(e.runtime("NewKey").Call(jen.Id("&apiDescriptor"), jen.Id("operationID")))),
	}
}

func (e *emitter) credentials() (code []jen.Code) {
	for _, scheme := range e.api.Schemes {
		option := func(doc, name, constructor string, argumentType jen.Code, arguments ...jen.Code) {
			code = append(code, documented(name+" "+doc, scheme.Doc).
				Func().Id(name).Params(jen.List(arguments...).Add(argumentType)).Add(e.runtime("ClientOption")).
				Block(jen.Return(e.runtime(constructor).Call(jen.Op("&").Id(schemeName(scheme)), jen.List(arguments...)))))
		}
		place := " in " + oneLine(scheme.At.Name) + "."
		if scheme.Password {
			option("sends a user and password"+place, scheme.Option, "WithPassword", jen.String(), jen.Id("user"), jen.Id("password"))
			continue
		}
		option("sends a credential"+place, scheme.Option, "WithCredential", jen.String(), jen.Id("credential"))
		option("asks get, at every attempt, for the credential to send"+place, scheme.FuncOption, "WithCredentialFunc",
			jen.Func().Params(jen.Qual("context", "Context")).Params(jen.String(), jen.Error()), jen.Id("get"))
	}
	return code
}

func (e *emitter) codes() []jen.Code {
	text := func(name string) *jen.Statement {
		return jen.Func().Params(jen.Id("c").Id("Code")).Id(name).Params().String().Block(jen.Return(jen.String().Call(jen.Id("c"))))
	}
	code := []jen.Code{
		documented("Code is an error code of the API. Test for one with errors.Is.").Type().Id("Code").String(),
		text("Error"),
		documented("ErrorCode lets a runtime.Error match the code.").Add(text("ErrorCode")),
		documented("CodeOf returns the most specific code in err, listed here or not, or \"\".").
			Func().Id("CodeOf").Params(jen.Err().Error()).Id("Code").
			Block(jen.Return(jen.Id("Code").Call(e.runtime("CodeOf").Call(jen.Err())))),
	}
	if len(e.api.Codes) == 0 {
		return code
	}
	return append(code, documented("The codes that the document lists.").Const().DefsFunc(func(constants *jen.Group) {
		for _, c := range e.api.Codes {
			constants.Id(c.Name).Id("Code").Op("=").Add(e.literal(c.Value))
		}
	}))
}

func (e *emitter) descriptors() []jen.Code {
	var keyed, api []jen.Code
	for _, op := range slices.DeleteFunc(slices.Clone(e.api.Operations), func(op *contract.Operation) bool { return op.Key == nil }) {
		keyed = append(keyed, jen.Op("&").Id(descriptorName(op)))
	}
	if e.api.Servers != nil {
		api = append(api, member("Servers", e.literal(e.api.Servers)))
	}
	if keyed != nil {
		api = append(api, member("Keyed", e.typeOf([]*descriptor.Operation{}).Add(lines(keyed...))))
	}
	code := []jen.Code{jen.Var().Id("apiDescriptor").Op("=").Add(e.typeOf(descriptor.API{})).Add(lines(api...))}
	for _, scheme := range e.api.Schemes {
		code = append(code, jen.Var().Id(schemeName(scheme)).Op("=").Add(e.literal(scheme.Scheme)))
	}
	for _, name := range slices.Sorted(maps.Keys(e.shared)) {
		code = append(code, jen.Var().Id(name).Op("=").Id(e.shared[name].source))
	}
	return code
}
