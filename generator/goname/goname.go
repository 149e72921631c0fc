// Package goname turns the names in a document into Go identifiers, and
// settles clashes among them in a way that does not depend on their order.
package goname

import (
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

var initialisms = map[string]string{
	"ids": "IDs", "ips": "IPs", "uris": "URIs", "urls": "URLs", "uuids": "UUIDs", "apis": "APIs",
	"etag": "ETag", "oauth": "OAuth", "oauth2": "OAuth2", "ipv4": "IPv4", "ipv6": "IPv6",
}

func init() {
	for word := range strings.FieldsSeq(`ACL API ASCII CPU CSS DNS EOF GID GUID HTML HTTP HTTPS ID IP JSON JWT
		QPS RAM RPC SHA SHA1 SHA256 SHA512 SKU SLA SMTP SQL SSH SSL TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS`) {
		initialisms[strings.ToLower(word)] = word
	}
}

var symbols = map[rune]string{
	'!': "Not", '"': "Quote", '#': "Hash", '$': "Dollar", '%': "Percent", '&': "And", '\'': "Apostrophe",
	'(': "Open", ')': "Close", '*': "Star", '+': "Plus", ',': "Comma", '-': "Minus", '.': "Dot", '/': "Slash",
	':': "Colon", ';': "Semicolon", '<': "Less", '=': "Equal", '>': "Greater", '?': "Question", '@': "At",
	'[': "Open", '\\': "Backslash", ']': "Close", '^': "Caret", '_': "Underscore", '`': "Backtick",
	'{': "Open", '|': "Or", '}': "Close", '~': "Tilde", ' ': "Space", '\t': "Tab", '\n': "Newline",
}

// Words joins the words of text in Go's style. The result may start with a
// digit, so it suits the end of a name.
func Words(text string) string {
	if text == "" {
		return "Empty"
	}
	if signed := len(text) > 1 && (text[0] == '+' || text[0] == '-') && unicode.IsDigit(rune(text[1])); signed {
		return symbols[rune(text[0])] + Words(text[1:])
	}
	if name := join(text, func(int, rune) bool { return false }); name != "" {
		return name
	}
	return Spelled(text)
}

// Spelled is Words with the symbols written out, to tell apart names that
// differ only in those.
func Spelled(text string) string {
	name := join(text, func(at int, symbol rune) bool {
		return !strings.ContainsRune("_- ", symbol) || at == 0 || at == len(text)-1
	})
	if name == "" {
		return "Symbol"
	}
	return name
}

// Exported is Words made fit to start a name.
func Exported(text string) string { return Export(Words(text)) }

// Export makes words fit to start an exported name.
func Export(words string) string {
	switch first, _ := utf8.DecodeRuneInString(words); {
	case unicode.IsUpper(first):
		return words
	case unicode.IsDigit(first):
		return "N" + words
	}
	return "X" + words
}

// Type is Exported, but keeps a name that is already in Go's style.
func Type(text string) string {
	if IsExported(text) && !strings.Contains(text, "_") {
		return text
	}
	return Exported(text)
}

// IsExported reports whether text is an exported Go identifier as it stands.
func IsExported(text string) bool { return token.IsIdentifier(text) && token.IsExported(text) }

// Local gives the name of an argument.
func Local(text string) string {
	name := []rune(Exported(text))
	upper := 0
	for upper < len(name) && unicode.IsUpper(name[upper]) {
		upper++
	}
	// In HTTPHost the last capital starts the next word; in IDs and ETag it does not.
	if _, whole := initialisms[strings.ToLower(string(name))]; !whole && upper > 1 && upper < len(name) && unicode.IsLower(name[upper]) {
		upper--
	}
	return strings.ToLower(string(name[:upper])) + string(name[upper:])
}

func join(text string, spell func(at int, symbol rune) bool) string {
	shouting := text == strings.ToUpper(text)
	var name strings.Builder
	var word []rune
	flush := func() {
		name.WriteString(capitalise(word, shouting))
		word = word[:0]
	}
	for at, r := range text {
		switch {
		case unicode.IsMark(r): // part of a letter, but Go allows none in a name
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			flush()
			if spell(at, r) {
				name.WriteString(symbols[r])
			}
		default:
			if len(word) > 0 && !shouting && startsWord(word[len(word)-1], text[at:]) {
				flush()
			}
			word = append(word, r)
		}
	}
	flush()
	return name.String()
}

// startsWord reports whether a word starts at rest, as in "getOrder" and
// "HTTPHost" but not in "IDs".
func startsWord(previous rune, rest string) bool {
	r, size := utf8.DecodeRuneInString(rest)
	if !unicode.IsUpper(r) || !unicode.IsUpper(previous) {
		return unicode.IsUpper(r)
	}
	next, nextSize := utf8.DecodeRuneInString(rest[size:])
	after, _ := utf8.DecodeRuneInString(rest[size+nextSize:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(after))
}

func capitalise(word []rune, shouting bool) string {
	if len(word) == 0 {
		return ""
	}
	if initialism, ok := initialisms[strings.ToLower(string(word))]; ok {
		return initialism
	}
	rest := string(word[1:])
	if shouting {
		rest = strings.ToLower(rest)
	}
	return string(unicode.ToUpper(word[0])) + rest
}
