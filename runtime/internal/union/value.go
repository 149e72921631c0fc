package union

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/equal"
)

// This file deals with a union by the Go type of what it holds.

func typeOf(v *descriptor.Variant) reflect.Type {
	return reflect.TypeOf(cmp.Or(v.Model, v.Type)).Elem()
}

// OfType is the constructor of the first variant that has the type of value. A
// value of any other type is written as it is.
func OfType(value any, variants []descriptor.Variant) Union {
	if number, ok := value.(int); ok {
		value = int64(number) // what an untyped constant is meant to be
	}
	for i := range variants {
		if typeOf(&variants[i]) == reflect.TypeOf(value) {
			return Of(value, &variants[i])
		}
	}
	return Union{value: value}
}

// Value returns the variant that u holds: its JSON if that is of none, and nil
// if u is unset.
func Value(u Union, variants []descriptor.Variant) any {
	if u.raw == nil {
		return givenTo(u)
	}
	outline, err := outlineOf(u)
	if err != nil {
		return u.raw.Clone()
	}
	var failed error
	for _, i := range candidates(fitsOf(outline.Top(), variants), variants) {
		into := reflect.New(typeOf(&variants[i]))
		err := decodeOutline(outline, into.Interface())
		if err == nil {
			return into.Elem().Interface()
		}
		if _, asked := u.value.(misfit); asked && failed == nil {
			failed = codec.Describe(err, into.Type().Elem())
		}
	}
	if failed != nil {
		return misfit{failed}
	}
	return u.raw.Clone()
}

// A misfit beside a union's JSON asks Value why that does not decode, and is also
// the answer. Only the generated method knows the variants.
type misfit struct{ cause error }

// Misfit says why a union that was read does not decode as the variant that it is
// of. It returns nil for an unknown variant, and for what is no union.
func Misfit(whole reflect.Value, outer ...reflect.Type) error {
	u, ok := unionIn(whole)
	if !ok || u.raw == nil || slices.Contains(outer, whole.Type()) { // unions can hold each other
		return nil
	}
	asking := reflect.New(whole.Type()).Elem()
	typed, ok := reflect.TypeAssert[interface{ Value() any }](asking.Addr())
	if !ok {
		return nil
	}
	u.value = misfit{}
	asking.Field(0).Set(reflect.ValueOf(u))
	held := typed.Value()
	if answer, ok := held.(misfit); ok {
		return answer.cause
	}
	return Misfit(reflect.ValueOf(held), append(outer, whole.Type())...)
}

// givenTo returns what a constructor was given, with the tags that it is sent with.
func givenTo(u Union) any {
	if u.variant == nil || u.variant.Model == nil {
		return u.value
	}
	presets := map[string]string{}
	for _, tag := range u.variant.Tags {
		presets[tag.Name] = presetOf(tag)
	}
	return codec.Filled(reflect.ValueOf(u.value), presets).Interface()
}

// candidates returns the variants that fit best, the one that says most first.
func candidates(fits []fit, variants []descriptor.Variant) (best []int) {
	for i, v := range variants {
		stranger := v.Common || v.Model != nil && fits[i].listed == 0 && fits[i].missing > 0
		if (!stranger || v.Fallback != "") && isBest(i, fits, variants) {
			best = append(best, i)
		}
	}
	detail := func(i int) int {
		switch t := typeOf(&variants[i]); {
		case variants[i].Common, t == reflect.TypeFor[runtime.RawJSON]():
			return -1
		case t.Kind() == reflect.Int64, t.Kind() == reflect.Uint64:
			return 1 // a float would round it
		}
		return fits[i].listed
	}
	slices.SortStableFunc(best, func(i, j int) int { return cmp.Compare(detail(j), detail(i)) })
	return best
}

// Rewrite returns a generated union that holds what change makes of the variant
// in whole, or of the shared properties where the variant is unknown.
func Rewrite(whole reflect.Value, change func(reflect.Value) (reflect.Value, bool)) (rewritten reflect.Value, changed bool) {
	u, _ := unionIn(whole)
	held := reflect.ValueOf(u.value)
	if typed, ok := reflect.TypeAssert[interface{ Value() any }](whole); ok && u.raw != nil {
		held = reflect.ValueOf(typed.Value())
		if base := whole.MethodByName("AsBase"); base.IsValid() && held.Type() == reflect.TypeFor[runtime.RawJSON]() {
			if results := base.Call(nil); results[1].IsNil() {
				held = results[0]
			}
		}
	}
	if held, changed = change(held); !changed {
		return whole, false
	}
	rewritten = reflect.New(whole.Type()).Elem()
	rewritten.Field(0).Set(reflect.ValueOf(Of(held.Interface(), u.variant)))
	return rewritten, true
}

// Equal reports whether two unions hold the same value, be they read or made.
// It is there for go-cmp.
//
//go:noinline
func (u Union) Equal(other Union) bool {
	if u.raw == nil && other.raw == nil {
		return u.variant == other.variant && equal.Values(givenTo(u), givenTo(other))
	}
	own := canonicalOf(u)
	return own != nil && bytes.Equal(own, canonicalOf(other))
}

// canonicalOf returns the JSON with its members in order, or nil if u has none.
func canonicalOf(u Union) []byte {
	outline, err := outlineOf(u)
	if err != nil || u.raw == nil && u.value == nil {
		return nil
	}
	text := runtime.RawJSON(outline.JSON).Clone()
	// Canonical numbers are rounded. Text that is refused is compared as it stands.
	_ = text.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	return text
}
