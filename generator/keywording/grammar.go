package keywording

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// A rule names a kind of phrase. Its patterns are regular expressions whose
// letters are words: "retry" is that word in any inflection, and "REPEAT" any
// word of that class or shorthand. "~" is any run of plain words within a
// clause, and "," a comma, colon, dash or bracket.
type rule struct {
	name     string
	patterns []string
	// gives is the class of the token that replaces a match. The default is FINE.
	gives string
	// given must match somewhere in the sentence too.
	given string
	// unless must match nowhere in it.
	unless string
	// from is the narrowest place where the rule holds.
	from Place
}

type compiledRule struct {
	name                   string
	pattern, given, unless *regexp.Regexp
	gives                  rune
	affirms                bool
	from                   Place
}

// Each word and class is one symbol, so that package regexp can match phrases.
// All symbols take three bytes.
const (
	firstSymbol = 0x1000
	symbolSize  = 3
)

type compiledGrammar struct {
	symbol map[string]rune   // of each word, and of each class as a whole
	sets   map[string]string // the expression of each class and shorthand

	compounds, denials, harmless, remainders []compiledRule
	leftOver, hedge, narrowed, otherUse      *regexp.Regexp
}

var grammar = sync.OnceValue(func() *compiledGrammar {
	g := &compiledGrammar{symbol: map[string]rune{}, sets: map[string]string{}}
	plain := g.declare(plainWords)
	boundaries := g.declare(boundaryWords)
	g.declare(loadedWords)
	g.sets["PLAIN"], g.sets["~"] = "["+plain+"]", "["+plain+"]*?"
	g.leftOver = regexp.MustCompile("[^" + plain + boundaries + "]")
	for _, s := range shorthands {
		g.sets[s.name] = "(?:" + g.expand(s.text) + ")"
	}
	g.compounds, g.denials, g.harmless = g.compileAll(compounds), g.compileAll(denials), g.compileAll(harmless)
	g.remainders = g.compileAll(remainders)
	g.hedge, g.narrowed, g.otherUse = g.compile("HEDGE"), g.compile("NARROWED"), g.compile("OTHERUSE")
	return g
})

// declare gives symbols to classes and their words, and returns their range.
func (g *compiledGrammar) declare(classes []class) string {
	next := func() rune { return rune(firstSymbol + len(g.symbol)) }
	start := next()
	for _, c := range classes {
		first := next()
		for _, word := range strings.Fields(c.name + " " + c.text + " " + otherLanguages[c.name]) {
			if _, taken := g.symbol[word]; taken {
				panic("keywording: two classes have the word " + word)
			}
			g.symbol[word] = next()
		}
		g.sets[c.name] = fmt.Sprintf("[%c-%c]", first, next()-1)
	}
	return fmt.Sprintf("%c-%c", start, next()-1)
}

var patternPart = regexp.MustCompile(`\{[\d,]+\}|[\pL]+|[~,]|\s+`)

func (g *compiledGrammar) expand(pattern string) string {
	return patternPart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch symbol, isWord := g.symbol[part]; {
		case g.sets[part] != "":
			return g.sets[part]
		case isWord:
			return string(symbol)
		case part[0] == '{' || strings.TrimSpace(part) == "":
			return strings.TrimSpace(part)
		}
		panic("keywording: no class has the word " + part)
	})
}

func (g *compiledGrammar) compile(pattern string) *regexp.Regexp {
	return regexp.MustCompile(g.expand(pattern))
}

func (g *compiledGrammar) compileAll(rules []rule) (list []compiledRule) {
	for _, r := range rules {
		for _, pattern := range r.patterns {
			c := compiledRule{name: r.name, pattern: g.compile(pattern), gives: g.symbol[cmp.Or(r.gives, "FINE")], affirms: r.gives == "AFFIRMED", from: r.from}
			if r.given != "" {
				c.given = g.compile(r.given)
			}
			if r.unless != "" {
				c.unless = g.compile(r.unless)
			}
			list = append(list, c)
		}
	}
	return list
}
