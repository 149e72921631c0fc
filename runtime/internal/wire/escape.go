package wire

import (
	"strings"
)

// escaping is a way to percent-encode text. Letters, digits and "-._~" always
// stay as they are.
type escaping struct {
	verbatim bool
	keep     string // further bytes that stay
	plus     bool   // a space is "+"
	triples  bool   // what is percent-encoded already stays
}

var (
	unescaped = escaping{verbatim: true}
	percent   = escaping{}
	formText  = escaping{plus: true}
	// Reserved characters stay only where they cannot end the value.
	reservedInQuery  = escaping{keep: ":/?@!$'()*,=", triples: true}
	reservedInPath   = escaping{keep: ":@!$&'()*+,="}
	reservedInCookie = escaping{keep: ":/?#[]@!$&'()*+=", triples: true}
	pathLiteral      = escaping{keep: "/:@!$&'()*+,;=", triples: true}
	queryLiteral     = escaping{keep: "/?:@!$&'()*+,;=", triples: true}
)

// Escape percent-encodes all but the unreserved characters.
func Escape(text string) string { return percent.apply(text) }

// PathLiteral escapes the fixed text of a path template.
func PathLiteral(text string) string { return pathLiteral.apply(text) }

// QueryLiteral escapes the fixed text of a template's query.
func QueryLiteral(text string) string { return queryLiteral.apply(text) }

func (e escaping) apply(text string) string {
	if e.verbatim {
		return text
	}
	const hex = "0123456789ABCDEF"
	var out []byte
	copied := 0
	for i := range len(text) {
		if e.keeps(text[i:]) {
			continue
		}
		out = append(out, text[copied:i]...)
		copied = i + 1
		if c := text[i]; c == ' ' && e.plus {
			out = append(out, '+')
		} else {
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	if copied == 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}

func (e escaping) keeps(rest string) bool {
	switch c := rest[0]; {
	case isAlphanumeric(c), c == '-', c == '.', c == '_', c == '~':
		return true
	case c == '%':
		return e.triples && len(rest) > 2 && isHex(rest[1]) && isHex(rest[2])
	default:
		return strings.IndexByte(e.keep, c) >= 0
	}
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

func isHex(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'f' || '0' <= c && c <= '9' }
