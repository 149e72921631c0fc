package contract

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Events is the iterator over a text/event-stream response.
type Events struct {
	descriptor.Stream
	Method string // of the client
	Data   *Type
}

// Binding returns the stream's settings, or nil for no stream.
func (e *Events) Binding() Binding {
	if e == nil {
		return nil
	}
	b := Binding{}
	b.text("end", e.End)
	b.text("end-events", strings.Join(e.EndEvents, ", "))
	if e.PlainError {
		b["error-events"] = cmp.Or(strings.Join(e.ErrorEvents, ", "), "none")
	} else if e.ErrorEvents != nil {
		b["error-events"] = strings.Join(append([]string{"error"}, e.ErrorEvents...), ", ")
	}
	b.place("switch", "request", e.Switch)
	return b
}

type eventsExtension struct {
	End         *string   `json:"end"`
	Switch      *string   `json:"switch"`
	EndEvents   *[]string `json:"end-events"`
	ErrorEvents *[]string `json:"error-events"`
}

const usualEnd = "[DONE]"

func (b *builder) decideEvents(op *operation) {
	own := op.extensions.events
	r, c, found := op.eventStream()
	if !found && own.value != nil {
		b.fail(own.pointer, "extension", "the operation has no text/event-stream response")
	}
	if !found || own.off {
		return
	}
	e := &Events{Data: &Type{Kind: String}}
	n := b.node(c.Schema, op.label.child("Event"), c.pointer)
	if s := b.shape(n); !s.saysNothing() && (s.types != typeString || len(s.enum) > 0) {
		e.Data = b.typeOf(n)
		b.fillModels()
	}
	e.Framed, e.Failures = isFrame(e.Data), e.Data.Kind == Named && e.Data.Model.Kind != Enum && !holdsErrors(e.Data)
	inputs := inputsOf(op, 2)
	e.Switch, e.On = streamSwitch(inputs)
	prose := []string{op.Doc, b.shape(n).doc}
	if r.Description != nil {
		prose = append(prose, *r.Description)
	}
	for _, in := range inputs {
		if strings.HasPrefix(in.name, "stream") || strings.HasPrefix(in.parent, "stream") {
			prose = append(prose, in.doc)
		}
	}
	if strings.Contains(strings.Join(prose, " "), usualEnd) {
		e.End = usualEnd
	}
	if own.value != nil {
		b.adjustEvents(e, own, inputs)
	}
	e.findEndings(op.IsWrite())
	if own.value != nil {
		b.declareEndings(e, own)
	}
	op.Events = e
	b.methods.Add(goname.Claim{Name: &e.Method, Want: op.Name + "Events", Else: op.Name + "EventStream", Source: op.Name})
}

func (op *operation) eventStream() (response, content, bool) {
	for _, r := range op.results() {
		for _, c := range r.contents {
			if r.isSuccess() && op.Method != http.MethodHead && baseMedia(c.media) == "text/event-stream" {
				return r, c, true
			}
		}
	}
	return response{}, content{}, false
}

func (b *builder) adjustEvents(e *Events, s setting[eventsExtension], inputs []slot) {
	if end := s.value.End; end != nil {
		e.End = strings.TrimSpace(*end)
	}
	text, pointer := s.value.Switch, below(s.pointer, "switch")
	if text == nil {
		return
	}
	if e.Switch, e.On = (descriptor.Place{}), ""; *text == "" {
		return
	}
	at, ok := b.expression(*text, "request", pointer)
	if ok && !slices.ContainsFunc(inputs, func(in slot) bool { return SamePlace(in.at, at) && isFlag(in) }) {
		b.fail(pointer, "extension", "the request has no boolean at %s", *text)
	}
	e.Switch, e.On = at, "true"
}

// streamSwitch finds where a request asks for events in place of one answer.
func streamSwitch(inputs []slot) (at descriptor.Place, on string) {
	if flag := named(inputs, func(s slot) bool { return s.depth <= 1 && isFlag(s) }, "stream", "streaming", "sse"); flag.exists() {
		return flag.at, "true"
	}
	const sse = `"sse"`
	for _, in := range inputs {
		if t := in.typ.Plain(); in.depth <= 1 && t.Kind == Named && slices.ContainsFunc(t.Model.Values, func(c *Constant) bool { return c.Literal == sse }) {
			return in.at, sse
		}
	}
	return descriptor.Place{}, ""
}

// alternatives returns the variants of a union, or else the type alone.
func alternatives(t *Type) (all []*Type) {
	opened := map[*Model]bool{} // unions can hold each other
	var add func(t *Type)
	add = func(t *Type) {
		if t = t.Plain(); t.Kind != Named || t.Model.Kind != Union {
			all = append(all, t)
		} else if !opened[t.Model] {
			opened[t.Model] = true
			for _, variant := range t.Model.Variants {
				add(variant.Type)
			}
		}
	}
	if add(t); all == nil {
		return []*Type{t.Plain()}
	}
	return all
}

// isFrame reports whether a schema has the members of an event itself.
func isFrame(data *Type) bool {
	return !slices.ContainsFunc(alternatives(data), func(t *Type) bool {
		members := properties(t, 1)
		has := func(name string) bool { return named(members, slot.exists, name).exists() }
		foreign := func(s slot) bool { return !slices.Contains([]string{"event", "data", "id", "retry"}, s.name) }
		return !has("event") || !has("data") || slices.ContainsFunc(members, foreign)
	})
}

// holdsErrors reports whether an error is among the events that a schema describes.
func holdsErrors(data *Type) bool {
	tagsError := func(s slot) bool {
		t := s.typ.Plain()
		return t.Kind == Named && slices.ContainsFunc(t.Model.Values, func(c *Constant) bool { return c.Literal == strconv.Quote("error") })
	}
	return slices.ContainsFunc(alternatives(data), func(t *Type) bool {
		members := properties(t, 1)
		return named(members, slot.exists, "error").exists() || named(members, tagsError, "type", "event").exists()
	})
}
