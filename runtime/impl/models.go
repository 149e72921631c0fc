package impl

import (
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/union"
)

// What generated code calls for each model is not inlined: a large
// client would compile thousands of copies.

// MarshalModel is the MarshalJSON method of a model.
//
//go:noinline
func MarshalModel(model any) ([]byte, error) { return codec.Marshal(model) }

// UnmarshalModel is the UnmarshalJSON method of a model.
//
//go:noinline
func UnmarshalModel(data []byte, model any) error { return codec.UnmarshalModel(data, model) }

// Union is embedded in each generated union.
type Union = union.Union

// UnionOf is the constructor of a union.
//
//go:noinline
func UnionOf(value any, variant *descriptor.Variant) Union { return union.Of(value, variant) }

// UnionOfType is the constructor that finds the variant by the type of value.
//
//go:noinline
func UnionOfType(value any, variants []descriptor.Variant) Union {
	return union.OfType(value, variants)
}

// UnionValue is the Value method of a union.
//
//go:noinline
func UnionValue(u Union, variants []descriptor.Variant) any { return union.Value(u, variants) }

// UnionAs is the accessor for variants[index].
//
//go:noinline
func UnionAs(u Union, variants []descriptor.Variant, index int, into any) error {
	return union.As(u, variants, index, into)
}
