// Package readonly takes the readOnly properties out of a value. It works on the
// value and not on its bytes, so it serves every encoding.
package readonly

import (
	"reflect"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/union"
)

// deepest is past what json/v2 encodes, which is left to report a cycle.
const deepest = 50_000

// Without returns value with its readOnly fields unset. Only what leads to one is
// copied, and value is not changed.
func Without[T any](value T) T {
	if stripped, changed := new(walk).strip(reflect.ValueOf(&value).Elem()); changed {
		value, _ = reflect.TypeAssert[T](stripped)
	}
	return value
}

type walk struct {
	depth   int
	tooDeep bool
}

// strip returns what is to stand for v, if changed.
func (w *walk) strip(v reflect.Value) (stripped reflect.Value, changed bool) {
	if w.tooDeep = w.tooDeep || w.depth > deepest; w.tooDeep || !v.IsValid() {
		return v, false
	}
	w.depth++
	defer func() { w.depth-- }()
	switch v.Kind() {
	case reflect.Interface:
		return w.strip(v.Elem())
	case reflect.Pointer:
		if stripped, changed = w.strip(v.Elem()); changed {
			stripped = copyOf(stripped).Addr()
		}
		return stripped, changed
	case reflect.Slice, reflect.Map:
		return w.stripItems(v)
	case reflect.Struct:
		if union.IsUnion(v.Type()) {
			return union.Rewrite(v, w.strip)
		}
		return w.stripFields(v)
	}
	return v, false
}

func (w *walk) stripItems(v reflect.Value) (stripped reflect.Value, changed bool) {
	if v.Type() == reflect.TypeFor[runtime.RawJSON]() {
		return v, false
	}
	for key, item := range v.Seq2() {
		item, differs := w.strip(item)
		if !differs {
			continue
		}
		if !changed {
			stripped, changed = cloneItems(v), true
		}
		if v.Kind() == reflect.Map {
			stripped.SetMapIndex(key, item)
		} else {
			stripped.Index(int(key.Int())).Set(item)
		}
	}
	return stripped, changed
}

func cloneItems(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Slice {
		return reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v)
	}
	clone := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, item := range v.Seq2() {
		clone.SetMapIndex(key, item)
	}
	return clone
}

func (w *walk) stripFields(v reflect.Value) (stripped reflect.Value, changed bool) {
	stripped = copyOf(v)
	for field, value := range stripped.Fields() {
		if field.Name == "value" && codec.IsNullable(v.Type()) {
			value = reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem() // it is unexported
		} else if !field.IsExported() || value.IsZero() {
			continue
		}
		if field.Tag.Get("readOnly") != "" {
			value.SetZero()
			changed = true
		} else if inner, differs := w.strip(value); differs {
			value.Set(inner)
			changed = true
		}
	}
	return stripped, changed
}

func copyOf(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	return clone
}
