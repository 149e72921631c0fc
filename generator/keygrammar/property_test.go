package keygrammar_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/dlclark/regexp2/v2"

	"github.com/tenaz-go/tenaz/generator/keygrammar"
)

// piece is part of a random pattern, with a way to make text that it matches.
type piece struct {
	pattern string
	sample  func() string
}

type inventor struct{ *rand.Rand }

var classes = [][2]string{
	{`[a-z]`, "abz"}, {`[A-F0-9]`, "AF09"}, {`\d`, "019"}, {`\w`, "aZ0_"}, {`\S`, "a!é-"}, {`.`, "a1~"},
	{`[^a-m]`, "nZ-"}, {`[\w.:-]`, "a.:-"}, {`[^\W\d]`, "aZ_"}, {`[\u00e0-\u00e5x]`, "àx"},
	{`-`, "-"}, {`_`, "_"}, {`k`, "k"}, {`\.`, "."}, {`\x41`, "A"},
}

func (g inventor) class() piece {
	c := classes[g.IntN(len(classes))]
	members := []rune(c[1])
	return piece{c[0], func() string { return string(members[g.IntN(len(members))]) }}
}

func (g inventor) repeat(p piece, quantifier string, low, high int) piece {
	return piece{p.pattern + quantifier, func() string {
		var text strings.Builder
		for range low + g.IntN(high-low+1) {
			text.WriteString(p.sample())
		}
		return text.String()
	}}
}

// Groups repeat a few times only, which keeps the backtracking engine quick.
func (g inventor) term(mayGroup bool) piece {
	if mayGroup && g.IntN(4) == 0 {
		branches := []piece{g.sequence(2, false), g.sequence(2, false)}
		either := piece{"(" + branches[0].pattern + "|" + branches[1].pattern + ")", func() string { return branches[g.IntN(2)].sample() }}
		if g.IntN(3) == 0 {
			return g.repeat(either, "?", 0, 1)
		}
		return either
	}
	low := g.IntN(12)
	high := low + g.IntN(20)
	switch g.IntN(6) {
	case 0:
		return g.repeat(g.class(), "+", 1, 6)
	case 1:
		return g.repeat(g.class(), "*?", 0, 6)
	case 2:
		return g.repeat(g.class(), fmt.Sprintf("{%d}", low), low, low)
	case 3:
		return g.repeat(g.class(), fmt.Sprintf("{%d,%d}", low, high), low, high)
	}
	return g.class()
}

func (g inventor) sequence(most int, mayGroup bool) piece {
	whole := piece{"", func() string { return "" }}
	for range 1 + g.IntN(most) {
		head, tail := whole, g.term(mayGroup)
		whole = piece{head.pattern + tail.pattern, func() string { return head.sample() + tail.sample() }}
	}
	return whole
}

// grammar gives a random spec, and strings that fit it or nearly do.
func (g inventor) grammar() (s spec, samples []string) {
	offset := g.IntN(3)
	head, tail := g.repeat(g.class(), fmt.Sprintf("{%d}", offset), offset, offset), g.sequence(3, true)
	var lookaheads string
	for range g.IntN(3) {
		lookaheads += fmt.Sprintf([]string{"(?=%s)", "(?!%s)", "(?=.*%s)", "(?!.*%s$)"}[g.IntN(4)], g.sequence(2, false).pattern)
	}
	for range 8 {
		text := head.sample() + tail.sample()
		samples = append(samples, text, text+g.class().sample(), g.class().sample()+text)
	}
	s = patterns("^" + head.pattern + lookaheads + tail.pattern + "$")
	if g.IntN(2) == 0 {
		s.Min = g.IntN(len(samples[0]) + 1)
		s.Max = len(samples[0]) + g.IntN(40)
	}
	return s, samples
}

// oracle checks a key with a backtracking ECMAScript engine.
func oracle(t *testing.T, s spec) func(key string) bool {
	re := regexp2.MustCompile(s.Patterns[0], regexp2.ECMAScript)
	lengthFits := admitter(s, keygrammar.Recipe{})
	return func(key string) bool {
		matched, err := re.MatchString(key)
		if err != nil {
			t.Fatal(err)
		}
		return matched && lengthFits(key)
	}
}

func TestKeysFitRandomGrammars(t *testing.T) {
	const grammars = 600
	g := inventor{rand.New(rand.NewPCG(1, 2))}
	usable := 0
	for range grammars {
		s, samples := g.grammar()
		fits := oracle(t, s)
		recipe, err := keygrammar.Compile(s)
		if err != nil {
			if i := slices.IndexFunc(samples, fits); i >= 0 {
				t.Errorf("%v, yet %q fits", err, samples[i])
			}
			continue
		}
		usable++
		for _, key := range draw(s, recipe, 20) {
			if !fits(key) {
				t.Fatalf("%v: drew %q", s, key)
			}
		}
		admits := admitter(s, recipe)
		for _, text := range samples {
			if admits(text) != fits(text) {
				t.Fatalf("%v on %q: %t, but ECMAScript says %t", s, text, admits(text), fits(text))
			}
		}
	}
	t.Logf("%d of %d grammars admit a key", usable, grammars)
	if usable < grammars/2 {
		t.Error("too few to prove much")
	}
}

func TestChangeThatDoesNotTightenRefusesNoOldKey(t *testing.T) {
	g := inventor{rand.New(rand.NewPCG(3, 4))}
	harmless := 0
	for range 200 {
		old, samples := g.grammar()
		changed := patterns("^" + g.class().pattern + "*.*" + g.class().pattern + "?$")
		changed.Min, changed.Max = g.IntN(4), g.IntN(2)*g.IntN(60)
		if keygrammar.Tightens(old, changed) {
			continue
		}
		harmless++
		before, after := oracle(t, old), oracle(t, changed)
		for _, key := range samples {
			if before(key) && !after(key) {
				t.Fatalf("%v to %v refuses %q", old, changed, key)
			}
		}
	}
	if harmless < 20 {
		t.Errorf("only %d harmless changes were tried", harmless)
	}
}

func FuzzCompile(f *testing.F) {
	for _, pattern := range []string{`^ord_`, `/^[\w-.]{8,}$/i`, `^(?!0)(?=.*\d)\S+\b$`, `(?<n>a|\u00e9)*[^]{3}`, `^\p{L}+(?:-\d{2000})?$`} {
		f.Add(pattern, uint8(0), uint8(0))
	}
	f.Fuzz(func(t *testing.T, pattern string, low, high uint8) {
		s := spec{Min: int(low), Max: int(high), Patterns: []string{pattern}}
		recipe, err := keygrammar.Compile(s)
		if err != nil {
			return
		}
		admits := admitter(s, recipe)
		for _, key := range draw(s, recipe, 4) {
			if !admits(key) || strings.Trim(key, " ") != key || strings.ContainsFunc(key, unicode.IsControl) {
				t.Fatalf("drew %q", key)
			}
		}
	})
}
