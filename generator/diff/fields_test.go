package diff_test

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/diff"
)

// offTheWire lists the fields of the contract in which no change breaks a deployed program by itself, by reason.
var offTheWire = map[string][]string{
	"only people read it": {
		"API.Title", "API.Profile", "Operation.Evidence", "Operation.Tags", "Operation.Target", "Operation.WaitOverlay", "Operation.WaitGoesOn", "Body.Example", "Webhook.Evidence", "Webhook.Key", "*.Doc", "*.Deprecated",
	},
	"only Go sees it": {
		"Scheme.Name", "Scheme.Option", "Scheme.FuncOption", "Result.Field", "Variant.Accessor",
		"Operation.Name", "Operation.ParamsName", "Operation.ResultName",
		"Operation.Remove", "Operation.Resumable", "Param.Name", "BodyForm.Field", "BodyForm.Remove", "Model.Name", "Model.Of", "Field.Name", "Field.Conditional",
		"Constant.Name", "Variant.Constructor", "Type.Import", "Type.Name", "Download.Method", "Upload.Method", "Pages.Method", "Events.Method",
		"Model.Inline", "Model.SameAs", "Wait.Method", "Webhook.Name", "Webhooks.Constructor", "Webhooks.Handlers",
	},
	"it follows from others that are compared": {
		"Operation.Path", "Scheme.Password", "BodyForm.Keyless", "Expected.Kinds", "Expected.Properties", "Expected.Requires",
		"Key.Must", "Key.MustNot", "Key.Shape", "Field.OmitZero", "Field.URL", "BodyForm.As", "Variant.Kinds", "Variant.Required", "Variant.Values", "Variant.Common",
		"Step.Shared", "Step.Fixed", "Pages.Required", "Pages.Optional", "Pages.Size", "Stream.Failures", "Webhook.Requires",
	},
	"it changes no message, and is compared under safety": {
		"API.Codes", "Operation.ID", "Operation.Codes", "Operation.Retry", "Operation.Never", "Operation.Repeats",
		"Key.Lifetime", "Key.AccountScope", "Key.InFlight", "Key.Applied", "Key.Conclusive", "Webhooks.ID", "Webhook.Shared",
	},
	"programs that know of a key always send it": {"Key.Required"},
	"the emitter fills it":                       {"Step.Request", "Request.Operation", "Request.Params", "Request.Shared", "Request.Fixed", "Request.Never", "Webhook.Handler"},
}

func isOffTheWire(owner reflect.Type, field reflect.StructField) bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(offTheWire))...), func(name string) bool {
		return name == owner.Name()+"."+field.Name || name == "*."+field.Name
	})
}

// wireFields adds the name of each field below t that is not off the wire and holds no further fields.
func wireFields(t reflect.Type, name string, seen map[reflect.Type]bool, fields map[string]bool) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		wireFields(t.Elem(), name, seen, fields)
	case reflect.Struct:
		if name != "" {
			fields[name] = true
		}
		if seen[t] {
			return
		}
		seen[t] = true
		for field := range t.Fields() {
			if !isOffTheWire(t, field) {
				wireFields(field.Type, t.Name()+"."+field.Name, seen, fields)
			}
		}
	default:
		fields[name] = true
	}
}

// alterations returns other values for a value that has no parts, or none of its own.
func alterations(v reflect.Value) (others []any) {
	switch v.Kind() {
	case reflect.Bool:
		return []any{!v.Bool()}
	case reflect.String:
		return []any{v.String() + "x", "x/" + v.String()}
	case reflect.Int, reflect.Int64:
		return []any{v.Int() + 1}
	case reflect.Float64:
		return []any{v.Float() + 1}
	case reflect.Uint8:
		return []any{v.Uint() ^ 1, v.Uint() ^ 3}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.String {
			return []any{[]string{"x"}}
		}
	}
	return nil
}

// alter changes each value below v in turn, and calls try with the fields on the way to it.
func alter(v reflect.Value, trail []string, seen map[any]bool, try func(trail []string)) {
	for _, other := range alterations(v) {
		kept := reflect.ValueOf(v.Interface())
		v.Set(reflect.ValueOf(other).Convert(v.Type()))
		try(trail)
		v.Set(kept)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if visit := [2]any{v.Interface(), trail[len(trail)-1]}; !v.IsNil() && !seen[visit] {
			seen[visit] = true
			alter(v.Elem(), trail, seen, try)
		}
	case reflect.Slice:
		for i := range v.Len() {
			alter(v.Index(i), trail, seen, try)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !isOffTheWire(v.Type(), field) {
				alter(value, append(trail, v.Type().Name()+"."+field.Name), seen, try)
			}
		}
	}
}

func breaksDeployed(before, after *contract.API) bool {
	defer func() { _ = recover() }() // an altered contract need not be a possible one
	return slices.ContainsFunc(diff.Compare(before, after).Changes, func(change diff.Change) bool { return change.Impact == diff.Deployed })
}

func TestEveryFieldOfTheContractIsComparedOrOffTheWire(t *testing.T) {
	unproved := map[string]bool{}
	wireFields(reflect.TypeFor[contract.API](), "", map[reflect.Type]bool{}, unproved)
	var paths []string
	for _, pattern := range []string{"testdata/*.yaml", "../../openapi/*.yaml", "../../golden/fixtures/*/openapi.yaml"} {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	for _, path := range paths {
		if len(unproved) == 0 {
			break
		}
		kept, _, err := generator.Contract(generator.Source{Document: path, Webhooks: true})
		if err != nil {
			t.Fatal(err)
		}
		altered, _, _ := generator.Contract(generator.Source{Document: path, Webhooks: true})
		if report := diff.Compare(kept, altered); len(report.Changes) > 0 {
			t.Fatalf("%s differs from itself:\n%s", path, report)
		}
		alter(reflect.ValueOf(altered).Elem(), nil, map[any]bool{}, func(trail []string) {
			if slices.ContainsFunc(trail[max(len(trail)-3, 0):], func(name string) bool { return unproved[name] }) && (breaksDeployed(kept, altered) || breaksDeployed(altered, kept)) {
				for _, name := range trail {
					delete(unproved, name)
				}
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(unproved)) {
		t.Errorf("no change of %s has the impact deployed: compare it, use it in a document in testdata, or list it in offTheWire", name)
	}
}
