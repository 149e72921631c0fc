package simulation

import (
	"slices"
	"testing"
	"time"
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
				w := simulate(t, drawScenario, seed, func(s *scenario) {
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

func TestARequestThatLandsAfterQuietIsFoundOut(t *testing.T) {
	for _, named := range []bool{false, true} {
		found := false
		for seed := uint64(0); seed < 10_000 && !found; seed++ {
			w := simulate(t, drawUnsettled, seed, func(s *scenario) { s.overdue = time.Second })
			found = w.Plan.Named == named && slices.ContainsFunc(w.violations, func(v violation) bool { return v.kind == secondEffect })
		}
		if !found {
			t.Errorf("named %v: no seed gave %q", named, secondEffect)
		}
	}
}
