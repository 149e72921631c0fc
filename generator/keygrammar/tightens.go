package keygrammar

import "slices"

// Tightens reports whether a change of grammar may refuse a key that was good
// before. It is false only where every key that old admits is proved to be
// admitted by new.
func Tightens(old, new Spec) bool {
	if old.Min == new.Min && old.Max == new.Max && old.Format == new.Format && slices.Equal(old.Patterns, new.Patterns) {
		return false
	}
	before, err := checksOf(old)
	if err != nil {
		return true
	}
	after, err := checksOf(new)
	if err != nil {
		return true
	}
	m, err := newMachine(before, after)
	if err != nil {
		return true
	}

	// Lengths past the last bound that can refuse a key are all alike.
	horizon := max(old.Min, new.Min, 1)
	if old.Max == 0 || new.Max < old.Max {
		horizon = max(horizon, new.Max+1)
	}
	type visit struct {
		at     *state
		length int
	}
	seen := map[visit]bool{}
	layer := []*state{m.start}
	for length := 1; len(layer) > 0 && (old.Max == 0 || length <= old.Max); length++ {
		badLength := length < new.Min || new.Max != 0 && length > new.Max
		var next []*state
		for _, from := range layer {
			for symbol := range m.symbols {
				to := m.step(from, symbol)
				if m.exhausted() {
					return true
				}
				v := visit{to, min(length, horizon)}
				if to.dead || seen[v] {
					continue
				}
				if to.accepts && length >= old.Min && (badLength || !to.rivalAccepts) {
					return true
				}
				seen[v] = true
				next = append(next, to)
			}
		}
		layer = next
	}
	return false
}

func checksOf(spec Spec) (checks, error) {
	recipe, err := Compile(spec)
	return checks{slices.Concat(recipe.Must, formats[spec.Format]), recipe.MustNot}, err
}
