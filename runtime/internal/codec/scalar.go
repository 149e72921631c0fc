package codec

import (
	"encoding"
	"errors"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// scalarKind returns the kind of t, or of what it points to, if decodeScalar
// reads it as json/v2 would.
func scalarKind(t reflect.Type) reflect.Kind {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch reflect.New(t).Interface().(type) {
	case json.Unmarshaler, json.UnmarshalerFrom, encoding.TextUnmarshaler:
		return reflect.Invalid
	}
	if t.Kind() == reflect.Int64 && t.PkgPath() == "time" {
		return reflect.Invalid
	}
	return t.Kind()
}

// fitsScalar reports whether decodeScalar takes the next value.
func fitsScalar(kind reflect.Kind, next jsontext.Kind) bool {
	return kind == reflect.String && next == '"' || kind == reflect.Int64 && next == '0' || kind == reflect.Bool && (next == 't' || next == 'f')
}

// decodeScalar spares most fields the look-up of their type that each call of
// json/v2 starts with.
func decodeScalar(decoder *jsontext.Decoder, field reflect.Value) error {
	text, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	if field.Kind() == reflect.Pointer {
		if field.IsNil() {
			field.Set(reflect.New(field.Type().Elem()))
		}
		field = field.Elem()
	}
	switch field.Kind() {
	case reflect.String:
		field.SetString(unquote(text))
	case reflect.Bool:
		field.SetBool(text[0] == 't')
	default:
		number, err := strconv.ParseInt(string(text), 10, 64)
		if err != nil {
			return &json.SemanticError{JSONPointer: decoder.StackPointer(), JSONKind: '0', GoType: field.Type(), Err: errors.Unwrap(err)}
		}
		field.SetInt(number)
	}
	return nil
}
