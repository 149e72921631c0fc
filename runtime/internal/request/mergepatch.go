package request

import (
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// remove puts into a merge patch the nulls that the params ask for. value is the
// field of the form that is set.
func (d *bodyDraft) remove(op *descriptor.Operation, fields, value reflect.Value) *runtime.Error {
	i := slices.IndexFunc(op.Bodies, func(f descriptor.BodyForm) bool { return f.Remove != "" })
	if i < 0 || !fields.IsValid() {
		return nil
	}
	patch := &op.Bodies[i]
	pointers, _ := reflect.TypeAssert[[]string](structs.Field(fields, patch.Remove))
	var err error
	switch {
	case len(pointers) == 0:
		return nil
	case d.form == nil || value.IsZero():
		// Nothing was set, and the zero values of required properties would overwrite.
		d.form = patch
		d.data, err = constantsOf(structs.Field(fields, patch.Field).Type())
	case d.form.Remove != "":
	default:
		return fault.Invalid("%s needs a merge patch: set %s in place of %s", patch.Remove, patch.Field, d.form.Field)
	}
	for _, pointer := range pointers {
		if entersArray(structs.Field(fields, patch.Field).Type(), jsontext.Pointer(pointer)) {
			return fault.Invalid("%s: a merge patch cannot reach into an array; send the array whole", patch.Remove)
		}
	}
	if err == nil {
		d.data, err = wire.WithNulls(d.data, pointers)
	}
	if err != nil {
		return fault.Invalid("%s: %w", patch.Remove, err)
	}
	return nil
}

// constantsOf returns the JSON of a model that has only its constants, or nil for another type.
func constantsOf(t reflect.Type) ([]byte, error) {
	if t = heldType(t); !codec.IsModel(t) {
		return nil, nil
	}
	members, err := codec.Members(reflect.New(t).Elem())
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(members, func(_ string, member any) bool { return member == nil || reflect.ValueOf(member).IsZero() })
	return codec.Marshal(members)
}

// entersArray reports whether a pointer leads into an array of t. A server would put
// an empty object in that array's place (RFC 7396).
func entersArray(t reflect.Type, pointer jsontext.Pointer) bool {
	for name := range pointer.Tokens() {
		switch t = heldType(t); {
		case t.Kind() == reflect.Map:
			t = t.Elem()
		case codec.IsModel(t):
			t = codec.MemberType(t, name)
		default:
			return t.Kind() == reflect.Slice && t != reflect.TypeFor[runtime.RawJSON]()
		}
	}
	return false
}

// heldType returns the type within pointers and Nullables.
func heldType(t reflect.Type) reflect.Type {
	for {
		switch {
		case t.Kind() == reflect.Pointer:
			t = t.Elem()
		case codec.IsNullable(t):
			held, _ := t.FieldByName("value")
			t = held.Type
		default:
			return t
		}
	}
}
