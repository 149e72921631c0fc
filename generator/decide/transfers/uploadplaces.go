package transfers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// This file reads the kinds of field that several steps of an upload have.

// digest reads the pair of fields sha256 and digest, whose pointers start with prefix.
func (b binder) digest(sha256 string, ext *digestExtension, prefix string, place func(text, field string) descriptor.Place) descriptor.Digest {
	field := prefix + "digest"
	switch {
	case ext == nil && sha256 == "":
		return descriptor.Digest{}
	case ext == nil:
		return descriptor.Digest{At: place(sha256, prefix+"sha256"), Algorithm: "sha256", Form: "{hex}"}
	case sha256 != "":
		b.failAt(field, "%s stands in place of %s", jsonptr.Last(field), jsonptr.Last(prefix+"sha256"))
	}
	b.needs(field, map[string]string{"at": ext.At, "algorithm": ext.Algorithm})
	if ext.Algorithm != "" && !slices.Contains(descriptor.DigestAlgorithms, ext.Algorithm) {
		b.failAt(field+"/algorithm", "algorithm must be one of %s", strings.Join(descriptor.DigestAlgorithms, ", "))
	}
	form := cmp.Or(ext.Form, "{hex}")
	if strings.Count(form, "{hex}")+strings.Count(form, "{base64}") != 1 || strings.Count(form, "{") != 1 || strings.ContainsFunc(form, func(r rune) bool { return r < ' ' }) {
		b.failAt(field+"/form", "form must be one line that holds {hex} or {base64}, once")
	}
	return descriptor.Digest{At: place(ext.At, field+"/at"), Algorithm: ext.Algorithm, Form: form}
}

func (b binder) state(op *operations.Operation, ext *stateExtension, field string) descriptor.State {
	if ext == nil || op == nil {
		return descriptor.State{}
	}
	s := descriptor.State{At: b.reading(op, ext.At, field+"/at"), Equals: document.ValueText(string(ext.Equals))}
	b.needs(field, map[string]string{"at": ext.At, "equals": s.Equals})
	if s.At.In != descriptor.InBody || s.Equals == "" {
		return s
	}
	if t := op.ResultAt(s.At.Name); t != nil && t.IsEnum() && !t.HasValue(s.Equals) {
		b.failAt(field+"/equals", "%q is not among the values of %s", s.Equals, ext.At)
	}
	return s
}

// value reads a place in the response of op that holds any value. Its type is nil where unknown.
func (b binder) value(op *operations.Operation, text, field string) (descriptor.Place, *contract.Type) {
	if !strings.HasPrefix(text, "$response.body") {
		return b.reading(op, text, field), &contract.Type{Kind: contract.String}
	}
	at, ok := b.ext.Expression(text, "response", b.pointer+field)
	if !ok || op == nil {
		return at, nil
	}
	found := op.ResultAt(at.Name)
	if found == nil {
		b.failAt(field, "the response of %s has no property at %q", op.ID, at.Name)
	}
	return at, found
}

// within follows a pointer into an item of a list, and returns nil after an error.
func (b binder) within(item *contract.Type, pointer, field, list string) *contract.Type {
	if pointer != "" && pointer[0] != '/' {
		b.failAt(field, "%s must be a JSON pointer into an item of %s, such as /n", jsonptr.Last(field), list)
		return nil
	}
	found := item.At(pointer)
	if found == nil {
		b.failAt(field, "an item of %s has no property at %q", list, pointer)
	}
	return found
}

// inItem is within for text or a number. No pointer is nowhere.
func (b binder) inItem(item *contract.Type, pointer, field, list string) descriptor.Place {
	if pointer == "" {
		return descriptor.Place{}
	}
	if found := b.within(item, pointer, field, list); found == nil || !b.holdsScalar(found, field, "an item of "+list, pointer) {
		return descriptor.Place{}
	}
	return descriptor.Place{In: descriptor.InBody, Name: pointer}
}

// carry reads the values that a step takes from the opening response.
func (b *partsBinder) carry(op *operations.Operation, pairs map[string]string, step string) (all []descriptor.Carry) {
	for _, to := range ordered.Keys(pairs) {
		field := jsonptr.Below(step+"/carry", to)
		if pairs[to] == "" || to == "" {
			b.failAt(field, "carry takes a place in the request, and for it one in the opening response")
			continue
		}
		from, kind := b.value(b.owner, pairs[to], field)
		carry := descriptor.Carry{From: from}
		if b.overlapsURLs(from) {
			b.failAt(field, "a carried value is stored, and a signed URL must not be")
		}
		if kind == nil || op == nil {
			continue
		}
		if carry.JSON = !isTextOrNumber(kind) && strings.HasPrefix(to, "$request.body"); carry.JSON {
			carry.To.At, _ = b.ext.Expression(to, "request", b.pointer+field)
			if place := inRequest(op, carry.To.At); place == nil || !fits(kind, place) {
				b.failAt(field, "the request of %s has no place for that kind of value at %q", op.ID, carry.To.At.Name)
			}
		} else if b.holdsScalar(kind, field, "the response of "+b.owner.ID, from.Name) {
			carry.To = b.slot(op, to, field)
			place := inRequest(op, carry.To.At)
			carry.JSON = place != nil && place.ValueKind() == contract.Raw
		}
		all = append(all, carry)
	}
	return all
}

// overlapsURLs reports whether a place in the opening response holds a signed URL.
func (b *partsBinder) overlapsURLs(at descriptor.Place) bool {
	urls := b.Places.Part.URLs
	if b.onePart {
		urls.Name += b.Places.Part.URLInItem
	}
	if at.In != descriptor.InBody || urls.In != descriptor.InBody {
		return at.In != 0 && contract.SamePlace(at, urls)
	}
	return jsonptr.Holds(at.Name, urls.Name) || jsonptr.Holds(urls.Name, at.Name)
}

// inRequest returns the type at a place in the body of op, or nil.
func inRequest(op *operations.Operation, at descriptor.Place) *contract.Type {
	for _, body := range op.Bodies {
		if found := body.Type.At(at.Name); at.In == descriptor.InBody && found != nil && body.As < descriptor.AsText {
			return found
		}
	}
	return nil
}

func isObject(t *contract.Type) bool { return shapeOf(t) == contract.Map }

func isTextOrNumber(t *contract.Type) bool {
	return shapeOf(t) == contract.String || shapeOf(t) == contract.Float
}

// shapeOf returns one Kind for each kind of JSON value, and Raw for any.
func shapeOf(t *contract.Type) contract.Kind {
	switch kind := t.ValueKind(); kind {
	case contract.Named:
		return contract.Map
	case contract.Int, contract.Uint, contract.Decimal:
		return contract.Float
	case contract.Time, contract.Date:
		return contract.String
	case contract.String, contract.Float, contract.Bool, contract.Slice, contract.Map:
		return kind
	}
	return contract.Raw
}

// fits reports false only where a value is known to be of another kind than its place takes.
func fits(value, place *contract.Type) bool {
	return value == nil || place == nil || shapeOf(value) == contract.Raw || shapeOf(place) == contract.Raw || shapeOf(value) == shapeOf(place)
}
