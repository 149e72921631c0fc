package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var ifMatchPlace = descriptor.Place{In: descriptor.InHeader, Name: "If-Match"}

// isNameOf reports whether the name of a --value means a place of an operation.
func isNameOf(name string, op *contract.Operation, at descriptor.Place) (is, qualified bool) {
	for _, prefix := range []string{op.ID + ".", op.Name + ".", ""} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && contract.SamePlace(at, descriptor.Place{In: at.In, Name: rest}) {
			return true, prefix != ""
		}
	}
	return false, false
}

// valueOf prefers a value that names its operation.
func valueOf(values map[string]string, op *contract.Operation, at descriptor.Place) (value string, given bool) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if is, qualified := isNameOf(name, op, at); is && (qualified || !given) {
			value, given = values[name], true
		}
	}
	return value, given
}

func checkValueNames(api *contract.API, values map[string]string) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		known := slices.ContainsFunc(api.Operations, func(op *contract.Operation) bool {
			isTag, _ := isNameOf(name, op, ifMatchPlace)
			return isTag && op.IfMatch != nil || slices.ContainsFunc(slices.Concat(op.PathParams, op.Params), func(p *contract.Param) bool {
				is, _ := isNameOf(name, op, p.At)
				return is
			})
		})
		if !known {
			problems = append(problems, fmt.Errorf("no operation has a parameter named %q", name))
		}
	}
	return errors.Join(problems...)
}

// argument returns the value of a parameter, or nil. The operations are those whose values count, the weakest first.
func argument(values map[string]string, p *contract.Param, ops ...*contract.Operation) (value runtime.RawJSON) {
	if _, constant, ok := strings.Cut(p.Style, "const="); ok {
		value = runtime.RawJSON(constant)
	}
	for _, op := range ops {
		if text, given := valueOf(values, op, p.At); given {
			value = asJSON(text, p.Type)
		}
	}
	return value
}

// asJSON reads a value of the command line: text as it is, a list with commas, and anything else as JSON.
func asJSON(text string, t *contract.Type) runtime.RawJSON {
	var value any = text
	if t = t.Plain(); t.IsEnum() {
		t = t.Model.Base
	}
	switch valid := json.Valid([]byte(text)); {
	case t.Kind == contract.Slice && (!valid || !strings.HasPrefix(text, "[")):
		var items []json.RawMessage
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, json.RawMessage(asJSON(item, t.Elem)))
		}
		value = items
	case t.Kind != contract.String && valid:
		return runtime.RawJSON(text)
	}
	return encode(value)
}

// encode takes what was decoded from JSON, which cannot fail to encode.
func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return []byte(strings.TrimSpace(out.String()))
}

// decode keeps the digits of numbers.
func decode(data []byte) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(string(data), "\uFEFF")))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil && !decoder.More()
}
