package keygrammar

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	longestPattern = 8 << 10
	deepestGroup   = 100
	mostLookaheads = 32
	largestCount   = 100_000
	unbounded      = -1
)

type kind uint8

const (
	character kind = iota // matches one character
	atStart
	atEnd
	boundary // \b or \B
	group
	ahead
	notAhead
)

// term is one element of a pattern, with its quantifier.
type term struct {
	kind     kind
	text     string // in RE2, for the kinds without a body
	body     choice
	min, max int
}

type (
	sequence []*term
	choice   []sequence
)

type pattern struct {
	root       choice
	ignoreCase bool
	lookaheads int
}

type parser struct {
	pattern
	rest   string
	dotAll bool
	depth  int
}

var (
	delimited    = regexp.MustCompile(`(?s)^/(.+)/([dgimsuy]*)$`)
	leadingFlags = regexp.MustCompile(`^(\^?)\(\?([imsu]+)\)`)
	groupName    = regexp.MustCompile(`^\?P?<[^=!>][^>]*>`)
	counts       = regexp.MustCompile(`^\{(\d+)(,?)(\d*)\}`)
)

// parse reads ECMA-262 syntax, and the few spellings of other dialects that
// documents use with one clear meaning, such as (?i), \A and [[:alpha:]].
func parse(source string) (*pattern, error) {
	if len(source) > longestPattern {
		return nil, fmt.Errorf("longer than %d bytes", longestPattern)
	}
	if !utf8.ValidString(source) {
		return nil, errors.New("not UTF-8")
	}
	var flags string
	if m := delimited.FindStringSubmatch(source); m != nil {
		source, flags = m[1], m[2]
	}
	if m := leadingFlags.FindStringSubmatch(source); m != nil {
		source, flags = m[1]+source[len(m[0]):], flags+m[2]
	}
	p := parser{rest: source, dotAll: strings.Contains(flags, "s")}
	p.ignoreCase = strings.Contains(flags, "i")
	var err error
	if p.root, err = p.choice(); err != nil {
		return nil, err
	}
	if p.rest != "" {
		return nil, errors.New("a ) closes no group")
	}
	return &p.pattern, nil
}

func (p *parser) eat(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) eatMatch(re *regexp.Regexp) []string {
	m := re.FindStringSubmatch(p.rest)
	if m != nil {
		p.rest = p.rest[len(m[0]):]
	}
	return m
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

func (p *parser) choice() (choice, error) {
	branches := choice{nil}
	for p.rest != "" && p.rest[0] != ')' {
		if p.eat("|") {
			branches = append(branches, nil)
			continue
		}
		t, err := p.atom()
		if err != nil {
			return nil, err
		}
		if err := p.quantify(t); err != nil {
			return nil, err
		}
		last := len(branches) - 1
		branches[last] = append(branches[last], t)
	}
	return branches, nil
}

func (p *parser) atom() (*term, error) {
	switch {
	case strings.ContainsAny(p.rest[:1], "*+?"), counts.MatchString(p.rest):
		return nil, fmt.Errorf("nothing stands before %c to repeat", p.rest[0])
	case p.eat("^"), p.eat(`\A`):
		return &term{kind: atStart, text: "^"}, nil
	case p.eat("$"), p.eat(`\z`), p.eat(`\Z`):
		return &term{kind: atEnd, text: "$"}, nil
	case p.eat(`\b`):
		return &term{kind: boundary, text: `\b`}, nil
	case p.eat(`\B`):
		return &term{kind: boundary, text: `\B`}, nil
	case p.eat("."):
		if p.dotAll {
			return &term{text: anyCharacter}, nil
		}
		return &term{text: `[^\n\r\x{2028}\x{2029}]`}, nil
	case p.eat("("):
		return p.group()
	case p.eat("["):
		text, err := p.class()
		return &term{text: text}, err
	}
	r, set, err := p.character()
	if set != "" {
		return &term{text: "[" + set + "]"}, err
	}
	return &term{text: literal(r)}, err
}

func (p *parser) group() (*term, error) {
	t := &term{kind: group}
	switch {
	case p.eat("?="):
		t.kind = ahead
	case p.eat("?!"):
		t.kind = notAhead
	case p.eat("?<="), p.eat("?<!"):
		return nil, errors.New("lookbehind is beyond RE2")
	case p.eat("?:"), p.eatMatch(groupName) != nil:
	case p.eat("?"):
		return nil, fmt.Errorf("a group that opens with (?%.1s is beyond RE2 or ECMA-262", p.rest)
	}
	if t.kind != group {
		p.lookaheads++
	}
	if p.depth++; p.depth > deepestGroup || p.lookaheads > mostLookaheads {
		return nil, fmt.Errorf("more than %d nested groups or %d lookaheads", deepestGroup, mostLookaheads)
	}
	var err error
	if t.body, err = p.choice(); err != nil {
		return nil, err
	}
	p.depth--
	if !p.eat(")") {
		return nil, errors.New("a ( is never closed")
	}
	return t, nil
}

func (p *parser) quantify(t *term) error {
	switch {
	case p.eat("*"):
		t.min, t.max = 0, unbounded
	case p.eat("+"):
		t.min, t.max = 1, unbounded
	case p.eat("?"):
		t.min, t.max = 0, 1
	default:
		m := p.eatMatch(counts)
		if m == nil {
			t.min, t.max = 1, 1
			return nil
		}
		// Atoi saturates on overflow, which the check below refuses.
		t.min, _ = strconv.Atoi(m[1])
		t.max = t.min
		if m[3] != "" {
			t.max, _ = strconv.Atoi(m[3])
		} else if m[2] != "" {
			t.max = unbounded
		}
		if max(t.min, t.max) > largestCount {
			return fmt.Errorf("the count %s is beyond RE2", m[0])
		}
		if t.max != unbounded && t.max < t.min {
			return fmt.Errorf("the count %s runs backwards", m[0])
		}
	}
	if p.eat("+") {
		return errors.New("a possessive quantifier is beyond RE2")
	}
	p.eat("?") // laziness changes no verdict on a whole string
	return nil
}
