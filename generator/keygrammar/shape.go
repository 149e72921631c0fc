package keygrammar

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// shape lists, for each position of a key, the symbols that may stand there.
type shape [][]int

const (
	// A header's value loses the spaces at its ends.
	trimmed = `(?s)^[^ ](?:.*[^ ])?$`

	beamWidth = 256
	// patience is how far past the shortest key a search looks for more bits.
	patience = 256
	// worthwhile is the gain, in bits, for which less welcome characters are used.
	worthwhile = 0.5

	uuid7Bits = 74
)

// derive finds the recipe for the spec's length and format under the checks.
func derive(spec Spec, c checks) (Recipe, error) {
	recipe := Recipe{Must: c.must, MustNot: c.mustNot}
	s := search{shortest: max(spec.Min, 1), longest: min(cmp.Or(spec.Max, longestKey), longestKey)}
	if spec.Min > longestKey {
		return recipe, fmt.Errorf("%w of %d characters or fewer", errNoKey, longestKey)
	}
	var err error
	s.machine, err = newMachine(checks{slices.Concat(c.must, formats[spec.Format], []string{trimmed}), c.mustNot}, checks{})
	if err != nil {
		return recipe, err
	}

	if uuid, ok := s.uuid(); ok {
		recipe.Shape, recipe.Bits = uuid, wantedBits
		switch {
		case reflect.DeepEqual(uuid, uuidRuns('4', false)):
			recipe.Shape = nil
		case reflect.DeepEqual(uuid, uuidRuns('7', false)) && spec.Format == "uuid7":
			recipe.Shape, recipe.Bits = nil, uuid7Bits
		}
		return recipe, nil
	}

	for s.free = alphanumeric; s.free <= nonASCII && recipe.Bits < wantedBits; s.free++ {
		if s.free == nonASCII && recipe.Shape != nil {
			break
		}
		found, longest := s.best()
		if found == nil {
			continue
		}
		runs, bits := s.runs(found), s.bits(found)
		if bits < wantedBits {
			if withWords, more := s.words(longest); more > bits+worthwhile {
				runs, bits = withWords, more
			}
		}
		if recipe.Shape == nil || bits >= min(recipe.Bits+worthwhile, wantedBits) {
			recipe.Shape, recipe.Bits = runs, bits
		}
	}
	switch {
	case recipe.Shape != nil:
		return recipe, nil
	case s.incomplete:
		return recipe, errTooComplex
	}
	return recipe, errNoKey
}

// search looks for a shape that a machine accepts.
type search struct {
	*machine
	shortest, longest int
	// free is the least welcome rank that characters are drawn from at random.
	// Other ASCII characters stand, fixed, only where the grammar needs them.
	free rank
	// incomplete is set once a search has left some strings untried.
	incomplete bool
}

func uuidRuns(version rune, upper bool) []Run {
	hex, variant := "0123456789abcdef", "89ab"
	if upper {
		hex, variant = strings.ToUpper(hex), strings.ToUpper(variant)
	}
	run := func(alphabet string, length int) Run { return Run{Alphabet: alphabet, Length: length} }
	dash := run("-", 1)
	return []Run{run(hex, 8), dash, run(hex, 4), dash, run(string(version), 1), run(hex, 3), dash, run(variant, 1), run(hex, 3), dash, run(hex, 12)}
}

// uuid finds a version and a letter case in which every UUID fits.
func (s *search) uuid() ([]Run, bool) {
	if uuidLength < s.shortest || uuidLength > s.longest {
		return nil, false
	}
	for _, version := range "4781" {
		for _, upper := range []bool{false, true} {
			runs := uuidRuns(version, upper)
			var positions shape
			for _, run := range runs {
				var symbols []int
				for i, symbol := range s.symbols {
					if strings.ContainsAny(string(symbol.members), run.Alphabet) {
						symbols = append(symbols, i)
					}
				}
				positions = append(positions, slices.Repeat(shape{symbols}, run.Length)...)
			}
			s.work = allowance / 8
			if s.fits([]*state{s.start}, positions) {
				return runs, true
			}
		}
	}
	return nil, false
}

// path is a shape all of whose strings pass through the same states.
type path struct {
	to      *state
	before  *path
	symbols []int
	bits    float64
}

// best gives the shortest shape that holds the wanted bits, or else the one that
// holds most, or nil; and the longest path that it met. For each length it keeps
// the richest path to each state.
func (s *search) best() (found shape, longest *path) {
	s.work = allowance
	var richest *path
	last := s.longest
	layer := []*path{{to: s.start}}
	for length := 1; length <= last && len(layer) > 0; length++ {
		layer = s.extend(layer)
		i := slices.IndexFunc(layer, func(p *path) bool { return p.to.accepts })
		if i < 0 || length < s.shortest {
			continue
		}
		longest = layer[i]
		last = min(last, length+patience)
		if richest == nil || longest.bits > richest.bits {
			richest = longest
		}
		if richest.bits >= wantedBits {
			break
		}
	}
	if richest == nil {
		return nil, nil
	}
	found = s.widen(richest)
	if longest != richest {
		if other := s.widen(longest); s.bits(other) > s.bits(found)+worthwhile {
			return other, longest
		}
	}
	return found, longest
}

// extend lengthens the paths by one character, and sorts them richest first.
func (s *search) extend(layer []*path) []*path {
	var next []*path
	index := map[*state]int{}
	for _, from := range layer {
		for _, p := range s.moves(from) {
			if i, known := index[p.to]; !known {
				index[p.to] = len(next)
				next = append(next, p)
			} else if p.bits > next[i].bits {
				next[i] = p
			}
		}
		if s.exhausted() {
			s.incomplete = true
			return nil
		}
	}
	slices.SortStableFunc(next, func(a, b *path) int { return cmp.Compare(b.bits, a.bits) })
	if len(next) > beamWidth {
		s.incomplete = true
		next = next[:beamWidth]
	}
	return next
}

// moves gives one path for each state that is a character away.
func (s *search) moves(from *path) []*path {
	var moves []*path
	for i, symbol := range s.symbols {
		if symbol.rank > max(s.free, space) {
			break
		}
		to := s.step(from.to, i)
		if to.dead {
			continue
		}
		s.work -= len(moves)
		if at := slices.IndexFunc(moves, func(p *path) bool { return p.to == to }); at < 0 {
			moves = append(moves, &path{to: to, before: from, symbols: []int{i}})
			s.work -= stateCost / 4
		} else if symbol.rank <= s.free {
			moves[at].symbols = append(moves[at].symbols, i)
		}
	}
	for _, p := range moves {
		p.bits = from.bits + s.bits(shape{p.symbols})
	}
	return moves
}

// widen adds to each position of a path the symbols with which the whole shape
// still fits, although they lead through other states.
func (s *search) widen(end *path) shape {
	var found shape
	for p := end; p.before != nil; p = p.before {
		found = append(found, slices.Clone(p.symbols))
	}
	slices.Reverse(found)

	s.work = allowance
	reached := []*state{s.start}
	for at := range found {
		for i, symbol := range s.symbols {
			if symbol.rank > s.free {
				break
			}
			if slices.Contains(found[at], i) {
				continue
			}
			if after, ok := s.advance(reached, shape{{i}}); ok && s.fits(after, found[at+1:]) {
				found[at] = append(found[at], i)
			}
		}
		var ok bool
		if reached, ok = s.advance(reached, found[at:at+1]); !ok {
			break // out of work; what has been added is proved
		}
	}
	return found
}

// size counts the characters that are drawn for these symbols.
func (s *search) size(symbols []int) int {
	size := 0
	for _, i := range symbols {
		if s.symbols[i].rank <= s.free {
			size += len(s.symbols[i].members)
		}
	}
	return size
}

func (s *search) bits(found shape) float64 {
	bits := 0.0
	for _, symbols := range found {
		bits += math.Log2(float64(max(s.size(symbols), 1)))
	}
	return bits
}

func (s *search) runs(found shape) []Run {
	var runs []Run
	for _, symbols := range found {
		var members []rune
		for _, i := range symbols {
			if s.symbols[i].rank <= s.free {
				members = append(members, s.symbols[i].members...)
			}
		}
		if members == nil {
			members = s.symbols[symbols[0]].members[:1]
		}
		slices.Sort(members)
		if last := len(runs) - 1; last >= 0 && runs[last].Alphabet == string(members) {
			runs[last].Length++
		} else {
			runs = append(runs, Run{Alphabet: string(members), Length: 1})
		}
	}
	return runs
}
