package receive

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// A field of a form has texts, as in a=1&a=2 and a[]=1, or members, as in a[b]=1.
type field struct {
	texts   []string
	members map[string]*field
}

const deepestField = 32

// formValues reads a form, whose escapes may be in another charset than UTF-8.
func formValues(body, otherCharset string) (url.Values, error) {
	values, err := url.ParseQuery(strings.ReplaceAll(body, ";", "%3B")) // only & separates
	if err != nil || otherCharset == "" {
		return values, err
	}
	if whole, _ := url.QueryUnescape(body); utf8.ValidString(whole) {
		return values, nil
	}
	decoded := url.Values{}
	decode := func(text string) string {
		data, failed := charset.Decode(otherCharset, []byte(text))
		err = cmp.Or(err, failed)
		return string(data)
	}
	for name, texts := range values {
		name = decode(name)
		for _, text := range texts {
			decoded.Add(name, decode(text))
		}
	}
	return decoded, err
}

func parseForm(body, otherCharset string) (*field, error) {
	broken := errors.New("the body is not a valid form in its charset")
	values, err := formValues(body, otherCharset)
	if err != nil {
		return nil, broken
	}
	form := &field{members: map[string]*field{}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		path := []string{name}
		if head, rest, nested := strings.Cut(name, "["); nested && strings.HasSuffix(rest, "]") {
			path = append([]string{head}, strings.Split(strings.TrimSuffix(rest, "]"), "][")...)
		}
		if len(path) > deepestField || !utf8.ValidString(name+" "+strings.Join(values[name], " ")) {
			return nil, broken
		}
		f := form
		for i, step := range path {
			if step != "" || i == 0 {
				f = f.member(step)
			}
		}
		f.texts = append(f.texts, values[name]...)
	}
	return form, nil
}

func (f *field) member(name string) *field {
	if f.members == nil {
		f.members = map[string]*field{}
	}
	if f.members[name] == nil {
		f.members[name] = &field{}
	}
	return f.members[name]
}

// items returns the field as a list, or false if it has members that are not numbered from 0.
func (f *field) items() (items []*field, ok bool) {
	for _, text := range f.texts {
		items = append(items, &field{texts: []string{text}})
	}
	for i := range len(f.members) {
		item := f.members[strconv.Itoa(i)]
		if item == nil {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

// appendJSON writes the field as JSON for a Go type. Where that is nil, each text is a string.
func (f *field) appendJSON(out []byte, t reflect.Type) []byte {
	t = plain(t)
	isList := t != nil && t.Kind() == reflect.Slice
	if f.members == nil && len(f.texts) == 1 {
		if text := f.texts[0]; !isList || strings.HasPrefix(text, "[") && wire.Check([]byte(text)) == nil {
			return appendText(out, text, t)
		}
	}
	if items, ok := f.items(); ok && (isList || f.members == nil) {
		var elem reflect.Type
		if isList {
			elem = t.Elem()
		}
		out = append(out, '[')
		for _, item := range items {
			out = append(item.appendJSON(out, elem), ',')
		}
		return closed(out, ']')
	}
	out = append(out, '{')
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		out, _ = jsontext.AppendQuote(out, name)
		out = append(f.members[name].appendJSON(append(out, ':'), memberType(t, name)), ',')
	}
	return closed(out, '}')
}

func closed(out []byte, end byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		out = out[:last]
	}
	return append(out, end)
}

func appendText(out []byte, text string, t reflect.Type) []byte {
	isString := t == nil || t.Kind() == reflect.String && t != reflect.TypeFor[runtime.Decimal]()
	switch {
	case isString:
	case text == "":
		return append(out, "null"...)
	case t.Kind() == reflect.Bool:
		if value, err := strconv.ParseBool(text); err == nil {
			return strconv.AppendBool(out, value)
		}
	case wire.Check([]byte(text)) == nil:
		return append(out, text...)
	case t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64:
		if value, err := strconv.ParseInt(text, 10, 64); err == nil { // such as 07
			return strconv.AppendInt(out, value, 10)
		}
	}
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// plain looks through pointers and runtime.Nullable, and returns nil for free-form JSON.
func plain(t reflect.Type) reflect.Type {
	switch {
	case t == nil, t == reflect.TypeFor[runtime.RawJSON]():
		return nil
	case t.Kind() == reflect.Pointer:
		return plain(t.Elem())
	case codec.IsNullable(t):
		value, _ := t.FieldByName("value")
		return plain(value.Type)
	}
	return t
}

func memberType(t reflect.Type, name string) reflect.Type {
	switch {
	case t != nil && t.Kind() == reflect.Map:
		return t.Elem()
	case t != nil && codec.IsModel(t):
		return codec.MemberType(t, name)
	}
	return nil
}
