// Package equal compares values as go-cmp does, for the Equal methods that it calls.
package equal

import "reflect"

// Values is reflect.DeepEqual, but that a type's own Equal method decides for it.
//
//go:noinline
func Values(x, y any) bool { return same(reflect.ValueOf(x), reflect.ValueOf(y)) }

func same(x, y reflect.Value) bool {
	if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
		return !x.IsValid() && !y.IsValid()
	}
	switch x.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if x.IsNil() || y.IsNil() {
			return x.IsNil() == y.IsNil()
		}
	}
	if method := x.MethodByName("Equal"); method.IsValid() && compares(method.Type(), y.Type()) {
		return method.Call([]reflect.Value{y})[0].Bool()
	}
	switch x.Kind() {
	case reflect.Pointer, reflect.Interface:
		return same(x.Elem(), y.Elem())
	case reflect.Slice, reflect.Map:
		return sameItems(x, y)
	case reflect.Struct:
		for field, value := range x.Fields() {
			if !field.IsExported() {
				return reflect.DeepEqual(x.Interface(), y.Interface())
			}
			if !same(value, y.FieldByIndex(field.Index)) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(x.Interface(), y.Interface())
}

func compares(method, with reflect.Type) bool {
	return method.NumIn() == 1 && method.In(0) == with && method.NumOut() == 1 && method.Out(0).Kind() == reflect.Bool
}

func sameItems(x, y reflect.Value) bool {
	if x.Len() != y.Len() {
		return false
	}
	for key, item := range x.Seq2() {
		if x.Kind() == reflect.Map && !same(item, y.MapIndex(key)) || x.Kind() == reflect.Slice && !same(item, y.Index(int(key.Int()))) {
			return false
		}
	}
	return true
}
