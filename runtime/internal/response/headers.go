package response

import (
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const headersField = "Headers"

// readHeaders fills the typed headers of a result. One that cannot be read stays nil.
func readHeaders(header http.Header, typed reflect.Value) {
	typed.SetZero()
	for _, p := range structs.Params(typed) {
		values := header[p.At.Name]
		if len(values) == 0 {
			continue
		}
		text, field := strings.Join(values, ", "), typed.Field(p.Field)
		if p.At.Name == "Set-Cookie" {
			text = values[0] // its lines make no list (RFC 9110, section 5.3)
		}
		delimiter, read := delimiters[p.Style.Name], true
		switch isList := field.Kind() == reflect.Slice; {
		case p.Style.Name == "json":
			_ = DecodeJSON([]byte(text), field)
		case isList && p.At.Name == "Set-Cookie":
			read = setItems(field, values)
		case isList && delimiter != "":
			read = setItems(field, itemsOf(strings.Join(values, delimiter), delimiter))
		default:
			read = setText(field, text, p.Style.Explode)
		}
		if !read {
			field.SetZero()
		}
	}
}

// delimiters are those of Swagger 2.0's collection formats, by style.
var delimiters = map[string]string{"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}

// setText reads a value in the simple style.
func setText(into reflect.Value, text string, explode bool) bool {
	switch target := into.Addr().Interface().(type) {
	case *runtime.Time:
		if at, err := http.ParseTime(text); err == nil {
			text = string(runtime.TimeOf(at))
		}
		*target = runtime.Time(text)
		_, err := target.Time()
		return err == nil
	case *runtime.Decimal:
		return runtime.RawJSON(text).Kind() == '0' && target.UnmarshalJSON([]byte(text)) == nil
	case *runtime.Date:
		*target = runtime.Date(text)
		_, err := target.Time()
		return err == nil
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return setText(into.Elem(), text, explode)
	case reflect.String:
		into.SetString(text)
		return true
	case reflect.Bool:
		value, err := strconv.ParseBool(text)
		into.SetBool(value)
		return err == nil
	case reflect.Slice:
		return setItems(into, itemsOf(text, ","))
	case reflect.Struct, reflect.Map:
		return setMembers(into, itemsOf(text, ","), explode)
	}
	if digits, err := strconv.ParseInt(text, 10, 64); err == nil {
		text = strconv.FormatInt(digits, 10) // JSON has no 007
	}
	return runtime.RawJSON(text).Kind() == '0' && DecodeJSON([]byte(text), into) == nil
}

func itemsOf(text, delimiter string) (items []string) {
	for item := range strings.SplitSeq(text, delimiter) {
		if text != "" {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}

func setItems(into reflect.Value, items []string) bool {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		// Lists do not nest in this style.
		if into.Index(i).Kind() == reflect.Slice || !setText(into.Index(i), item, false) {
			return false
		}
	}
	return true
}

// setMembers goes by way of JSON, which knows the names of a model's fields.
func setMembers(into reflect.Value, items []string, explode bool) bool {
	members := map[string]any{}
	for len(items) > 0 {
		name, value, found := strings.Cut(items[0], "=")
		if items = items[1:]; !explode && len(items) > 0 && !found {
			value, items = items[0], items[1:]
		} else if !explode || !found {
			return false
		}
		members[name] = value
		if bare := runtime.RawJSON(value); bare.IsValid() && !takes(into.Type(), name, value) {
			members[name] = bare
		}
	}
	object, err := codec.Marshal(members)
	return err == nil && DecodeJSON(object, into) == nil
}

// takes reports whether a member of a type can be that string.
func takes(t reflect.Type, name, value string) bool {
	object, err := codec.Marshal(map[string]string{name: value})
	return err == nil && codec.Unmarshal(object, reflect.New(t).Interface()) == nil
}

// writeHeaders is the reverse of readHeaders.
func writeHeaders(header http.Header, typed reflect.Value) {
	for _, p := range structs.Params(typed) {
		field := typed.Field(p.Field)
		if structs.IsUnset(field) {
			continue
		}
		node, err := p.Style.Value(field)
		if err != nil || !wire.ValidHeaderValue(p.Style.Header(node)) {
			continue
		}
		lines := []wire.Node{node}
		if p.At.Name == "Set-Cookie" && node.Kind == wire.Array && p.Style.Name != "json" {
			lines = node.Items
		}
		header.Del(p.At.Name)
		for _, line := range lines {
			header.Add(p.At.Name, p.Style.Header(line))
		}
	}
}
