package runtime

import (
	"fmt"
	"reflect"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/equal"
)

// Nullable is absent, null or a value. The zero Nullable is absent and is left
// out of a request; [Null] and [Some] make the other two.
type Nullable[T any] struct {
	_     [0]func() // == would compare addresses, so it must not compile
	value *T        // a pointer, so that a model can hold itself
	set   bool
}

// Some returns a Nullable that holds value.
func Some[T any](value T) Nullable[T] { return Nullable[T]{value: &value, set: true} }

// Null returns a Nullable that is sent as null.
func Null[T any]() Nullable[T] { return Nullable[T]{set: true} }

// Get returns the value, and whether there is one.
//
//go:noinline
func (n Nullable[T]) Get() (value T, ok bool) {
	if n.value != nil {
		value = *n.value
	}
	return value, n.value != nil
}

// Or returns the value, or fallback where it is null or absent.
//
//go:noinline
func (n Nullable[T]) Or(fallback T) T {
	if n.value == nil {
		return fallback
	}
	return *n.value
}

// IsSet reports whether n is null or a value, and not absent.
//
//go:noinline
func (n Nullable[T]) IsSet() bool { return n.set }

// IsNull reports whether n is an explicit null.
//
//go:noinline
func (n Nullable[T]) IsNull() bool { return n.set && n.value == nil }

// Equal reports whether both are absent, both are null, or their values are equal.
//
//go:noinline
func (n Nullable[T]) Equal(other Nullable[T]) bool {
	return n.set == other.set && equal.Values(n.value, other.value)
}

// String prints the value, "null" or "absent".
//
//go:noinline
func (n Nullable[T]) String() string { return describeNullable(n.value, n.set) }

// A client compiles the methods of Nullable for each T, often hundreds, so their
// work is in functions that are not generic, and neither they nor those are inlined.
//
//go:noinline
func describeNullable(pointer any, set bool) string {
	switch value := reflect.ValueOf(pointer).Elem(); {
	case value.IsValid():
		return fmt.Sprint(value.Interface())
	case set:
		return "null"
	}
	return "absent"
}

// MarshalJSON writes the value or null.
//
//go:noinline
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return codec.Marshal(n.value) }

// UnmarshalJSON reads a value or null.
//
//go:noinline
func (n *Nullable[T]) UnmarshalJSON(data []byte) error { return codec.Unmarshal(data, n) }
