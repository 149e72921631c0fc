package keygrammar

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	anyCharacter = `(?s:.)`
	noCharacter  = `[^\x00-\x{10FFFF}]`

	// ECMA-262 counts more characters as space than RE2 does.
	spaces    = `\t-\r\p{Z}\x{FEFF}`
	nonSpaces = `\x00-\x08\x0E-\x1F!-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

var (
	escapedSets     = map[rune]string{'d': `\d`, 'D': `\D`, 'w': `\w`, 'W': `\W`, 's': spaces, 'S': nonSpaces}
	escapedControls = map[rune]rune{'0': 0, 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

	posixClass    = regexp.MustCompile(`^\[:[a-z]+:\]`)
	javaClass     = regexp.MustCompile(`^p\{(Alnum|Alpha|Digit|Graph|Lower|Print|Punct|Upper|XDigit)\}`)
	property      = regexp.MustCompile(`^([pP])\{(?:(?:Script|sc|General_Category|gc)=)?(\w+)\}`)
	codePoint     = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|[ux]\{([[:xdigit:]]{1,6})\})`)
	lowSurrogate  = regexp.MustCompile(`^\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	controlLetter = regexp.MustCompile(`^c([A-Za-z])`)
)

// class reads a bracketed class, after its [, and gives it in RE2.
func (p *parser) class() (string, error) {
	if p.eat("]") {
		return noCharacter, nil
	}
	if p.eat("^]") {
		return anyCharacter, nil
	}
	var out strings.Builder
	out.WriteString("[")
	if p.eat("^") {
		out.WriteString("^")
	}
	for !p.eat("]") {
		if p.rest == "" {
			return "", errors.New("a [ is never closed")
		}
		item, err := p.classItem()
		if err != nil {
			return "", err
		}
		out.WriteString(item)
	}
	return out.String() + "]", nil
}

func (p *parser) classItem() (string, error) {
	if m := p.eatMatch(posixClass); m != nil {
		return m[0], nil
	}
	low, lowSet, err := p.character()
	if err != nil || len(p.rest) < 2 || p.rest[1] == ']' || !p.eat("-") {
		return member(low, lowSet), err
	}
	high, highSet, err := p.character()
	switch {
	case err != nil:
		return "", err
	case lowSet != "" || highSet != "": // as in [\w-.], where the dash is itself
		return member(low, lowSet) + `\-` + member(high, highSet), nil
	case high < low:
		return "", fmt.Errorf("the range from %q to %q runs backwards", low, high)
	}
	return member(low, "") + "-" + member(high, ""), nil
}

// character reads one character, or an escape that stands for a set, which it
// gives as the inside of an RE2 class.
func (p *parser) character() (r rune, set string, err error) {
	if !p.eat(`\`) {
		return p.next(), "", nil
	}
	if p.rest == "" {
		return 0, "", errors.New(`it ends in a lone \`)
	}
	if m := p.eatMatch(javaClass); m != nil {
		return 0, "[:" + strings.ToLower(m[1]) + ":]", nil
	}
	if m := p.eatMatch(property); m != nil {
		return 0, `\` + m[1] + "{" + m[2] + "}", nil
	}
	if m := p.eatMatch(controlLetter); m != nil {
		return rune(m[1][0] % 32), "", nil
	}
	if m := p.eatMatch(codePoint); m != nil {
		r = hexRune(m[1] + m[2] + m[3])
		if utf16.IsSurrogate(r) {
			if low := p.eatMatch(lowSurrogate); low != nil {
				r = utf16.DecodeRune(r, hexRune(low[1]))
			}
		}
		return r, "", nil
	}
	r = p.next()
	if control, ok := escapedControls[r]; ok {
		return control, "", nil
	}
	switch {
	case escapedSets[r] != "":
		return 0, escapedSets[r], nil
	case r == 'k' || '1' <= r && r <= '9':
		return 0, "", errors.New("a backreference is beyond RE2")
	case r <= unicode.MaxASCII && unicode.IsLetter(r):
		return 0, "", fmt.Errorf(`the escape \%c is beyond RE2 or ECMA-262`, r)
	}
	return r, "", nil
}

// hexRune reads at most six hexadecimal digits, which cannot fail.
func hexRune(digits string) rune {
	n, _ := strconv.ParseInt(digits, 16, 32)
	return rune(n)
}

func literal(r rune) string {
	if r < ' ' || r > '~' {
		return fmt.Sprintf(`\x{%X}`, r)
	}
	return regexp.QuoteMeta(string(r))
}

func member(r rune, set string) string {
	switch {
	case set != "":
		return set
	case r == '-':
		return `\-`
	}
	return literal(r)
}
