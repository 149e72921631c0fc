package runtime

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// RawJSON is a free-form value, kept as its JSON text.
type RawJSON = jsontext.Value

// Lacking names, with commas between them, the required properties that a model
// was read without, or with null for. Each is left out of the model's JSON while
// its field is zero. Clear it to send those zero values.
type Lacking = codec.Lacking

// Convert carries a value into another type by way of JSON, as when a model
// that was read is to be written through a different one. Members that T does
// not list are kept in its Extra field.
func Convert[T any](v any) (T, error) {
	var converted T
	data, err := codec.Marshal(v)
	if err == nil {
		err = codec.Unmarshal(data, &converted)
	}
	return converted, valueError(err)
}

// valueError reports that a value does not fit a type.
func valueError(err error) error {
	if err == nil {
		return nil
	}
	return NewError(KindSchema, Unknown, describeJSON(err, nil))
}

// Encoder and Decoder spare generated code an import. For generated code.
type (
	Encoder = jsontext.Encoder
	Decoder = jsontext.Decoder
)

// What generated code calls for each model is not inlined: a large
// client would compile thousands of copies.

// MarshalModel is the MarshalJSON method of a model. It takes the model itself,
// and the other three a pointer. For generated code.
//
//go:noinline
func MarshalModel(model any) ([]byte, error) { return codec.Marshal(model) }

// UnmarshalModel is the UnmarshalJSON method of a model. For generated code.
//
//go:noinline
func UnmarshalModel(data []byte, model any) error { return codec.Unmarshal(data, model) }

// EncodeModel is the MarshalJSONTo method of a model. For generated code.
//
//go:noinline
func EncodeModel(encoder *Encoder, model any) error { return codec.EncodeModel(encoder, model) }

// DecodeModel is the UnmarshalJSONFrom method of a model. For generated code.
//
//go:noinline
func DecodeModel(decoder *Decoder, model any) error { return codec.DecodeModel(decoder, model) }
