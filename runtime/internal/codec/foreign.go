package codec

import (
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A program's own types are left to json/v2, which hands back the models and Nullables
// in them through these. By their methods, each would start afresh: a nest would be
// read once for each level, and a cycle would never meet the limit of depth.
var (
	writeBack *json.Marshalers
	readBack  *json.Unmarshalers
)

func init() {
	writeBack, readBack = json.MarshalToFunc(encodeHandedBack), json.UnmarshalFromFunc(decodeHandedBack)
}

func encodeHandedBack(encoder *jsontext.Encoder, pointer json.Marshaler) error {
	v := reflect.ValueOf(pointer).Elem()
	switch p := planOf(v.Type()); p.way {
	case asModel:
		return p.encode(encoder, v)
	case asNullable: // through json/v2, which knows the options in the field's tag
		return json.MarshalEncode(encoder, exposed(v.Field(nullableValue)).Addr().Interface())
	}
	return errSkip
}

func decodeHandedBack(decoder *jsontext.Decoder, pointer json.Unmarshaler) error {
	v := reflect.ValueOf(pointer).Elem()
	switch p := planOf(v.Type()); p.way {
	case asModel:
		return p.decode(decoder, decoder.PeekKind(), v)
	case asNullable:
		return json.UnmarshalDecode(decoder, emptied(v).Addr().Interface())
	}
	return errSkip
}

func (p *plan) encodeByLibrary(encoder *jsontext.Encoder, v any) error {
	if p.hides {
		if given, _ := json.GetOption(encoder.Options(), json.WithMarshalers); given == nil {
			return json.MarshalEncode(encoder, v, checked, json.WithMarshalers(writeBack))
		}
	}
	return json.MarshalEncode(encoder, v, checked)
}

func (p *plan) decodeByLibrary(decoder *jsontext.Decoder, pointer any) error {
	if p.hides {
		if given, _ := json.GetOption(decoder.Options(), json.WithUnmarshalers); given == nil {
			return json.UnmarshalDecode(decoder, pointer, json.WithUnmarshalers(readBack))
		}
	}
	return json.UnmarshalDecode(decoder, pointer)
}

// mayHoldModel reports whether json/v2 can come upon a model or a Nullable in a t.
func mayHoldModel(t reflect.Type, passed map[reflect.Type]bool) bool {
	if passed[t] {
		return false
	}
	passed[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return mayHoldModel(t.Elem(), passed)
	case reflect.Struct:
		for field := range t.Fields() {
			if (field.IsExported() || field.Anonymous) && mayHoldModel(field.Type, passed) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Interface || IsNullable(t) || IsModel(t)
}
