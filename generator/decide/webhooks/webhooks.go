// Package webhooks names the events that an API sends, types their bodies, and
// decides what tells them apart.
package webhooks

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// mostEvents bounds the work of comparing each event with each other.
const mostEvents = 5000

// An event is a contract.Webhook under construction.
type event struct {
	*contract.Webhook
	source    *load.Webhook
	body      *schemas.Written // or nil
	constants map[descriptor.Place]*constant
}

// Decider decides the webhooks of a document.
type Decider struct {
	doc     *document.Document
	ext     *extension.Reader
	schemas *schemas.Reader
	events  []*event
	result  *contract.Webhooks
	places  map[placeInSchema][2]bool // what hasPointer has answered
}

// Declare lists and names the events. It returns nil unless they were loaded.
func Declare(doc *document.Document, ext *extension.Reader, reader *schemas.Reader) *Decider {
	if doc.Webhooks == nil {
		return nil
	}
	d := &Decider{doc: doc, ext: ext, schemas: reader, result: &contract.Webhooks{}, places: map[placeInSchema][2]bool{}}
	if len(doc.Webhooks.All) > mostEvents {
		doc.Fail("/webhooks", "limit", "there are more than %d webhooks and callbacks; remove some with an overlay", mostEvents)
		return d
	}
	var fields goname.Scope
	fields.Reserve("Other")
	for _, hook := range withoutCopies(doc.Webhooks.All) {
		e := &event{Webhook: &contract.Webhook{Deprecated: hook.Spec.Deprecated}, source: hook}
		if e.Key = hook.Key; hook.Method != http.MethodPost {
			e.Method = hook.Method
		}
		e.Doc = strings.TrimSpace(hook.Spec.Description)
		if summary := strings.TrimSpace(hook.Spec.Summary); !strings.HasPrefix(e.Doc, summary) {
			e.Doc = strings.TrimSpace(summary + "\n\n" + e.Doc)
		}
		fields.Add(models.WithChosenName(fieldClaim(e), hook.Spec.Extensions))
		d.events = append(d.events, e)
	}
	fields.Settle()
	slices.SortFunc(d.events, func(x, y *event) int { return cmp.Compare(x.Name, y.Name) })
	return d
}

// withoutCopies makes one event of a callback that several operations write out alike.
func withoutCopies(all []*load.Webhook) (distinct []*load.Webhook) {
	byKey := map[[3]string][]*load.Webhook{}
	for _, hook := range all {
		key := [3]string{hook.Key, hook.Method, hook.Spec.OperationID}
		i := slices.IndexFunc(byKey[key], func(other *load.Webhook) bool { return operations.SameRequest(hook.Spec, other.Spec) })
		if i >= 0 {
			byKey[key][i].Owners = append(byKey[key][i].Owners, hook.Owners...)
			continue
		}
		own := new(*hook)
		byKey[key], distinct = append(byKey[key], own), append(distinct, own)
	}
	return distinct
}

func fieldClaim(e *event) goname.Claim {
	hook := e.source
	want := goname.Exported(cmp.Or(hook.Spec.OperationID, hook.Key))
	claim := goname.Claim{Name: &e.Name, Want: want, Else: want + "Event", Rank: 1, Source: hook.Pointer}
	switch {
	case hook.Owners != nil:
		owner := slices.MinFunc(hook.Owners, func(x, y *openapi3.Operation) int { return cmp.Compare(x.OperationID, y.OperationID) })
		claim.Rank, claim.Else, claim.Source = 2, goname.Exported(owner.OperationID+" "+want), owner.OperationID+" "+hook.Pointer
	case e.Method != "":
		claim.Rank, claim.Else = 2, want+goname.Words(strings.ToLower(e.Method))
	}
	return claim
}

func (e *event) isNamed(name string) bool {
	return name == e.Name || name == e.Key || name == e.source.Spec.OperationID || slices.Contains(e.source.Spec.Tags, name)
}

// Has reports whether a name of --include selects an event. d may be nil.
func (d *Decider) Has(name string) bool {
	return d != nil && slices.ContainsFunc(d.events, func(e *event) bool { return e.isNamed(name) })
}

// Decide runs once every other name is settled, and takes only those that are
// left. Under include it keeps the events that are named, and the callbacks of added operations.
func (d *Decider) Decide(types *models.Decider, names *goname.Scope, include []string, added map[*operations.Operation]bool) *contract.Webhooks {
	kept := map[*openapi3.Operation]bool{}
	for op := range added {
		kept[op.Spec] = true
	}
	d.result.Constructor, d.result.Handlers = names.Take("NewWebhooks"), names.Take("WebhookHandlers")
	maps.Copy(d.doc.API.Components.Schemas, d.doc.Webhooks.Schemas)
	d.schemas.Declare(d.doc.Webhooks.Schemas, names)
	for _, e := range d.events {
		d.ext.CheckNames(e.source.Spec.Extensions, e.source.Pointer, extension.OnWebhook)
		d.readBody(e)
		isKept := func(owner *openapi3.Operation) bool { return kept[owner] }
		if len(include) == 0 || slices.ContainsFunc(include, e.isNamed) || slices.ContainsFunc(e.source.Owners, isKept) {
			if e.Body = (&contract.Type{}); e.body != nil {
				e.Body = types.TypeOf(e.body)
			}
		}
		d.result.Events = append(d.result.Events, e.Webhook)
	}
	types.Fill()
	for _, e := range d.events {
		d.findConstants(e)
	}
	d.readExtension()
	d.markEvents()
	if len(d.result.Included()) == 0 && (len(d.events) > 0 || d.result.Event.In == 0) {
		d.doc.Warn("", "no webhooks", "the document has no webhook or callback, or --include keeps none, so every delivery goes to Other")
	}
	return d.result
}

// readBody finds the schema of the JSON body, or else of the form.
func (d *Decider) readBody(e *event) {
	e.Opaque = true
	ref := e.source.Spec.RequestBody
	if ref == nil || ref.Value == nil {
		return
	}
	label, pointer := operations.Home(ref.Ref, "Body", &schemas.Label{Word: e.Name + "Body"}, e.source.Pointer+"/requestBody")
	contents := operations.Contents(ref.Value.Content, pointer)
	contents = slices.DeleteFunc(contents, func(c operations.Content) bool { return !c.IsJSON() && !c.IsForm() })
	if len(contents) == 0 {
		return
	}
	e.Opaque, e.body = false, d.schemas.Written(contents[0].Schema, label, contents[0].Pointer)
	resolved := d.schemas.Resolved(e.body)
	e.Optional = resolved.Nullable || resolved.Variants == nil && resolved.Merged.SaysNothing()
	for name, required := range resolved.Merged.Required {
		e.Requires = e.Requires || required && resolved.IsStruct() && resolved.Merged.Props[name] != nil
	}
	if form := contents[len(contents)-1]; contents[0].IsJSON() && form.IsForm() {
		d.findPayload(e, form.Schema, form.Pointer)
	}
}

// findPayload takes a form of one text, which the JSON body lacks, to carry that body.
func (d *Decider) findPayload(e *event, form *openapi3.SchemaRef, pointer string) {
	if form == nil || form.Value == nil || len(form.Value.Properties) != 1 {
		return
	}
	for name, property := range form.Value.Properties {
		if property.Value.Type.Is("string") && d.schemas.Resolved(e.body).Merged.Props[name] == nil {
			d.result.Payload = cmp.Or(d.result.Payload, name)
			d.record(e, "form", "form-payload", pointer)
		}
	}
}

func (d *Decider) record(e *event, fact, rule, pointer string) {
	e.Evidence = append(e.Evidence, contract.Evidence{Fact: fact, Rule: rule, From: d.doc.From(pointer)})
}
