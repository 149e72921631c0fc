package schemas

import (
	"cmp"
	"math"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// formatRanges are those of the integers that are narrower than their Go type.
var formatRanges = map[string][2]float64{
	"int8": {math.MinInt8, math.MaxInt8}, "int16": {math.MinInt16, math.MaxInt16}, "int32": {math.MinInt32, math.MaxInt32},
	"uint8": {0, math.MaxUint8}, "uint16": {0, math.MaxUint16}, "uint32": {0, math.MaxUint32},
}

// Limits returns those of w, or of its one alternative beside null. Two ways to
// write one bound give the same, and a bound of another type gives none.
func (r *Reader) Limits(w *Written) contract.Limits {
	own, s := r.Merged(w), r.Resolved(w).Merged
	limits := contract.Limits{Format: cmp.Or(own.Format, s.Format)}
	for _, bound := range contract.Tightest(own.bounds, s.bounds...) {
		if s.Types&boundedTypes[bound.Keyword] == 0 {
			continue
		}
		if s.Types == TypeInteger {
			bound = wholeBound(bound)
		}
		limits.Bounds = append(limits.Bounds, bound)
	}
	if span, ok := formatRanges[limits.Format]; ok && s.Types&boundedTypes["minimum"] != 0 {
		limits.Bounds = contract.Tightest(limits.Bounds, contract.Bound{Keyword: "minimum", Value: span[0]}, contract.Bound{Keyword: "maximum", Value: span[1]})
	}
	return limits
}

var boundedTypes = map[string]JSONTypes{
	"minimum": TypeInteger | TypeNumber, "maximum": TypeInteger | TypeNumber,
	"minLength": TypeString, "maxLength": TypeString, "minItems": TypeArray, "maxItems": TypeArray,
}

// wholeBound moves a bound to the last integer that it admits.
func wholeBound(b contract.Bound) contract.Bound {
	whole, inward := math.Floor(b.Value), -1.0
	if b.Keyword == "minimum" {
		whole, inward = math.Ceil(b.Value), 1
	}
	if b.Exclusive && whole == b.Value {
		whole += inward
	}
	return contract.Bound{Keyword: b.Keyword, Value: whole}
}

func boundsOf(schema *openapi3.Schema) (bounds []contract.Bound) {
	number := func(keyword string, value *float64, exclusive bool) {
		if value != nil {
			bounds = contract.Tightest(bounds, contract.Bound{Keyword: keyword, Value: *value, Exclusive: exclusive})
		}
	}
	number("minimum", schema.Min, schema.ExclusiveMin.IsTrue())
	number("minimum", schema.ExclusiveMin.Value, true)
	number("maximum", schema.Max, schema.ExclusiveMax.IsTrue())
	number("maximum", schema.ExclusiveMax.Value, true)
	count := func(of string, least uint64, most *uint64) {
		if least > 0 {
			number("min"+of, new(float64(least)), false)
		}
		if most != nil {
			number("max"+of, new(float64(*most)), false)
		}
	}
	count("Length", schema.MinLength, schema.MaxLength)
	count("Items", schema.MinItems, schema.MaxItems)
	return bounds
}
