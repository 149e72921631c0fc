package emit

import (
	"cmp"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// iterators writes the methods that range over an operation's items or events.
func (e *emitter) iterators(op *contract.Operation) jen.Code {
	code := jen.Null()
	method := func(name, doc, function string, yields, of, descriptor jen.Code) {
		code.Line().Line().Add(documented(name+" "+doc, deprecation(op.Deprecated))).
			Add(clientMethod(name, e.callArguments(op)...)).Qual("iter", "Seq2").Types(yields, jen.Error()).
			Block(jen.Return(e.runtime(function).Types(of).Call(jen.Id("ctx"), call(op), descriptor, jen.Id("opts"))))
	}
	if pages := op.Pages; pages != nil {
		doc := fmt.Sprintf("yields the items of [Client.%s], fetching each page when it is reached.\nAn error ends the list.", op.Name)
		item := e.goType(pages.Item)
		method(pages.Method, doc, "All", item, item, e.share("pages", e.literal(pages.Pages)))
	}
	if events := op.Events; events != nil {
		doc := fmt.Sprintf("calls [Client.%s] for %s, and yields each as it arrives.\n"+
			"A stream that breaks ends in an error. Leaving the loop closes the connection.", op.Name, cmp.Or(oneLine(events.Media), "server-sent events"))
		if events.Switch.In != 0 {
			doc += fmt.Sprintf("\nIt sends %s as %s, whatever params say.", oneLine(events.Switch.Name), events.On)
		}
		data := e.goType(events.Data)
		method(events.Method, doc, "Events", e.runtime("Event").Types(data), data, e.share("stream", e.literal(events.Stream)))
	}
	return code
}
