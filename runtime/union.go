package runtime

import (
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// ErrOtherVariant is what an accessor of a union returns when the value is not
// of the variant asked for.
var ErrOtherVariant = errors.New("the union holds another variant")

// Union is embedded in each generated union. A union that was read keeps its
// JSON, so a variant that the client does not know survives being sent back.
type Union struct {
	raw     RawJSON // what was read, or else
	value   any     // what a constructor was given
	variant *Variant
}

// UnionOf is the constructor of a union. For generated code.
func UnionOf(value any, variant *Variant) Union {
	return Union{value: value, variant: variant}
}

// UnionAs is the accessor for variants[index]. For generated code.
func UnionAs(u Union, variants []Variant, index int, into any) error {
	wanted := &variants[index]
	if u.variant == wanted && len(wanted.Tags) == 0 {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(u.value))
		return nil
	}
	data, err := u.MarshalJSON()
	if err != nil {
		return valueError(err)
	}
	fits := u.variant == wanted
	if u.variant == nil || u.variant.Common || wanted.Common {
		fits = wanted.isBestFor(data, variants)
	}
	if !fits {
		return ErrOtherVariant
	}
	return valueError(codec.Unmarshal(data, into))
}

// String returns the union's JSON.
//
//go:noinline
func (u Union) String() string {
	data, _ := u.MarshalJSON()
	return string(data)
}

// MarshalJSON writes the variant that the union holds, or null if it holds none.
//
//go:noinline
func (u Union) MarshalJSON() ([]byte, error) { return codec.Marshal(&u) }

// MarshalJSONTo writes the variant that the union holds, or null if it holds none.
func (u *Union) MarshalJSONTo(encoder *jsontext.Encoder) error {
	switch {
	case u.raw != nil:
		return encoder.WriteValue(u.raw)
	case u.variant == nil || len(u.variant.Tags) == 0:
		return json.MarshalEncode(encoder, u.value)
	}
	data, err := json.Marshal(u.value, encoder.Options())
	if err != nil {
		return err
	}
	var members map[string]RawJSON
	if err := codec.Unmarshal(data, &members); err != nil || members == nil {
		return errors.Join(err, errors.New("a variant with a discriminator must be an object"))
	}
	u.variant.fillTags(members)
	return json.MarshalEncode(encoder, members, json.Deterministic(true))
}

// UnmarshalJSON keeps the JSON, for the accessors to decode.
//
//go:noinline
func (u *Union) UnmarshalJSON(data []byte) error {
	*u = Union{raw: RawJSON(data).Clone()}
	return nil
}
