package runtime

import (
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// Decimal is a number that keeps all its digits, such as "19.90". It travels as
// a JSON number, and the empty Decimal as 0. A call that holds any other text
// fails with [KindInvalid]. For arithmetic, hand it to math/big or a decimal library.
type Decimal string

var errNoNumber = errors.New("a Decimal must be written as a JSON number is")

// MarshalJSON writes the number.
func (d Decimal) MarshalJSON() ([]byte, error) {
	if d == "" {
		return []byte("0"), nil
	}
	text := jsontext.Value(d)
	// A valid value may have white space around it.
	if first, last := d[0], d[len(d)-1]; first <= ' ' || last <= ' ' || text.Kind() != '0' || !text.IsValid() {
		return nil, errNoNumber
	}
	return text, nil
}

// MarshalJSONTo writes the number.
func (d Decimal) MarshalJSONTo(encoder *jsontext.Encoder) error {
	text, err := d.MarshalJSON()
	if err != nil {
		return err
	}
	return encoder.WriteValue(text)
}

// UnmarshalJSON reads a number, or null as the empty Decimal.
func (d *Decimal) UnmarshalJSON(data []byte) error { return codec.Unmarshal(data, d) }

// UnmarshalJSONFrom reads a number, or null as the empty Decimal.
func (d *Decimal) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	text, err := decoder.ReadValue()
	switch {
	case err != nil:
		return err
	case text.Kind() == '0':
		*d = Decimal(text)
	case text.Kind() == 'n':
		*d = ""
	default:
		return &json.SemanticError{JSONPointer: decoder.StackPointer(), JSONKind: text.Kind(), GoType: reflect.TypeFor[Decimal]()}
	}
	return nil
}
