package schemas

import (
	"cmp"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
)

// numberFormats are those whose values a float64 would round.
var numberFormats = map[string]contract.Kind{
	"int": contract.Int, "integer": contract.Int, "long": contract.Int,
	"int8": contract.Int, "int16": contract.Int, "int32": contract.Int, "int64": contract.Int,
	"uint8": contract.Int, "uint16": contract.Int, "uint32": contract.Int, "uint64": contract.Uint, "uint": contract.Uint,
	"decimal": contract.Decimal, "decimal32": contract.Decimal, "decimal64": contract.Decimal, "decimal128": contract.Decimal,
	"bigdecimal": contract.Decimal, "bigint": contract.Decimal, "biginteger": contract.Decimal,
	"numeric": contract.Decimal, "money": contract.Decimal, "currency": contract.Decimal,
}

// NumberKind returns what holds a number of that format.
func NumberKind(format string) contract.Kind {
	return cmp.Or(numberFormats[document.Squash(format)], contract.Float)
}

// commonFormat returns the format of a scalar that may have either of two. Numbers keep their digits.
func commonFormat(types JSONTypes, a, b string) string {
	switch {
	case a == b:
		return a
	case types != TypeNumber:
		return ""
	case NumberKind(a) == contract.Decimal || NumberKind(b) == contract.Decimal:
		return "decimal"
	case NumberKind(a) == NumberKind(b) && NumberKind(a) != contract.Float:
		return a
	}
	return ""
}
