package codec

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lacking names the required properties that a model was read without. No such
// name holds a comma, so commas part them.
type Lacking string

// Has reports whether the property of that name was lacking.
func (l Lacking) Has(property string) bool {
	for name := range strings.SplitSeq(string(l), ",") {
		if name == property {
			return l != ""
		}
	}
	return false
}

// leftOut returns the required properties that were lacking and are still zero.
func (l *layout) leftOut(model reflect.Value) (properties []*property) {
	if l.lacking < 0 {
		return nil
	}
	for name := range strings.SplitSeq(model.Field(l.lacking).String(), ",") {
		if p := l.byName[name]; p != nil && model.Field(p.field).IsZero() {
			properties = append(properties, p)
		}
	}
	return properties
}

func (l *layout) withoutMethods(pointer reflect.Value) any {
	return reflect.NewAt(l.plain, pointer.UnsafePointer()).Interface()
}

// EncodeModel writes the model that pointer points to.
func EncodeModel(encoder *jsontext.Encoder, pointer any) error {
	model := reflect.ValueOf(pointer).Elem()
	l := layoutOf(model.Type())
	model = l.filled(model)
	leftOut := l.leftOut(model)
	if leftOut == nil {
		return json.MarshalEncode(encoder, l.withoutMethods(model.Addr()))
	}
	sparse := reflect.New(l.sparse()).Elem()
	for _, p := range l.properties {
		if field := model.Field(p.field); p.rank < 0 {
			sparse.Field(p.field).Set(field)
		} else {
			sparse.Field(p.field).Set(field.Addr())
		}
	}
	for _, p := range leftOut {
		sparse.Field(p.field).SetZero()
	}
	sparse.Field(l.extra).Set(model.Field(l.extra))
	return json.MarshalEncode(encoder, sparse.Addr().Interface())
}

var errNameTwice = errors.New("an entry of Extra has the name of a property")

// Members returns what EncodeModel would write of a model, by name.
func Members(model reflect.Value) (map[string]any, error) {
	l := layoutOf(model.Type())
	model = l.filled(model)
	members := make(map[string]any, len(l.properties))
	for _, p := range l.properties {
		if field := model.Field(p.field); p.rank >= 0 || !isZero(field) {
			members[p.name] = field.Interface()
		}
	}
	for _, p := range l.leftOut(model) {
		delete(members, p.name)
	}
	for name, value := range model.Field(l.extra).Seq2() {
		if _, taken := members[name.String()]; taken {
			return nil, errNameTwice
		}
		members[name.String()] = value.Interface()
	}
	return members, nil
}

// isZero is the test that omitzero makes.
func isZero(field reflect.Value) bool {
	if field.IsZero() {
		return true
	}
	own, ok := reflect.TypeAssert[interface{ IsZero() bool }](field)
	return ok && own.IsZero()
}

// DecodeModel reads the model that pointer points to, and notes what it lacks.
func DecodeModel(decoder *jsontext.Decoder, pointer any) error {
	model := reflect.ValueOf(pointer).Elem()
	l := layoutOf(model.Type())
	if l.lacking < 0 {
		return json.UnmarshalDecode(decoder, l.withoutMethods(reflect.ValueOf(pointer)))
	}
	var room [64]bool
	present := append(room[:0], make([]bool, len(l.required))...)
	var err error
	if decoder.PeekKind() == '{' {
		// json/v2 does not tell which members it met, and a second look at the
		// text would read each level of a nest once for each above it.
		err = l.decodeMembers(decoder, model, present)
	} else if err = json.UnmarshalDecode(decoder, l.withoutMethods(reflect.ValueOf(pointer))); decoder.StackDepth() == 0 {
		return err // null alone is the zero value
	}
	if err != nil {
		return err
	}
	var lacking []byte
	for rank, p := range l.required {
		if !present[rank] && model.Field(p.field).IsZero() {
			lacking = append(append(lacking, ','), p.name...)
		}
	}
	model.Field(l.lacking).SetString(string(bytes.TrimPrefix(lacking, []byte(","))))
	return nil
}

func (l *layout) decodeMembers(decoder *jsontext.Decoder, model reflect.Value, present []bool) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	custom, _ := json.GetOption(decoder.Options(), json.WithUnmarshalers)
	for likely := &l.first; decoder.PeekKind() != '}'; {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		p, name := l.find(quoted, likely)
		if p == nil {
			err = decodeExtra(decoder, model.Field(l.extra), name)
		} else {
			likely = p.follower
			next, field := decoder.PeekKind(), model.Field(p.field)
			if p.rank >= 0 {
				present[p.rank] = next != 'n'
			}
			switch {
			case p.rank >= 0 && next == 'n':
				field.SetZero()
				err = decoder.SkipValue()
			case custom == nil && fitsScalar(p.scalar, next):
				err = decodeScalar(decoder, field)
			default:
				err = json.UnmarshalDecode(decoder, field.Addr().Interface())
			}
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// find returns the property of a quoted name, or else the name.
func (l *layout) find(quoted []byte, likely *atomic.Pointer[property]) (p *property, name string) {
	// A listed name needs no escapes, so it is mostly found as it stands.
	text := quoted[1 : len(quoted)-1]
	if p = likely.Load(); p != nil && p.name == string(text) {
		return p, ""
	}
	if p = l.byName[string(text)]; p != nil {
		likely.Store(p)
		return p, ""
	}
	name = unquote(quoted)
	return l.byName[name], name
}

func decodeExtra(decoder *jsontext.Decoder, extra reflect.Value, name string) error {
	if extra.IsNil() {
		extra.Set(reflect.MakeMap(extra.Type()))
	}
	if raw, ok := reflect.TypeAssert[map[string]jsontext.Value](extra); ok {
		value, err := decoder.ReadValue()
		raw[name] = value.Clone()
		return err
	}
	value := reflect.New(extra.Type().Elem())
	err := json.UnmarshalDecode(decoder, value.Interface())
	extra.SetMapIndex(reflect.ValueOf(name), value.Elem())
	return err
}

// unquote returns the text of a JSON string that a decoder has accepted.
func unquote(quoted []byte) string {
	if text := quoted[1 : len(quoted)-1]; bytes.IndexByte(text, '\\') < 0 && utf8.Valid(text) {
		return string(text)
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // it mends invalid UTF-8 as well as reporting it
	return string(text)
}
