package codec

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// deepest is how many levels json/v2 writes and reads.
const deepest = 10000

// Describe says where a value of the given type failed to encode or
// decode. The errors of json/v2 quote the data, so none of them is kept.
func Describe(err error, model reflect.Type) error {
	broken, isBroken := errors.AsType[*jsontext.SyntacticError](err)
	if isBroken && strings.Count(string(broken.JSONPointer), "/") >= deepest {
		return fmt.Errorf("the value holds itself, or has more than %d levels", deepest)
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		place := declaredPart(wrong.JSONPointer, model)
		if wrong.JSONKind == 0 {
			return fmt.Errorf("the %v at %s cannot be converted", typeName(wrong.GoType), place)
		}
		return fmt.Errorf("the JSON %s at %s does not fit the type %v", kindName(wrong.JSONKind), place, typeName(wrong.GoType))
	}
	if isBroken {
		return fmt.Errorf("not valid JSON in UTF-8 at %s, byte %d", declaredPart(broken.JSONPointer, model), broken.ByteOffset)
	}
	return errors.New("not valid JSON")
}

// typeName knows a model, which json/v2 sees as a struct with no name.
func typeName(t reflect.Type) string {
	if t != nil && t.Kind() == reflect.Struct && t.Name() == "" {
		return "object"
	}
	return fmt.Sprint(t)
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	}
	return kind.String()
}

// declaredPart keeps the indexes and declared names of a pointer. Any other
// name is the key of a map, which is data.
func declaredPart(pointer jsontext.Pointer, model reflect.Type) string {
	var place strings.Builder
	for token := range pointer.Tokens() {
		var declared bool
		if model, declared = typeAt(model, token); !declared {
			token = "*"
		}
		place.WriteString("/" + token)
	}
	if place.Len() == 0 {
		return "the top level"
	}
	return place.String()
}

func typeAt(parent reflect.Type, token string) (member reflect.Type, declared bool) {
	if parent == nil {
		return nil, false
	}
	switch parent.Kind() {
	case reflect.Pointer:
		return typeAt(parent.Elem(), token)
	case reflect.Slice, reflect.Map:
		return parent.Elem(), parent.Kind() == reflect.Slice && parent != reflect.TypeFor[jsontext.Value]()
	case reflect.Struct:
		for field := range parent.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name == token {
				return field.Type, true
			}
			if field.Name == "value" { // of a Nullable
				return typeAt(field.Type, token)
			}
		}
	}
	return nil, false
}
