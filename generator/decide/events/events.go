// Package events decides the iterator over server-sent events or a sequence of JSON
// values: the type of its data, how a request asks for the stream, and which events end it.
package events

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Decider finds the event streams of one document.
type Decider struct {
	doc     *document.Document
	ext     *extension.Reader
	schemas *schemas.Reader
	models  *models.Decider
	methods *goname.Scope // of the client
}

// New reads nothing yet: x-tenaz-events has no default on the document.
func New(doc *document.Document, ext *extension.Reader, reader *schemas.Reader, types *models.Decider, methods *goname.Scope) *Decider {
	return &Decider{doc, ext, reader, types, methods}
}

type eventsExtension struct {
	End         *string   `json:"end"`
	Switch      *string   `json:"switch"`
	EndEvents   *[]string `json:"end-events"`
	ErrorEvents *[]string `json:"error-events"`
}

const usualEnd = "[DONE]"

// Decide gives op an iterator if it answers with text/event-stream, or a sequence of JSON values.
func (d *Decider) Decide(op *operations.Operation) {
	own := extension.Read[eventsExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-events")
	r, c, found := eventStream(op)
	if !found && own.Value != nil {
		d.doc.Fail(own.Pointer, "extension", "the operation has no text/event-stream response, nor one such as application/x-ndjson")
	}
	if !found || own.Off {
		return
	}
	op.Record("events", "event-stream", c.Pointer)
	e := &contract.Events{Data: &contract.Type{Kind: contract.String}}
	w := d.schemas.Written(c.Schema, op.Label.Child("Event"), c.Pointer)
	data := d.jsonData(c, op)
	if media := operations.BaseMedia(c.Media); isSequence(media) {
		e.Media = media
		w, e.Data = d.itemOf(w, c, op)
	} else if data != nil {
		w, e.Data = data, d.models.TypeOf(data)
		d.models.Fill()
	} else if s := d.schemas.Merged(w); !s.SaysNothing() && (s.Types != schemas.TypeString || len(s.Enum) > 0) {
		e.Data = d.models.TypeOf(w)
		d.models.Fill()
	}
	e.Framed, e.Failures = e.Media == "" && data == nil && isFrame(e.Data), e.Data.Kind == contract.Named && e.Data.Model.Kind != contract.Enum && !holdsErrors(e.Data)
	inputs := fields.InputsOf(op, 2)
	if e.Switch, e.On = streamSwitch(inputs); e.Switch.In != 0 {
		op.Record("events", "stream-switch", op.PointerOf(e.Switch))
	}
	prose := []string{op.Doc, d.schemas.Merged(w).Doc}
	if r.Description != nil {
		prose = append(prose, *r.Description)
	}
	for _, in := range inputs {
		if strings.HasPrefix(in.Name, "stream") || strings.HasPrefix(in.Parent, "stream") {
			prose = append(prose, in.Doc)
		}
	}
	if strings.Contains(strings.Join(prose, " "), usualEnd) {
		e.End = usualEnd
		op.Record("events", "done-marker", op.Pointer)
	}
	if own.Value != nil {
		d.adjustEvents(e, own, inputs)
	}
	if findEndings(e, op.IsWrite()); e.EndEvents != nil || e.ErrorEvents != nil {
		op.Record("events", "last-stage", w.Pointer)
	}
	// The records of an export or a log may be of the type "error", and report no failure of the call.
	e.PlainError = e.Media != "" && !op.IsWrite() && e.Switch.In == 0 && e.EndEvents == nil
	if own.Value != nil {
		op.Record("events", "x-tenaz-events", own.Pointer)
		d.declareEndings(e, own)
	}
	op.Events = e
	d.methods.Add(goname.Claim{Name: &e.Method, Want: op.Name + "Events", Else: op.Name + "EventStream", Source: op.Name})
}

func eventStream(op *operations.Operation) (operations.Response, operations.Content, bool) {
	results := op.ResultResponses()
	for _, fits := range []func(string) bool{func(media string) bool { return media == "text/event-stream" }, isSequence} {
		for _, r := range results {
			for _, c := range r.Contents {
				if r.IsSuccess() && op.Method != http.MethodHead && fits(operations.BaseMedia(c.Media)) {
					return r, c, true
				}
			}
		}
	}
	return operations.Response{}, operations.Content{}, false
}

func isSequence(media string) bool {
	return slices.Contains(descriptor.SequenceMedia, media) || strings.HasSuffix(media, "+json-seq")
}

// itemOf returns the schema and type of one value of a sequence. The schema whole
// may describe that, or all of them as an array, or only the text that they make.
func (d *Decider) itemOf(whole *schemas.Written, c operations.Content, op *operations.Operation) (*schemas.Written, *contract.Type) {
	item := whole
	switch s := d.schemas.Merged(whole); {
	case c.ItemSchema != nil:
		item = d.itemSchema(c, op)
	case s.Types == schemas.TypeArray && s.Items != nil:
		item = s.Items
	case s.Types == schemas.TypeArray, s.Types == schemas.TypeString && len(s.Enum) == 0:
		return whole, &contract.Type{}
	}
	defer d.models.Fill()
	return item, d.models.ValueType(item)
}

func (d *Decider) adjustEvents(e *contract.Events, s extension.Setting[eventsExtension], inputs []fields.Field) {
	if end := s.Value.End; end != nil {
		e.End = strings.TrimSpace(*end)
	}
	text, pointer := s.Value.Switch, jsonptr.Below(s.Pointer, "switch")
	if text == nil {
		return
	}
	if e.Switch, e.On = (descriptor.Place{}), ""; *text == "" {
		return
	}
	at, ok := d.ext.Expression(*text, "request", pointer)
	if ok && !slices.ContainsFunc(inputs, func(in fields.Field) bool { return contract.SamePlace(in.At, at) && fields.IsFlag(in) }) {
		d.doc.Fail(pointer, "extension", "the request has no boolean at %s", *text)
	}
	e.Switch, e.On = at, "true"
}

// streamSwitch finds where a request asks for events in place of one answer.
func streamSwitch(inputs []fields.Field) (at descriptor.Place, on string) {
	if flag := fields.Named(inputs, func(s fields.Field) bool { return s.Depth <= 1 && fields.IsFlag(s) }, "stream", "streaming", "sse"); flag.Exists() {
		return flag.At, "true"
	}
	for _, in := range inputs {
		if in.Depth <= 1 && in.Typ.HasValue("sse") {
			return in.At, `"sse"`
		}
	}
	return descriptor.Place{}, ""
}

// alternatives returns the variants of a union, or else the type alone.
func alternatives(t *contract.Type) []*contract.Type {
	if all := t.AllAt(""); all != nil {
		return all
	}
	return []*contract.Type{t.Plain()}
}

// isFrame reports whether a schema has the members of an event itself.
func isFrame(data *contract.Type) bool {
	return !slices.ContainsFunc(alternatives(data), func(t *contract.Type) bool {
		members := fields.Properties(t, 1)
		has := func(name string) bool { return fields.Named(members, fields.Field.Exists, name).Exists() }
		foreign := func(s fields.Field) bool { return !slices.Contains([]string{"event", "data", "id", "retry"}, s.Name) }
		return !has("event") || !has("data") || slices.ContainsFunc(members, foreign)
	})
}

// holdsErrors reports whether an error is among the events that a schema describes.
func holdsErrors(data *contract.Type) bool {
	tagsError := func(s fields.Field) bool { return s.Typ.HasValue("error") }
	return slices.ContainsFunc(alternatives(data), func(t *contract.Type) bool {
		members := fields.Properties(t, 1)
		return fields.Named(members, fields.Field.Exists, "error").Exists() || fields.Named(members, tagsError, "type", "event").Exists()
	})
}
