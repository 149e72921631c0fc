package union

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// nest decodes one level of a deep nest of unions. Each tall union within it
// stands in the text as a short string, and is then handed its part of the
// outline, so that walking down the nest reads each byte once.
type nest struct {
	prefix string // of a stand-in; no value has it by chance or by design
	unions []*codec.Outline
}

func decodeOutline(outline *codec.Outline, into any) error {
	if outline.Tall == nil {
		return codec.Unmarshal(outline.JSON, into)
	}
	n := &nest{prefix: `"` + rand.Text()}
	text := n.abridge(nil, outline, reflect.TypeOf(into))
	return codec.Unmarshal(text, into, json.WithUnmarshalers(json.UnmarshalFromFunc(n.restore)))
}

// abridge adds a value that is to be read into t.
func (n *nest) abridge(out []byte, value *codec.Outline, t reflect.Type) []byte {
	switch {
	case t == nil, t == reflect.TypeFor[runtime.RawJSON]():
	case t.Kind() == reflect.Pointer && t.Name() == "":
		return n.abridge(out, value, t.Elem())
	case codec.IsNullable(t):
		held, _ := t.FieldByName("value")
		return n.abridge(out, value, held.Type)
	case IsUnion(t):
		n.unions = append(n.unions, value)
		return fmt.Appendf(out, `%s%d"`, n.prefix, len(n.unions)-1)
	case codec.IsModel(t):
		return value.Append(out, func(out []byte, m *codec.Outline) []byte {
			member := codec.MemberType(t, m.Name)
			if codec.IsConditional(t, m.Name) && (member.Kind() != reflect.Pointer || !IsUnion(member.Elem())) {
				return append(out, m.JSON...) // it may not fit, and Extra must get no stand-in
			}
			return n.abridge(out, m, member)
		})
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return value.Append(out, func(out []byte, m *codec.Outline) []byte { return n.abridge(out, m, t.Elem()) })
	}
	return append(out, value.JSON...)
}

// unionLike is the methods of a union. Others have them too, as a type from an overlay may.
type unionLike interface {
	fmt.Stringer
	json.MarshalerTo
	json.Unmarshaler
}

func (n *nest) restore(decoder *jsontext.Decoder, into unionLike) error {
	if other, ok := into.(json.UnmarshalerFrom); ok {
		return other.UnmarshalJSONFrom(decoder)
	}
	text, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	number, stands := bytes.CutPrefix(text, []byte(n.prefix))
	if !stands {
		return into.UnmarshalJSON(text)
	}
	index, _ := strconv.Atoi(string(number[:len(number)-1]))
	outline := n.unions[index]
	reflect.ValueOf(into).Elem().Field(0).Set(reflect.ValueOf(Union{raw: outline.JSON, tall: outline}))
	return nil
}

// IsUnion reports whether t is a generated union.
func IsUnion(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Anonymous && t.Field(0).Type == reflect.TypeFor[Union]()
}

func unionIn(value reflect.Value) (Union, bool) {
	if !value.IsValid() || !IsUnion(value.Type()) {
		return Union{}, false
	}
	return reflect.TypeAssert[Union](value.Field(0))
}
