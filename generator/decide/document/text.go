package document

import (
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
)

// Squash keeps the letters and digits of a name, in lower case.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func JSONString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// ValueText returns what a JSON string holds, and any other value as it is.
func ValueText(value string) string {
	var text string
	if json.Unmarshal([]byte(value), &text) != nil {
		return value
	}
	return text
}
