package codec

import (
	"encoding"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// way is how the values of a type are written and read.
//
// Models and Nullables have no streaming methods, since a client would compile
// thousands of them, and through their other methods json/v2 would read each
// level of a nest once for each above it. So this package walks them and what
// leads to them, and hands json/v2 the rest.
type way uint8

const (
	byLibrary way = iota
	asScalar
	asModel
	asNullable
	asPointer
	asSlice
	asMap
)

// plan is what is known of a type. Its parts are found when first used, as a type can hold itself.
type plan struct {
	way    way
	held   reflect.Type // by a Nullable, pointer, slice or map
	elem   func() *plan // of held
	layout func() *layout
	hides  bool // it is for json/v2, and a model or a Nullable may lie within
}

var plans sync.Map

func planOf(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := &plan{way: wayOf(t)}
	switch p.way {
	case byLibrary:
		p.hides = mayHoldModel(t, map[reflect.Type]bool{})
	case asModel:
		p.layout = sync.OnceValue(func() *layout { return layoutOf(t) })
	case asNullable:
		p.held = t.Field(nullableValue).Type.Elem()
	}
	if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		p.held = t.Elem()
	}
	p.elem = sync.OnceValue(func() *plan { return planOf(p.held) })
	plans.Store(t, p)
	return p
}

func wayOf(t reflect.Type) way {
	switch {
	case IsNullable(t):
		return asNullable
	case IsModel(t) && isGenerated(t):
		return asModel
	case isScalar(t):
		return asScalar
	case t.Kind() == reflect.Pointer && (isScalar(t.Elem()) || leadsToModel(t)):
		return asPointer
	case t.Kind() == reflect.Slice && leadsToModel(t):
		return asSlice
	case t.Kind() == reflect.Map && leadsToModel(t):
		return asMap
	}
	return byLibrary
}

// leadsToModel reports whether t is plain pointers, slices and maps around a model or a Nullable.
func leadsToModel(t reflect.Type) bool {
	for passed := []reflect.Type{}; !slices.Contains(passed, t); t = t.Elem() {
		holds := t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map && t.Key() == reflect.TypeFor[string]()
		if !holds || hasOwnJSON(t) {
			return IsNullable(t) || IsModel(t)
		}
		passed = append(passed, t)
	}
	return false
}

// isScalar reports whether t is one of the types that most fields have. Each
// call of json/v2 starts with a look-up of the type, which they are spared.
func isScalar(t reflect.Type) bool {
	kind := t.Kind()
	return (kind == reflect.String || kind == reflect.Bool || kind == reflect.Int64 && t.PkgPath() != "time") && !hasOwnJSON(t)
}

func hasOwnJSON(t reflect.Type) bool {
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case json.Marshaler, json.MarshalerTo, encoding.TextMarshaler, encoding.TextAppender,
		json.Unmarshaler, json.UnmarshalerFrom, encoding.TextUnmarshaler:
		return true
	}
	return false
}

// The indexes of a Nullable's fields.
const nullableValue, nullableSet = 1, 2

var runtimePath = strings.TrimSuffix(reflect.TypeFor[plan]().PkgPath(), "/internal/codec")

// IsNullable reports whether t is a runtime.Nullable.
func IsNullable(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == runtimePath && strings.HasPrefix(t.Name(), "Nullable[")
}

// IsModel reports whether t is the struct of a generated model.
func IsModel(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	extra, ok := t.FieldByName("Extra")
	return ok && len(extra.Index) == 1 && extra.Tag == `json:",embed"`
}

// probe is the text that UnmarshalModel knows by its address, and answers with a probed.
var probe = []byte("null")

type probed struct {
	error
	model any
}

// isGenerated tells a model from a type that a program has defined from one, whose
// own methods must be obeyed. Reflection cannot, so the method is asked.
func isGenerated(t reflect.Type) bool {
	model, ok := reflect.TypeAssert[json.Unmarshaler](reflect.New(t))
	if !ok {
		return false
	}
	answer, ok := model.UnmarshalJSON(probe).(*probed) //nolint:errorlint // wrapped, it came through a program's method
	return ok && answer.model == model
}

// UnmarshalModel is the UnmarshalJSON method of a model.
func UnmarshalModel(data []byte, model any) error {
	if len(data) > 0 && &data[0] == &probe[0] {
		return &probed{errors.ErrUnsupported, model}
	}
	return Unmarshal(data, model)
}
