// Package union holds the value of a oneOf or anyOf, and tells its variants apart.
package union

import (
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
)

// Union is embedded in each generated union. A union that was read keeps its
// JSON, so a variant that the client does not know survives being sent back.
//
// A client compiles each method again for each union, so helpers are functions.
type Union struct {
	raw     runtime.RawJSON // what was read, or else
	value   any             // what a constructor was given
	variant *descriptor.Variant
	tall    *codec.Outline // of raw, where an accessor of an outer union has made one
}

// Of is the constructor of a union.
func Of(value any, variant *descriptor.Variant) Union {
	return Union{value: value, variant: variant}
}

// As is the accessor for variants[index].
func As(u Union, variants []descriptor.Variant, index int, into any) error {
	wanted := &variants[index]
	if u.variant == wanted && len(wanted.Tags) == 0 {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(u.value))
		return nil
	}
	outline, err := outlineOf(u)
	if err != nil {
		return fault.OfValue(err)
	}
	fits := u.variant == wanted
	if u.variant == nil || u.variant.Common || wanted.Common {
		fits = isBest(index, fitsOf(outline.Top(), variants), variants)
	}
	if !fits {
		return runtime.ErrOtherVariant
	}
	return fault.OfValue(decodeOutline(outline, into))
}

func outlineOf(u Union) (*codec.Outline, error) {
	if u.tall != nil {
		return u.tall, nil
	}
	data, err := u.MarshalJSON()
	if err != nil && u.raw != nil {
		data, err = u.raw, nil // reading allows what writing does not, such as a name twice
	}
	return codec.OutlineOf(data), err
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
//
//go:noinline
func (u *Union) MarshalJSONTo(encoder *jsontext.Encoder) error {
	switch {
	case u.raw != nil:
		return encoder.WriteValue(u.raw)
	case u.variant == nil || len(u.variant.Tags) == 0:
		return codec.Encode(encoder, u.value)
	}
	members, err := membersOf(*u, encoder.Options())
	if err != nil {
		return err
	}
	return codec.EncodeMembers(encoder, members)
}

// membersOf takes apart the object that a constructor was given, and fills in its
// tags. A model's members are not encoded yet: in a nest of unions, each level
// would encode all those below it again.
func membersOf(u Union, options json.Options) (members map[string]any, err error) {
	value := reflect.ValueOf(u.value)
	if inner, ok := unionIn(value); ok && inner.variant != nil {
		members, err = membersOf(inner, options)
	} else if value.IsValid() && codec.IsModel(value.Type()) {
		members, err = codec.Members(value)
	} else {
		members, err = encodedMembers(u.value, options)
	}
	if err == nil {
		fillTags(u.variant, members)
	}
	return members, err
}

func encodedMembers(value any, options json.Options) (map[string]any, error) {
	data, err := codec.Marshal(value, options)
	if err != nil {
		return nil, err
	}
	var encoded map[string]runtime.RawJSON
	if err := codec.Unmarshal(data, &encoded); err != nil || encoded == nil {
		return nil, errors.Join(err, errors.New("a variant with a discriminator must be an object"))
	}
	members := make(map[string]any, len(encoded))
	for name, member := range encoded {
		members[name] = member
	}
	return members, nil
}

// UnmarshalJSON keeps the JSON, for the accessors to decode.
//
//go:noinline
func (u *Union) UnmarshalJSON(data []byte) error {
	*u = Union{raw: runtime.RawJSON(data).Clone()}
	return nil
}
