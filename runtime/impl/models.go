package impl

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/union"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// Encoder and Decoder spare generated code an import.
type (
	Encoder = jsontext.Encoder
	Decoder = jsontext.Decoder
)

// What generated code calls for each model is not inlined: a large
// client would compile thousands of copies.

// MarshalModel is the MarshalJSON method of a model. It takes the model itself,
// and the other three a pointer.
//
//go:noinline
func MarshalModel(model any) ([]byte, error) { return codec.Marshal(model) }

// UnmarshalModel is the UnmarshalJSON method of a model.
//
//go:noinline
func UnmarshalModel(data []byte, model any) error { return codec.Unmarshal(data, model) }

// EncodeModel is the MarshalJSONTo method of a model.
//
//go:noinline
func EncodeModel(encoder *Encoder, model any) error { return codec.EncodeModel(encoder, model) }

// DecodeModel is the UnmarshalJSONFrom method of a model.
//
//go:noinline
func DecodeModel(decoder *Decoder, model any) error { return codec.DecodeModel(decoder, model) }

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
