package emit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/impl"
)

func (e *emitter) title() string { return cmp.Or(oneLine(e.api.Title), "an API") }

// client writes what belongs to no one operation or model.
func (e *emitter) client() string {
	code := slices.Concat(e.constructor(), e.credentials(), e.codes(), e.descriptors())
	for i, declaration := range code {
		code[i] = jen.Line().Add(declaration)
	}
	return render(code...) + "\n"
}

func (e *emitter) constructor() []jen.Code {
	base := "baseURL is the server's address, with any path that precedes those of the operations."
	if len(e.api.Servers) == 1 {
		base += "\nAn empty one stands for " + oneLine(e.api.Servers[0].URL) + "."
	}
	return []jen.Code{
		documented("If one of these does not compile, its type says what to do.").Const().Defs(
			jen.Id("_").Op("=").Id("impl.RuntimeIsTooOld_UpgradeItWithGoGetOrVendorItAgain").Call(jen.Id("impl.NewestFormat").Op("-").Lit(impl.NewestFormat)),
			jen.Id("_").Op("=").Id("impl.GeneratedCodeIsTooOld_RunGoGenerate").Call(jen.Lit(impl.NewestFormat).Op("-").Id("impl.OldestFormat")),
		),
		documented("Client calls " + e.title() + ". It is safe for concurrent use.").
			Type().Id("Client").Struct(jen.Id("core").Id("*impl.Client")),
		documented("New returns a client. "+base).
			Func().Id("New").Params(jen.Id("baseURL").String(), jen.Id("opts").Id("...runtime.ClientOption")).Params(jen.Id("*Client"), jen.Error()).
			Block(
				jen.List(jen.Id("core"), jen.Err()).Op(":=").Id("impl.NewClient").Call(jen.Id("&apiDescriptor"), jen.Id("baseURL"), jen.Id("opts")),
				jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
				jen.Return(jen.Id("&Client").Values(jen.Id("core")), jen.Nil()),
			),
		documented("Recover sends again, under their keys, the journal's calls whose outcome is unknown.").
			Add(clientMethod("Recover", jen.Id("ctx").Id("context.Context"))).Id("iter.Seq2[runtime.Recovered, error]").
			Block(jen.Return(jen.Id("impl.Recover").Call(jen.Id("ctx"), jen.Id("c.core")))),
		documented("NewKey returns a random key in the grammar of an operation, for runtime.WithKey.\nIt returns \"\", which no call accepts, if no such operation takes a key.").
			Func().Id("NewKey").Params(jen.Id("operationID").String()).String().
			Block(jen.Return(jen.Id("impl.NewKey").Call(jen.Id("&apiDescriptor"), jen.Id("operationID")))),
	}
}

func (e *emitter) credentials() (code []jen.Code) {
	for _, scheme := range e.api.Schemes {
		option := func(doc, name, constructor string, argumentType jen.Code, arguments ...jen.Code) {
			code = append(code, documented(name+" "+doc, scheme.Doc).
				Func().Id(name).Params(jen.List(arguments...).Add(argumentType)).Id("runtime.ClientOption").
				Block(jen.Return(jen.Id(constructor).Call(jen.Op("&").Id(schemeName(scheme)), jen.List(arguments...)))))
		}
		place := " in " + oneLine(scheme.At.Name) + "."
		if scheme.Password {
			option("sends a user and password"+place, scheme.Option, "impl.WithPassword", jen.String(), jen.Id("user"), jen.Id("password"))
			continue
		}
		option("sends a credential"+place, scheme.Option, "impl.WithCredential", jen.String(), jen.Id("credential"))
		option("asks get, at every attempt, for the credential to send"+place, scheme.FuncOption, "impl.WithCredentialFunc",
			jen.Id("func(context.Context) (string, error)"), jen.Id("get"))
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
			Block(jen.Return(jen.Id("Code").Call(jen.Id("runtime.CodeOf").Call(jen.Err())))),
	}
	if len(e.api.Codes) == 0 {
		return code
	}
	return append(code, documented("The codes that the document lists.").Const().DefsFunc(func(constants *jen.Group) {
		for _, c := range e.api.Codes {
			constants.Id(c.Name).Id("Code").Op("=").Add(literal(c.Value))
		}
	}))
}

func (e *emitter) descriptors() []jen.Code {
	var keyed, api []jen.Code
	for _, op := range slices.DeleteFunc(slices.Clone(e.api.Operations), func(op *contract.Operation) bool { return op.Key == nil }) {
		keyed = append(keyed, jen.Op("&").Id(descriptorName(op)))
	}
	if e.api.Servers != nil {
		api = append(api, member("Servers", literal(e.api.Servers)))
	}
	if keyed != nil {
		api = append(api, member("Keyed", jen.Id("[]*descriptor.Operation").Add(lines(keyed...))))
	}
	code := []jen.Code{jen.Var().Id("apiDescriptor").Op("=").Id("descriptor.API").Add(lines(api...))}
	for _, scheme := range e.api.Schemes {
		code = append(code, jen.Var().Id(schemeName(scheme)).Op("=").Add(literal(scheme.Scheme)))
	}
	for _, name := range slices.Sorted(maps.Keys(e.shared)) {
		code = append(code, jen.Var().Id(name).Op("=").Id(e.shared[name]))
	}
	return code
}
