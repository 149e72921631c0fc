// Package structs finds the fields of the params and result structs of generated code.
package structs

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Of returns the struct that params points to; a nil pointer is an empty one.
func Of(params any) reflect.Value {
	pointer := reflect.ValueOf(params)
	if !pointer.IsValid() {
		return pointer
	}
	if pointer.IsNil() {
		pointer = reflect.New(pointer.Type().Elem())
	}
	return pointer.Elem()
}

var layouts memo.Cache[reflect.Type, *layout]

// layout describes a params or result struct.
type layout struct {
	fields []string
	params []Param
}

type Param struct {
	Field int
	At    descriptor.Place
	Style wire.Style
}

var paramTags = map[string]descriptor.Location{"query": descriptor.InQuery, "header": descriptor.InHeader, "cookie": descriptor.InCookie}

func layoutOf(t reflect.Type) *layout {
	plan := &layout{}
	for field := range t.Fields() {
		plan.fields = append(plan.fields, field.Name)
		for tag, in := range paramTags {
			if name, ok := field.Tag.Lookup(tag); ok {
				plan.params = append(plan.params, NewParam(field.Index[0], descriptor.Place{In: in, Name: name}, field.Tag.Get("style")))
			}
		}
	}
	return plan
}

func NewParam(field int, at descriptor.Place, tag string) Param {
	style := wire.ParseStyle(tag, at.In != descriptor.InHeader)
	style.Secret = style.Secret || strings.EqualFold(at.Name, "Authorization") || strings.EqualFold(at.Name, "Proxy-Authorization")
	if at.In == descriptor.InHeader {
		at.Name = http.CanonicalHeaderKey(at.Name)
	}
	return Param{field, at, style}
}

// Field returns a field of a params or result struct, or the zero Value.
func Field(parent reflect.Value, name string) reflect.Value { return FieldsOf(parent).Named(name) }

// Fields is a params or result struct in which several fields are to be found.
type Fields struct {
	parent reflect.Value
	names  []string
}

// FieldsOf takes the zero Value for a struct with no fields.
func FieldsOf(parent reflect.Value) Fields {
	if !parent.IsValid() {
		return Fields{}
	}
	return Fields{parent, layouts.Get(parent.Type(), layoutOf).fields}
}

// Named returns a field, or the zero Value.
func (f Fields) Named(name string) reflect.Value {
	if index := slices.Index(f.names, name); index >= 0 {
		return f.parent.Field(index)
	}
	return reflect.Value{}
}

// IsUnset reports whether a field of a params struct is left out.
func IsUnset(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return v.IsNil()
	case reflect.Struct:
		switch value := v.Addr().Interface().(type) {
		case interface{ IsSet() bool }:
			return !value.IsSet()
		case *runtime.File:
			return value.Open == nil
		}
	}
	return false
}

// Params returns the parameters among the fields of a params struct.
func Params(fields reflect.Value) []Param { return layouts.Get(fields.Type(), layoutOf).params }
