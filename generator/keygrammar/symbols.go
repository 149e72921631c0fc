package keygrammar

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// rank orders characters by how welcome they are in a key.
type rank uint8

const (
	alphanumeric rank = iota
	urlSafe
	punctuation
	delimiter // has a meaning in some headers
	space
	nonASCII
	unsendable
)

func rankOf(r rune) rank {
	switch {
	case r > unicode.MaxASCII:
		return nonASCII
	case unicode.IsControl(r):
		return unsendable
	case unicode.IsLetter(r), unicode.IsDigit(r):
		return alphanumeric
	case strings.ContainsRune("-._~", r):
		return urlSafe
	case strings.ContainsRune(`",;\`, r):
		return delimiter
	case r == ' ':
		return space
	}
	return punctuation
}

// symbol is a set of characters of one rank that no expression tells apart.
type symbol struct {
	sample  rune
	rank    rank
	members []rune // those that keys are drawn from
}

const (
	mostMembers = 64
	longestScan = 256
)

// partition splits all of Unicode into symbols, the most welcome first.
func partition(program []syntax.Inst) []symbol {
	tests, cuts := characterTests(program)
	var symbols []symbol
	index := map[string]int{}
	for i, low := range cuts[:len(cuts)-1] {
		signature := make([]byte, 2+len(tests)/8)
		signature[0] = byte(rankOf(low))
		if low == '_' { // the one word character that shares its rank with others
			signature[0] |= 0x80
		}
		for j, test := range tests {
			if test.MatchRune(low) {
				signature[1+j/8] |= 1 << (j % 8)
			}
		}
		at, known := index[string(signature)]
		if !known {
			at = len(symbols)
			index[string(signature)] = at
			symbols = append(symbols, symbol{sample: low, rank: rankOf(low)})
		}
		s := &symbols[at]
		for r := low; r < min(cuts[i+1], low+longestScan) && len(s.members) < mostMembers; r++ {
			if unicode.IsPrint(r) && !unicode.IsMark(r) && r != unicode.ReplacementChar {
				s.members = append(s.members, r)
			}
		}
	}
	for i := range symbols {
		if len(symbols[i].members) == 0 {
			symbols[i].rank = unsendable
		}
	}
	slices.SortStableFunc(symbols, func(a, b symbol) int { return int(a.rank) - int(b.rank) })
	return symbols
}

// characterTests gives the distinct instructions that read a character, and the
// sorted code points at which the answer of one may change.
func characterTests(program []syntax.Inst) (tests []*syntax.Inst, cuts []rune) {
	for r := range rune(unicode.MaxASCII + 2) {
		cuts = append(cuts, r)
	}
	cuts = append(cuts, unicode.MaxRune+1)
	// The copies of a repeated class share one slice, which spares comparing them.
	shared := map[*rune]bool{}
	seen := map[string]bool{}
	for i := range program {
		inst := &program[i]
		if len(inst.Rune) == 0 || shared[&inst.Rune[0]] {
			continue
		}
		shared[&inst.Rune[0]] = true
		name := fmt.Sprint(inst.Arg, inst.Rune)
		if seen[name] {
			continue
		}
		seen[name] = true
		tests = append(tests, inst)
		if len(inst.Rune) > 1 {
			for pair := range slices.Chunk(inst.Rune, 2) {
				cuts = append(cuts, pair[0], pair[1]+1)
			}
			continue
		}
		r := inst.Rune[0]
		cuts = append(cuts, r, r+1)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cuts = append(cuts, other, other+1)
		}
	}
	slices.Sort(cuts)
	return tests, slices.Compact(cuts)
}
