// Package jsonptr builds and splits JSON pointers (RFC 6901) that are held as strings.
package jsonptr

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Below extends a JSON pointer.
func Below(pointer string, tokens ...string) string {
	extended := jsontext.Pointer(pointer)
	for _, token := range tokens {
		extended = extended.AppendToken(token)
	}
	return string(extended)
}

// Next splits the first token off a JSON pointer that is not empty.
func Next(pointer string) (token, rest string) {
	if end := strings.IndexByte(pointer[1:], '/'); end >= 0 {
		pointer, rest = pointer[:end+1], pointer[end+1:]
	}
	return Last(pointer[1:]), rest
}

// Last returns the last token of a reference: the name of the component.
func Last(ref string) string { return jsontext.Pointer(ref).LastToken() }

// Holds reports whether one pointer leads to another, or is it.
func Holds(outer, inner string) bool {
	return jsontext.Pointer(outer).Contains(jsontext.Pointer(inner))
}
