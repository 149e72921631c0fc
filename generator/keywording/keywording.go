// Package keywording reads what a document's prose says of an idempotency key.
// Prose can object to a key or shorten its life, and never grants anything.
//
// The reading fails closed. Each word is plain, loaded ("not", "only",
// "ignored", "twice") or unknown. A loaded or unknown word is harmless only
// within a phrase that a rule recognises, and a sentence with one left over is
// an objection. So a denial needs no rule of its own, in any wording or language.
package keywording

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Reading is what one text says of a key.
type Reading struct {
	// Objection is the first sentence that is not known to be harmless, or nil.
	Objection *Finding
	// Lifetime is the shortest time that the text gives a key, or 0.
	Lifetime time.Duration
	// Harmless lists the phrases that were recognised before any objection.
	Harmless []Finding
}

// A Finding is a rule and the words that it applied to.
type Finding struct{ Rule, Words, Sentence string }

// A Place is where a text stands.
type Place uint8

const (
	// OnKey is the description of the key itself, of which every sentence counts.
	OnKey Place = iota
	// OnOperation and OnAPI describe other things too, and only their sentences about keys count.
	OnOperation
	OnAPI
)

// The rules that are no pattern.
const (
	unknownWording = "unknown wording"
	loadedWording  = "negation, limit or condition"
	otherUse       = "a use with no word of deduplication"
	tooLong        = "too long to judge"
)

// Prose about a key that passes these limits is an objection, unread.
const (
	maxSentences     = 500
	maxSentenceBytes = 1000
)

// A Reader reads the prose of one document. It is not safe for concurrent use.
type Reader struct {
	names map[string]bool
	known map[question]Reading
}

type question struct {
	text, method string
	place        Place
}

// NewReader returns a reader for the API with the given title, whose words stand for the server.
func NewReader(title string) *Reader {
	r := &Reader{names: map[string]bool{}, known: map[question]Reading{}}
	for _, word := range wordPattern.FindAllString(title, -1) {
		r.names[word] = true
	}
	return r
}

// Read judges a text for an operation of the given HTTP method.
func (r *Reader) Read(text string, place Place, method string) Reading {
	asked := question{text, method, place}
	reading, known := r.known[asked]
	if !known {
		reading = r.read(asked)
		r.known[asked] = reading
	}
	return reading
}

func (r *Reader) read(asked question) (reading Reading) {
	if asked.place != OnKey && !mayBeAboutKeys(asked.text) {
		return reading
	}
	list := sentences(asked.text)
	if asked.place != OnKey {
		list = aboutKeys(list)
	}
	for i, s := range list {
		if i == maxSentences || len(s.text) > maxSentenceBytes {
			return Reading{Objection: &Finding{Rule: tooLong, Sentence: s.text}}
		}
	}
	var use *Finding
	affirmed := asked.place != OnKey
	for _, s := range list {
		p := r.parse(s.text, asked.method)
		found, objection := p.judge(asked.place)
		if p.lifetime > 0 && (reading.Lifetime == 0 || p.lifetime < reading.Lifetime) {
			reading.Lifetime = p.lifetime
		}
		if reading.Objection == nil {
			reading.Harmless, reading.Objection = append(reading.Harmless, found...), objection
		}
		affirmed = affirmed || p.affirms
		if at := p.find(grammar().otherUse); at != nil && use == nil {
			use = p.finding(otherUse, at)
		}
	}
	if reading.Objection == nil && !affirmed && reading.Lifetime == 0 {
		reading.Objection = use
	}
	return reading
}

// judge reduces a sentence by the rules, and returns what they recognised and any objection.
func (p *phrase) judge(place Place) (found []Finding, objection *Finding) {
	g := grammar()
	for _, r := range g.compounds {
		p.reduce(r)
	}
	if objection = p.firstOf(g.denials); objection != nil {
		return nil, objection
	}
	whole := p.symbols()
	for _, r := range g.harmless {
		if place >= r.from && (r.given == nil || r.given.MatchString(whole) || p.find(r.given) != nil) {
			reduced := p.reduce(r)
			found, p.affirms = append(found, reduced...), p.affirms || reduced != nil && r.affirms
		}
	}
	leftOver := g.leftOver
	if place != OnKey && p.affirms && p.find(g.narrowed) == nil {
		// Beside its word for the key, such a sentence may tell of anything that the API does.
		leftOver = g.hedge
	}
	if at := p.find(leftOver); at != nil {
		if p.tokens[at[0]].symbol == g.symbol["UNKNOWN"] {
			return found, p.finding(unknownWording, at)
		}
		return found, p.finding(loadedWording, at)
	}
	return found, p.firstOf(g.remainders)
}

// firstOf returns the first match of any of the rules, or nil.
func (p *phrase) firstOf(rules []compiledRule) *Finding {
	for _, r := range rules {
		if at := p.find(r.pattern); at != nil && (r.unless == nil || p.find(r.unless) == nil) {
			return p.finding(r.name, at)
		}
	}
	return nil
}

// A phrase is a sentence on its way to being recognised.
type phrase struct {
	sentence string
	tokens   []token
	lifetime time.Duration
	affirms  bool // it says that repeats are deduplicated
}

// A token is a word, or several that a rule has taken together.
type token struct {
	symbol rune
	words  string
}

func (p *phrase) symbols() string {
	var text strings.Builder
	for _, t := range p.tokens {
		text.WriteRune(t.symbol)
	}
	return text.String()
}

// find returns the tokens that pattern matches first, as two indexes, or nil.
func (p *phrase) find(pattern *regexp.Regexp) []int {
	at := pattern.FindStringIndex(p.symbols())
	if at == nil {
		return nil
	}
	return []int{at[0] / symbolSize, at[1] / symbolSize}
}

func (p *phrase) finding(rule string, at []int) *Finding {
	var words []string
	for _, t := range p.tokens[at[0]:at[1]] {
		words = append(words, t.words)
	}
	return &Finding{Rule: rule, Words: strings.Join(words, " "), Sentence: p.sentence}
}

// reduce makes one token of each match, so that no word serves two rules.
func (p *phrase) reduce(r compiledRule) (found []Finding) {
	for _, match := range slices.Backward(r.pattern.FindAllStringIndex(p.symbols(), -1)) {
		at := []int{match[0] / symbolSize, match[1] / symbolSize}
		finding := p.finding(r.name, at)
		p.tokens = slices.Replace(p.tokens, at[0], at[1], token{r.gives, finding.Words})
		found = append(found, *finding)
	}
	slices.Reverse(found)
	return found
}
