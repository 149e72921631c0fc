package emit

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// constantNames names the values of the runtime's enumerations.
var constantNames = map[any]string{
	descriptor.RetryRead: "RetryRead", descriptor.RetryKeyed: "RetryKeyed", descriptor.RetrySafe: "RetrySafe",
	descriptor.InBody: "InBody", descriptor.InHeader: "InHeader", descriptor.InQuery: "InQuery",
	descriptor.InPath: "InPath", descriptor.InCookie: "InCookie",
	descriptor.AsJSON: "AsJSON", descriptor.AsForm: "AsForm", descriptor.AsMultipart: "AsMultipart",
	descriptor.AsText: "AsText", descriptor.AsStream: "AsStream",
	descriptor.ByLink: "ByLink", descriptor.ByCursor: "ByCursor", descriptor.ByPage: "ByPage", descriptor.ByOffset: "ByOffset",
}

// literal writes a descriptor of the runtime as Go, leaving out zero fields. A
// field of an interface type holds jen.Code, which is written as it is.
func (e *emitter) literal(value any) *jen.Statement { return e.literalOf(reflect.ValueOf(value), true) }

func (e *emitter) literalOf(v reflect.Value, withType bool) *jen.Statement {
	composite := func(items []jen.Code) *jen.Statement {
		if withType {
			return e.reflected(v.Type()).Values(items...)
		}
		return jen.Values(items...)
	}
	var items []jen.Code
	switch v.Kind() {
	case reflect.Interface:
		return jen.Add(v.Interface().(jen.Code))
	case reflect.Pointer:
		return jen.Op("&").Add(e.literalOf(v.Elem(), true))
	case reflect.Slice:
		for i := range v.Len() {
			items = append(items, e.literalOf(v.Index(i), false))
		}
		return composite(items)
	case reflect.Struct:
		return composite(e.membersOf(v))
	case reflect.String:
		return jen.Id(quote(v.String()))
	}
	if d, ok := v.Interface().(time.Duration); ok {
		return duration(d)
	}
	if name, ok := constantNames[v.Interface()]; ok {
		return e.beside(v.Type(), name)
	}
	if v.CanUint() {
		return jen.Id(strconv.FormatUint(v.Uint(), 10))
	}
	return jen.Id(fmt.Sprintf("%#v", v.Interface()))
}

func (e *emitter) membersOf(v reflect.Value) (members []jen.Code) {
	for field, value := range v.Fields() {
		if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			members = append(members, member(field.Name, e.literalOf(value, true)))
		}
	}
	return members
}

func member(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// lines writes the members of a composite literal, one on each line.
func lines(members ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, members...)
}

func duration(d time.Duration) *jen.Statement {
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}} {
		if d%unit.size == 0 {
			return jen.Lit(int(d/unit.size)).Op("*").Qual("time", unit.name)
		}
	}
	return jen.Id(strconv.FormatInt(int64(d), 10))
}

// quote writes a string literal, raw where that is easier to read.
func quote(text string) string {
	if quoted := strconv.Quote(text); !strings.ContainsAny(text, `"\`) || !strconv.CanBackquote(text) || strings.ContainsFunc(text, hidden) {
		return quoted
	}
	return "`" + text + "`"
}

func hidden(r rune) bool { return !strconv.IsPrint(r) }

// share returns a variable that holds value, declaring it once for all
// operations. Its name follows from its content, so it stays as others come and go.
func (e *emitter) share(prefix string, value jen.Code) *jen.Statement {
	shared := e.render(value)
	name := prefix + "_" + checksum(shared.source)
	for e.shared[name].source != "" && e.shared[name].source != shared.source {
		name += "_"
	}
	e.shared[name] = shared
	return jen.Id(name)
}
