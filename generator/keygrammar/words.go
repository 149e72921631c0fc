package keygrammar

import (
	"math"
	"slices"
)

const (
	longestWord = 16
	mostWords   = 256
)

// words gives the runs of a path, with a choice of words wherever other strings
// lead between two of its states. No alphabets can say (ab|cd).
func (s *search) words(end *path) (runs []Run, bits float64) {
	var steps []*path
	for p := end; p != nil; p = p.before {
		steps = append(steps, p)
	}
	slices.Reverse(steps)

	s.work = allowance
	for len(steps) > 1 {
		run, length := s.runs(shape{steps[1].symbols})[0], 1
		gain := steps[1].bits - steps[0].bits
		if words, span := s.detours(steps); words != nil {
			run, length, gain = Run{Length: 1, Words: words}, span, math.Log2(float64(len(words)))
		}
		if last := len(runs) - 1; last >= 0 && runs[last].Alphabet == run.Alphabet && slices.Equal(runs[last].Words, run.Words) {
			runs[last].Length++
		} else {
			runs = append(runs, run)
		}
		steps, bits = steps[length:], bits+gain
	}
	return runs, bits
}

// detours finds the nearest step that more strings reach than the path holds,
// and returns those strings and their length.
func (s *search) detours(steps []*path) (words []string, length int) {
	reached := map[*state][]string{steps[0].to: {""}}
	for length = 1; length <= longestWord && length < len(steps); length++ {
		next, count := map[*state][]string{}, 0
		for from, prefixes := range reached {
			for _, move := range s.moves(&path{to: from}) {
				for _, r := range s.runs(shape{move.symbols})[0].Alphabet {
					for _, prefix := range prefixes {
						next[move.to] = append(next[move.to], prefix+string(r))
					}
					if count += len(prefixes); count > mostWords {
						return nil, 0
					}
				}
			}
		}
		if s.work -= count; s.exhausted() {
			return nil, 0
		}
		reached, words = next, next[steps[length].to]
		if math.Log2(float64(len(words))) > steps[length].bits-steps[0].bits+worthwhile {
			slices.Sort(words)
			return words, length
		}
		if len(reached) == 1 {
			break // the strings have not parted, or have met again with no gain
		}
	}
	return nil, 0
}
