package codec

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode writes v as the next value.
func Encode(encoder *jsontext.Encoder, v any) error {
	if v == nil {
		return encoder.WriteToken(jsontext.Null)
	}
	return planOf(reflect.TypeOf(v)).encode(encoder, reflect.ValueOf(v))
}

// EncodeMembers writes an object, with its members in order.
func EncodeMembers(encoder *jsontext.Encoder, members map[string]any) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if err := encoder.WriteToken(jsontext.String(name)); err != nil {
			return err
		}
		if err := Encode(encoder, members[name]); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

func (p *plan) encode(encoder *jsontext.Encoder, v reflect.Value) error {
	switch p.way {
	case asScalar:
		return encoder.WriteToken(tokenOf(v))
	case asModel:
		return p.layout().encode(encoder, v)
	case asNullable:
		v = reflect.NewAt(p.held, v.Field(nullableValue).UnsafePointer()) // the field is unexported
		fallthrough
	case asPointer:
		if v.IsNil() {
			return encoder.WriteToken(jsontext.Null)
		}
		return p.elem().encode(encoder, v.Elem())
	case asSlice:
		return p.elem().encodeItems(encoder, v)
	case asMap:
		if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
			return err
		}
		return p.elem().endWithEntries(encoder, v)
	}
	if v.CanAddr() && v.Kind() != reflect.Pointer {
		v = v.Addr() // spares a copy
	}
	return p.encodeByLibrary(encoder, v.Interface())
}

func tokenOf(scalar reflect.Value) jsontext.Token {
	switch scalar.Kind() {
	case reflect.String:
		return jsontext.String(scalar.String())
	case reflect.Bool:
		return jsontext.Bool(scalar.Bool())
	}
	return jsontext.Int(scalar.Int())
}

func (p *plan) encodeItems(encoder *jsontext.Encoder, items reflect.Value) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for i := range items.Len() {
		if err := p.encode(encoder, items.Index(i)); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}

func (p *plan) encodeMember(encoder *jsontext.Encoder, name string, v reflect.Value) error {
	if err := encoder.WriteToken(jsontext.String(name)); err != nil {
		return err
	}
	return p.encode(encoder, v)
}

// endWithEntries writes the entries of a map in order, and ends the object.
func (p *plan) endWithEntries(encoder *jsontext.Encoder, entries reflect.Value) error {
	if entries.Len() > 0 {
		names := entries.MapKeys()
		slices.SortFunc(names, func(x, y reflect.Value) int { return strings.Compare(x.String(), y.String()) })
		for _, name := range names {
			if err := p.encodeMember(encoder, name.String(), entries.MapIndex(name)); err != nil {
				return err
			}
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

func (l *layout) encode(encoder *jsontext.Encoder, model reflect.Value) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	model = l.filled(model)
	lacking := l.lackingOf(model)
	extra := model.Field(l.extra)
	for names := extra.MapRange(); extra.Len() > 0 && names.Next(); {
		if p := l.byName[names.Key().String()]; p != nil && p.isSent(model.Field(p.field), lacking) {
			return &json.SemanticError{JSONPointer: encoder.StackPointer(), GoType: model.Type(), Err: errNameTwice}
		}
	}
	for i := range l.properties {
		p := &l.properties[i]
		if field := model.Field(p.field); p.isSent(field, lacking) {
			if err := p.plan.encodeMember(encoder, p.name, field); err != nil {
				return err
			}
		}
	}
	return l.extraPlan.endWithEntries(encoder, extra)
}
