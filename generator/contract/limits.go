package contract

import (
	"slices"
	"strings"
)

// Limits are what a schema asks of a value beyond its type. No client checks them.
type Limits struct {
	Format string
	Bounds []Bound // at most one for each keyword
}

// Bound is a minimum or maximum of a number, or of the length of a string or array.
type Bound struct {
	Keyword   string // such as "maximum" or "minLength"
	Value     float64
	Exclusive bool
}

// Implies reports whether every value within b is within other.
func (b Bound) Implies(other Bound) bool {
	switch {
	case b.Keyword != other.Keyword:
		return false
	case b.Value == other.Value:
		return b.Exclusive || !other.Exclusive
	}
	return b.Value > other.Value == strings.HasPrefix(b.Keyword, "min")
}

// Tightest returns the bounds that hold where known and more both do. It changes neither.
func Tightest(known []Bound, more ...Bound) []Bound {
	for _, bound := range more {
		if !slices.ContainsFunc(known, func(b Bound) bool { return b.Implies(bound) }) {
			known = append(slices.DeleteFunc(slices.Clone(known), bound.Implies), bound)
		}
	}
	return known
}
