package contract

import "strings"

var (
	tokenEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	tokenUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// below extends a JSON pointer.
func below(pointer string, tokens ...string) string {
	for _, token := range tokens {
		pointer += "/" + tokenEscaper.Replace(token)
	}
	return pointer
}

// nextToken splits the first token off a JSON pointer that is not empty.
func nextToken(pointer string) (token, rest string) {
	token = pointer[1:]
	if end := strings.IndexByte(token, '/'); end >= 0 {
		token, rest = token[:end], token[end:]
	}
	return tokenUnescaper.Replace(token), rest
}

// refName returns the last token of a reference: the name of the component.
func refName(ref string) string {
	return tokenUnescaper.Replace(ref[strings.LastIndexByte(ref, '/')+1:])
}
