package schemas

import (
	"math/bits"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// JSONTypes is a set of JSON Schema types. The empty set says nothing.
type JSONTypes uint8

const (
	TypeString JSONTypes = 1 << iota
	TypeInteger
	TypeNumber
	TypeBoolean
	TypeArray
	TypeObject
	TypeNull

	TypeScalar = TypeString | TypeInteger | TypeNumber | TypeBoolean
)

var typeByName = map[string]JSONTypes{
	"string": TypeString, "integer": TypeInteger, "number": TypeNumber, "boolean": TypeBoolean,
	"array": TypeArray, "object": TypeObject, "null": TypeNull,
}

func (t JSONTypes) several() bool { return bits.OnesCount8(uint8(t)) > 1 }

// TypeOfValue returns the type of a JSON text.
func TypeOfValue(text string) JSONTypes {
	switch text[0] {
	case '"':
		return TypeString
	case 't', 'f':
		return TypeBoolean
	case '[':
		return TypeArray
	case '{':
		return TypeObject
	}
	if strings.ContainsAny(text, ".eE") {
		return TypeNumber
	}
	return TypeInteger
}

func declaredTypes(schema *openapi3.Schema, s *Merged) (types JSONTypes) {
	for _, name := range schema.Type.Slice() {
		types |= typeByName[name]
	}
	switch {
	case schema.Format == "int-or-string": // how Swagger 2.0 documents get round having no oneOf
		return TypeString | TypeInteger
	case types != 0:
		return types
	case s.Props != nil, s.Extra != nil:
		return TypeObject
	case s.Items != nil:
		return TypeArray
	case s.Format == "binary":
		return TypeString
	}
	for _, m := range s.Enum {
		types |= TypeOfValue(m.JSON)
	}
	if types&TypeNumber != 0 {
		types &^= TypeInteger
	}
	return types
}

func commonTypes(a, b JSONTypes) JSONTypes {
	common := a & b
	if common&TypeNumber == 0 && (a|b)&TypeInteger != 0 && a&(TypeInteger|TypeNumber) != 0 && b&(TypeInteger|TypeNumber) != 0 {
		common |= TypeInteger
	}
	return common
}
