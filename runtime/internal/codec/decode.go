package codec

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"sync/atomic"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decode reads the next value, which is of the given kind, as json/v2 would.
// That is left to deal with a value of the wrong kind.
func (p *plan) decode(decoder *jsontext.Decoder, next jsontext.Kind, v reflect.Value) error {
	switch p.way {
	case asScalar:
		if fitsScalar(v.Kind(), next) {
			return decodeScalar(decoder, v)
		}
	case asModel:
		return p.layout().decode(decoder, next, v)
	case asNullable:
		v = emptied(v)
		fallthrough
	case asPointer:
		if next == 'n' {
			v.SetZero()
			return decoder.SkipValue()
		}
		if v.IsNil() {
			v.Set(reflect.New(p.held))
		}
		return p.elem().decode(decoder, next, v.Elem())
	case asSlice:
		if next == '[' {
			return p.elem().decodeItems(decoder, v)
		}
	case asMap:
		if next == '{' {
			return p.elem().decodeEntries(decoder, v)
		}
	}
	return p.decodeByLibrary(decoder, v.Addr().Interface())
}

// emptied makes a Nullable null, and returns its pointer to a value.
func emptied(nullable reflect.Value) reflect.Value {
	nullable.SetZero()
	exposed(nullable.Field(nullableSet)).SetBool(true)
	return exposed(nullable.Field(nullableValue))
}

// exposed returns an unexported field as one that can be set.
func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func fitsScalar(kind reflect.Kind, next jsontext.Kind) bool {
	return kind == reflect.String && next == '"' || kind == reflect.Int64 && next == '0' || kind == reflect.Bool && (next == 't' || next == 'f')
}

func decodeScalar(decoder *jsontext.Decoder, v reflect.Value) error {
	text, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(unquote(text))
	case reflect.Bool:
		v.SetBool(text[0] == 't')
	default:
		number, err := strconv.ParseInt(string(text), 10, 64)
		if err != nil {
			return &json.SemanticError{JSONPointer: decoder.StackPointer(), JSONKind: '0', GoType: v.Type(), Err: errors.Unwrap(err)}
		}
		v.SetInt(number)
	}
	return nil
}

func (p *plan) decodeItems(decoder *jsontext.Decoder, items reflect.Value) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	items.SetZero()
	for i := 0; decoder.PeekKind() != ']'; i++ {
		items.Grow(1)
		items.SetLen(i + 1)
		if err := p.decode(decoder, decoder.PeekKind(), items.Index(i)); err != nil {
			return err
		}
	}
	if items.IsNil() {
		items.Set(reflect.MakeSlice(items.Type(), 0, 0)) // empty is not absent
	}
	_, err := decoder.ReadToken()
	return err
}

func (p *plan) decodeEntries(decoder *jsontext.Decoder, entries reflect.Value) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	for decoder.PeekKind() != '}' {
		quoted, err := decoder.ReadValue()
		if err == nil {
			err = p.decodeEntry(decoder, entries, unquote(quoted))
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (p *plan) decodeEntry(decoder *jsontext.Decoder, entries reflect.Value, name string) error {
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	if raw, ok := reflect.TypeAssert[map[string]jsontext.Value](entries); ok {
		value, err := decoder.ReadValue()
		raw[name] = value.Clone()
		return err
	}
	key, value := reflect.ValueOf(name), reflect.New(entries.Type().Elem()).Elem()
	if earlier := entries.MapIndex(key); earlier.IsValid() {
		value.Set(earlier)
	}
	err := p.decode(decoder, decoder.PeekKind(), value)
	entries.SetMapIndex(key, value)
	return err
}

// decode reads a model, and notes what it lacks.
func (l *layout) decode(decoder *jsontext.Decoder, next jsontext.Kind, model reflect.Value) error {
	var room [64]bool
	present := append(room[:0], make([]bool, len(l.required))...)
	if next == '{' {
		if err := l.decodeMembers(decoder, model, present); err != nil {
			return err
		}
	} else {
		// An object refuses all else but null.
		if err := json.UnmarshalDecode(decoder, &struct{}{}); err != nil {
			return err
		}
		if model.SetZero(); decoder.StackDepth() == 0 {
			return nil // null alone is the zero value
		}
	}
	if l.lacking < 0 {
		return nil
	}
	var lacking []byte
	for rank, p := range l.required {
		if !present[rank] && model.Field(p.field).IsZero() {
			lacking = append(append(lacking, ','), p.name...)
		}
	}
	model.Field(l.lacking).SetString(string(bytes.TrimPrefix(lacking, []byte(","))))
	return nil
}

func (l *layout) decodeMembers(decoder *jsontext.Decoder, model reflect.Value, present []bool) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for likely := &l.first; decoder.PeekKind() != '}'; {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		p, name := l.find(quoted, likely)
		if p == nil {
			err = l.extraPlan.decodeEntry(decoder, model.Field(l.extra), name)
		} else {
			likely = p.follower
			next, field := decoder.PeekKind(), model.Field(p.field)
			if p.rank >= 0 {
				present[p.rank] = next != 'n'
			}
			switch {
			case p.rank >= 0 && next == 'n':
				field.SetZero()
				err = decoder.SkipValue()
			case p.conditional:
				err = l.decodeConditional(decoder, next, model, p)
			default:
				err = p.plan.decode(decoder, next, field)
			}
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// find returns the property of a quoted name, or else the name.
func (l *layout) find(quoted []byte, likely *atomic.Pointer[property]) (p *property, name string) {
	// A listed name needs no escapes, so it is mostly found as it stands.
	text := quoted[1 : len(quoted)-1]
	if p = likely.Load(); p != nil && p.name == string(text) {
		return p, ""
	}
	if p = l.byName[string(text)]; p != nil {
		likely.Store(p)
		return p, ""
	}
	name = unquote(quoted)
	return l.byName[name], name
}

// unquote returns the text of a JSON string that a decoder has accepted.
func unquote(quoted []byte) string {
	if text := quoted[1 : len(quoted)-1]; bytes.IndexByte(text, '\\') < 0 && utf8.Valid(text) {
		return string(text)
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // it mends invalid UTF-8 as well as reporting it
	return string(text)
}
