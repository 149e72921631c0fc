package contract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var (
	// aboutOneMessage matches the headers that make no sense on another request.
	aboutOneMessage = regexp.MustCompile(`(?i)^(range|if-.*|content-.*|accept.*|(repr-)?digest)$`)
	// rarelyDeclared matches the response headers that documents take for granted.
	rarelyDeclared = regexp.MustCompile(`(?i)^(content-length|etag|location|(content-|repr-)?digest)$`)
)

// binder checks the transfer extension of one operation against the document.
// Its methods take a field's text and its pointer below the extension. After an
// error they return a zero value, and given a nil operation they check less.
type binder struct {
	*builder
	owner   *operation
	pointer string
}

func (b binder) failAt(field, format string, args ...any) {
	b.fail(b.pointer+field, "extension", format, args...)
}

// needs reports each of the fields, given with its text, that is missing from parent.
func (b binder) needs(parent string, fields map[string]string) {
	for name, text := range fields {
		if text == "" {
			b.failAt(parent, "%s needs %s", refName(b.pointer+parent), name)
		}
	}
}

// operation adds the operation that a step names to the contract, whatever
// Include says, and returns it.
func (b binder) operation(id, step string) *operation {
	b.needs(step, map[string]string{"operation": id})
	i := slices.IndexFunc(b.operations, func(op *operation) bool { return op.ID == id })
	switch {
	case id == "":
	case i < 0:
		b.failAt(step+"/operation", "no operation has the id %q; tenaz explain lists the operations", id)
	case b.operations[i] == b.owner:
		b.failAt(step+"/operation", "%s must be another operation than %s itself", refName(step), id)
	default:
		b.buildOperation(b.operations[i])
		return b.operations[i]
	}
	return nil
}

// slot reads a place in the request of op that the transfer fills.
func (b binder) slot(op *operation, text, field string) descriptor.Slot {
	if text == "" {
		return descriptor.Slot{}
	}
	at, ok := b.expression(text, "request", b.pointer+field)
	if !ok || op == nil {
		return descriptor.Slot{}
	}
	if at.In != descriptor.InBody {
		for _, p := range slices.Concat(op.PathParams, op.Params) {
			if SamePlace(p.At, at) {
				return descriptor.Slot{At: p.At}
			}
		}
		b.failAt(field, "%s has no parameter at %s", op.ID, text)
		return descriptor.Slot{}
	}
	var found *Type
	for _, body := range op.Bodies {
		if found == nil && body.As < descriptor.AsText {
			found = body.Type.At(at.Name)
		}
	}
	if !b.holdsScalar(found, field, "the request of "+op.ID, at.Name) {
		return descriptor.Slot{}
	}
	return descriptor.Slot{At: at, Number: slices.Contains([]Kind{Int, Uint, Float}, valueKind(found)) || valueKind(found) == Raw && isCount(field)}
}

func isCount(field string) bool { return field == "/size" || field == "/part/index" }

// reading reads a place in the response of op that holds text or a number.
func (b binder) reading(op *operation, text, field string) descriptor.Place {
	if text == "" {
		return descriptor.Place{}
	}
	at, ok := b.expression(text, "response", b.pointer+field)
	switch {
	case !ok || op == nil:
	case at.In == descriptor.InBody:
		b.holdsScalar(op.resultAt(at.Name), field, "the response of "+op.ID, at.Name)
	case !rarelyDeclared.MatchString(at.Name) && !op.declaresHeader(at.Name):
		b.warn(b.pointer+field, "undeclared header", "no response of %s declares the header %s; the transfer fails without it", op.ID, at.Name)
	}
	return at
}

func (op *operation) resultAt(pointer string) *Type {
	for _, result := range op.Results {
		if found := result.Type.At(pointer); found != nil {
			return found
		}
	}
	return nil
}

func (op *operation) declaresHeader(name string) bool {
	return slices.ContainsFunc(op.results(), func(r response) bool {
		return slices.ContainsFunc(sortedKeys(r.Headers), func(declared string) bool { return strings.EqualFold(declared, name) })
	})
}

func (b binder) holdsScalar(found *Type, field, where, pointer string) bool {
	switch {
	case found == nil:
		b.failAt(field, "%s has no property at %q", where, pointer)
	case slices.Contains([]Kind{Slice, Map, Named, File, Stream}, valueKind(found)):
		b.failAt(field, "%s has no single value at %q", where, pointer)
	default:
		return true
	}
	return false
}

// valueKind looks through an enum, and takes a union for any value.
func valueKind(t *Type) Kind {
	switch t = t.Plain(); {
	case t.Kind == Named && t.Model.Kind == Enum:
		return t.Model.Base.Kind
	case t.Kind == Named && t.Model.Kind == Union:
		return Raw
	}
	return t.Kind
}

// step checks that op can be called with the filled slots and the caller's
// arguments alone. It takes a stream for a body only if sendsBytes.
func (b binder) step(op *operation, field string, sendsBytes bool, filled ...descriptor.Slot) *Step {
	if op == nil {
		return &Step{Operation: &Operation{}}
	}
	step := &Step{Operation: op.Operation, Never: op.extensions.retry == "never"}
	isFilled := func(at descriptor.Place) bool {
		return slices.ContainsFunc(filled, func(s descriptor.Slot) bool { return SamePlace(s.At, at) })
	}
	lacks := func(what string) {
		b.failAt(field, "%s requires %s, which neither the binding nor a call of %s gives", op.ID, what, b.owner.ID)
	}
	for _, p := range slices.Concat(op.PathParams, op.Params) {
		given := slices.ContainsFunc(slices.Concat(b.owner.PathParams, b.owner.Params), func(own *Param) bool { return SamePlace(own.At, p.At) })
		given = given && (p.At.In != descriptor.InHeader || !aboutOneMessage.MatchString(p.At.Name))
		switch {
		case isFilled(p.At), given && p.At.In == descriptor.InPath:
		case given:
			step.Shared = append(step.Shared, p.At)
		case p.Required:
			lacks(expressionOf("request", p.At))
		}
	}
	if op.IfMatch != nil && op.IfMatch.Required {
		lacks("If-Match")
	}
	if sendsBytes {
		if len(op.Bodies) > 0 && !slices.ContainsFunc(op.Bodies, func(body *Body) bool { return body.As >= descriptor.AsText }) {
			b.failAt(field, "%s must take a part's bytes as its whole body, such as application/octet-stream", op.ID)
		}
	} else if missing := unfilledInBody(op, filled); missing != "" {
		lacks(missing)
	}
	return step
}

// unfilledInBody names something that the body of op requires and no slot fills.
func unfilledInBody(op *operation, filled []descriptor.Slot) string {
	if op.Key != nil {
		filled = append(slices.Clip(filled), descriptor.Slot{At: op.Key.At})
	}
	fills := func(pointer string) bool {
		return slices.ContainsFunc(filled, func(s descriptor.Slot) bool {
			return s.At.In == descriptor.InBody && strings.HasPrefix(s.At.Name+"/", pointer+"/")
		})
	}
	if !op.BodyRequired && !fills("") {
		return ""
	}
	body := op.Bodies[0].Type
	if body.Kind != Named && !fills("") {
		return "a body"
	}
	if body = body.Plain(); body.Kind == Named {
		for _, field := range body.Model.Fields {
			if pointer := below("", field.JSON); field.Required && !fills(pointer) {
				return "$request.body#" + pointer
			}
		}
	}
	return ""
}
