package contract

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// below extends a JSON pointer.
func below(pointer string, tokens ...string) string {
	extended := jsontext.Pointer(pointer)
	for _, token := range tokens {
		extended = extended.AppendToken(token)
	}
	return string(extended)
}

// nextToken splits the first token off a JSON pointer that is not empty.
func nextToken(pointer string) (token, rest string) {
	if end := strings.IndexByte(pointer[1:], '/'); end >= 0 {
		pointer, rest = pointer[:end+1], pointer[end+1:]
	}
	return refName(pointer[1:]), rest
}

// refName returns the last token of a reference: the name of the component.
func refName(ref string) string { return jsontext.Pointer(ref).LastToken() }
