package codec

import (
	"bytes"
	"errors"
	"maps"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// IsConditional reports whether a member that does not fit its field is kept in Extra.
// That is so where a branch of the schema lists it, as the branch may not apply.
func IsConditional(model reflect.Type, name string) bool {
	p := layoutOf(model).byName[name]
	return p != nil && p.conditional
}

// deepestKept is the last level at which a misfit is kept. Each level may copy all below it,
// so one further down is an error, or is kept as a part of a conditional member above.
const deepestKept = 64

// decodeConditional reads a member into its field, or else into Extra.
func (l *layout) decodeConditional(decoder *jsontext.Decoder, next jsontext.Kind, model reflect.Value, p *property) error {
	field, extra := model.Field(p.field), model.Field(l.extra).Addr().Interface().(*map[string]jsontext.Value)
	// The decoder is Unmarshal's, so it holds all of the text.
	rest, start, depth := decoder.UnreadBuffer(), decoder.InputOffset(), decoder.StackDepth()
	_, before := decoder.StackIndex(depth)
	read := func() []byte { return rest[:decoder.InputOffset()-start] }

	err := p.plan.decode(decoder, next, field)
	if err == nil && (next != 'n' || !field.IsZero()) {
		delete(*extra, p.name)
		return nil
	}
	if err != nil && depth > deepestKept {
		return err
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); err != nil && (!ok || wrong.JSONKind == '0' && endsInWholeNumber(read())) {
		return err // for a whole number, Unmarshal tries again
	}
	for _, now := decoder.StackIndex(depth); now == before || decoder.StackDepth() > depth; _, now = decoder.StackIndex(depth) {
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
	}
	if field.SetZero(); *extra == nil {
		*extra = map[string]jsontext.Value{}
	}
	(*extra)[p.name] = bytes.Clone(bytes.TrimLeft(read(), ": \t\r\n"))
	return nil
}

// endsInWholeNumber reports whether text ends in a number that plainIntegers rewrites.
func endsInWholeNumber(text []byte) bool {
	number := string(text[len(bytes.TrimRight(text, "+-.0123456789Ee")):])
	digits, ok := wholeNumber(number)
	return ok && digits != number
}

// settled returns the model, or a copy in which each conditional field that is set
// has replaced what Extra kept for it.
func (l *layout) settled(model reflect.Value) reflect.Value {
	for _, p := range l.conditional {
		extra := model.Field(l.extra).Interface().(map[string]jsontext.Value)
		if _, kept := extra[p.name]; kept && p.isSent(model.Field(p.field), "") {
			model, extra = copyOf(model), maps.Clone(extra)
			delete(extra, p.name)
			model.Field(l.extra).Set(reflect.ValueOf(extra))
		}
	}
	return model
}
