package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// iterators writes the methods that range over an operation's items or events.
func (e *emitter) iterators(op *contract.Operation) jen.Code {
	code := jen.Null()
	method := func(name, doc, yields, function, of string, descriptor jen.Code) {
		code.Line().Line().Add(documented(name+" "+doc, deprecation(op.Deprecated))).
			Add(clientMethod(name, e.callArguments(op)...)).Id("iter.Seq2").Types(jen.Id(yields), jen.Error()).
			Block(jen.Return(jen.Id(function).Types(jen.Id(of)).Call(jen.Id("ctx"), call(op), descriptor, jen.Id("opts"))))
	}
	if pages := op.Pages; pages != nil {
		doc := fmt.Sprintf("yields the items of [Client.%s], fetching each page when it is reached.\nAn error ends the list.", op.Name)
		item := e.goType(pages.Item)
		method(pages.Method, doc, item, "impl.All", item, e.share("pages", literal(pages.Pages)))
	}
	if events := op.Events; events != nil {
		doc := fmt.Sprintf("calls [Client.%s] for server-sent events, and yields each as it arrives.\n"+
			"A stream that breaks ends in an error. Leaving the loop closes the connection.", op.Name)
		if events.Switch.In != 0 {
			doc += fmt.Sprintf("\nIt sends %s as %s, whatever params say.", oneLine(events.Switch.Name), events.On)
		}
		data := e.goType(events.Data)
		method(events.Method, doc, "runtime.Event["+data+"]", "impl.Events", data, e.share("stream", literal(events.Stream)))
	}
	return code
}
