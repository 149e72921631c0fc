package webhooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const (
	extensionName = "x-tenaz-webhooks"
	longestPlace  = 8 // steps, which keeps the search through unions short
)

// onDocument is the extension at the top of a document.
type onDocument struct {
	Event   string  `json:"event"`
	ID      string  `json:"id"`
	Payload string  `json:"payload"`
	Names   *naming `json:"names"`
}

// naming says how the name of an event follows from its webhook.
type naming struct {
	From   string `json:"from"`
	Before string `json:"before"`
	Hyphen string `json:"hyphen"`
}

// onWebhook is the extension on one webhook.
type onWebhook struct {
	Name extension.Texts `json:"name"`
}

func (d *Decider) readExtension() {
	setting := extension.Read[onDocument](d.ext, d.doc.API.Extensions, "", extensionName)
	stated := cmp.Or(setting.Value, &onDocument{})
	d.result.Event, d.result.ID = d.place(stated.Event, setting.Pointer+"/event"), d.place(stated.ID, setting.Pointer+"/id")
	d.result.Payload = cmp.Or(stated.Payload, d.result.Payload)
	if names := stated.Names; names != nil && stated.Event == "" {
		d.doc.Fail(setting.Pointer+"/names", "extension", "names needs event, the place at which a delivery has its name")
	} else if names != nil && !slices.Contains([]string{"", "key", "operationId"}, names.From) {
		d.doc.Fail(setting.Pointer+"/names/from", "extension", "from must be key or operationId")
	}
	for _, e := range d.events {
		own := extension.Read[onWebhook](d.ext, e.source.Spec.Extensions, e.source.Pointer, extensionName)
		switch at := d.result.Event; {
		case own.Value != nil && len(own.Value.Name) == 0:
			d.doc.Fail(own.Pointer, "extension", "name is needed: what deliveries call this event")
		case own.Value != nil && stated.Event == "":
			d.doc.Fail(own.Pointer, "extension", "name needs %s on the document, with event, the place at which a delivery has its name", extensionName)
		case at.In == 0:
		case own.Value != nil:
			e.name(at, own.Pointer, own.Value.Name...)
		case stated.Names != nil:
			e.name(at, setting.Pointer+"/names", stated.Names.of(e))
		default:
			e.name(at, setting.Pointer+"/event", e.namesAt(at)...)
		}
	}
}

func (e *event) name(at descriptor.Place, pointer string, names ...string) {
	e.constants[at] = &constant{descriptor.Mark{At: at, Values: sorted(names)}, 1, extensionName, pointer}
}

// namesAt returns what the schema lists at a place, narrowed to the event's own
// key or id if that is listed, or else its key.
func (e *event) namesAt(at descriptor.Place) []string {
	if c := e.constants[at]; c != nil {
		if own := e.ownNameIn(c); own != "" {
			return []string{own}
		}
		return c.Values
	}
	return []string{e.Key}
}

func (e *event) ownNameIn(c *constant) string {
	for _, name := range []string{e.Key, e.source.Spec.OperationID} {
		if _, listed := slices.BinarySearch(c.Values, name); listed {
			return name
		}
	}
	return ""
}

func (n *naming) of(e *event) string {
	name := e.Key
	if n.From == "operationId" {
		name = cmp.Or(e.source.Spec.OperationID, name)
	}
	if n.Before != "" {
		name, _, _ = strings.Cut(name, n.Before)
	}
	return strings.ReplaceAll(name, "-", cmp.Or(n.Hyphen, "-"))
}

// place reads an expression, and refuses a place that no body can have.
func (d *Decider) place(expression, pointer string) descriptor.Place {
	if expression == "" {
		return descriptor.Place{}
	}
	at, ok := d.ext.Expression(expression, "request", pointer)
	switch {
	case !ok:
		return descriptor.Place{}
	case at.In == descriptor.InHeader:
		return header(at.Name)
	case at.In != descriptor.InBody || at.Name == "" || strings.Count(at.Name, "/") > longestPlace:
		d.doc.Fail(pointer, "extension", "%q must be a header, or a member at most %d deep in the body", expression, longestPlace)
		return descriptor.Place{}
	}
	mayHave := func(e *event) bool {
		has, known := d.has(e, at)
		return has || !known
	}
	if len(d.events) == 0 || slices.ContainsFunc(d.events, mayHave) {
		return at
	}
	if !d.doc.FromProfile(pointer) { // which serves many documents
		d.doc.Fail(pointer, "extension", "no webhook's body has a property at %q", at.Name)
	}
	return descriptor.Place{}
}
