package emit

import (
	"fmt"
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// webhooks writes the handlers' struct and the constructor, for a file of their own.
func (e *emitter) webhooks() declaration {
	w := e.api.Webhooks
	field := func(name string, body *contract.Type) *jen.Statement {
		delivery := join(e.from(webhookPackage, "Delivery"), jen.Types(e.goType(body)))
		return jen.Id(name).Func().Params(jen.Qual("context", "Context"), delivery).Error()
	}
	on := func(name string) jen.Code { return e.from(hooksPackage, "On").Call(jen.Id("handlers." + name)) }
	var fields, events []jen.Code
	for _, event := range w.Events {
		described := event.Webhook
		if event.Body != nil {
			described.Handler = on(event.Name)
			fields = append(fields, documented(webhookDoc(event), event.Doc, deprecation(event.Deprecated)).Add(field(event.Name, event.Body)))
		}
		events = append(events, e.literalOf(reflect.ValueOf(described), false))
	}
	fields = append(fields, documented("Other takes the deliveries that no other field does.").Add(field("Other", &contract.Type{})))
	members := e.membersOf(reflect.ValueOf(descriptor.Webhooks{Sender: e.api.Title, Event: w.Event, ID: w.ID, Payload: w.Payload}))
	if events != nil {
		members = append(members, member("Events", e.typeOf([]descriptor.Webhook{}).Add(lines(events...))))
	}
	return e.declare("",
		documented(w.Handlers+" has a func for each event that "+e.title()+" sends. Any may be nil.\n"+
			"One that fails, panics or is killed runs again when the sender repeats.").
			Type().Id(w.Handlers).Struct(fields...),
		jen.Line().Add(documented(w.Constructor+" returns a handler that verifies each delivery, and gives it to its func once.")).
			Func().Id(w.Constructor).
			Params(jen.Id("verifier").Add(e.from(webhookPackage, "Verifier")), jen.Id("handlers").Id(w.Handlers), jen.Id("opts").Op("...").Add(e.from(webhookPackage, "Option"))).
			Params(jen.Qual("net/http", "Handler"), jen.Error()).
			Block(jen.Return(e.from(hooksPackage, "New").Call(jen.Id("verifier"), jen.Id("opts"), on("Other"), e.typeOf(descriptor.Webhooks{}).Add(lines(members...))))),
	)
}

func webhookDoc(event *contract.Webhook) string {
	doc := fmt.Sprintf("%s handles %s.", event.Name, oneLine(event.Key))
	if event.Shared {
		doc += " Nothing tells it from another event, so it needs webhook.Dedicated."
	}
	return doc
}
