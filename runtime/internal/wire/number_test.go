package wire

import (
	"math"
	"strconv"
	"testing"
)

func FuzzNumbersLoseOnlyTheirExponent(f *testing.F) {
	for _, seed := range []float64{0, 1, -12.5, 1e21, 1.25e-7, math.MaxFloat64, math.SmallestNonzeroFloat64} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, number float64) {
		if got, want := withoutExponent(strconv.FormatFloat(number, 'e', -1, 64)), strconv.FormatFloat(number, 'f', -1, 64); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
