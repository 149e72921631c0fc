package runtime

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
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
	if err == nil {
		return converted, nil
	}
	failure := &Error{Kind: KindSchema}
	detail.Of(failure).Cause = codec.Describe(err, nil)
	return converted, failure
}

// ErrOtherVariant is what an accessor of a union returns when the value is not
// of the variant asked for.
var ErrOtherVariant = errors.New("the union holds another variant")
