package simulation

import (
	"slices"
	"testing"
)

// No client is safe under a false document, so these show that the scenarios
// reach each hazard and that the judge sees it.
func TestAFalseDeclarationIsFoundOut(t *testing.T) {
	for name, test := range map[string]struct {
		lie  func(*scenario)
		want kind
	}{
		"scope":      {func(s *scenario) { s.Traits.AccountScope, s.Declared.AccountScope = false, true }, secondEffect},
		"lifetime":   {func(s *scenario) { s.Traits.Lifetime, s.Declared.Lifetime = ShortLifetime, LongLifetime }, secondEffect},
		"conclusive": {func(s *scenario) { s.Traits.ValidatesFirst, s.Traits.Spent, s.Declared.Conclusive = true, 412, true }, falseDenial},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(10_000) {
				w := simulate(t, seed, func(s *scenario) {
					if s.Plan.Work != keyedOrder || s.Plan.Tokens != fromFunc {
						*s = scenario{Plan: plan{Work: unkeyedOrder, Tokens: fromFunc}}
						return
					}
					test.lie(s)
				})
				if slices.ContainsFunc(w.violations, func(v violation) bool { return v.kind == test.want }) {
					return
				}
			}
			t.Errorf("no seed gave %q", test.want)
		})
	}
}
