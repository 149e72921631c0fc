package wire

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// IsRead reports whether a method changes nothing.
func IsRead(method string) bool { return slices.Contains(descriptor.ReadMethods, method) }

// ValidHeaderValue reports whether text can stand in a header without ending it.
func ValidHeaderValue(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\t' || c == 0x7f {
			return false
		}
	}
	return true
}

// ValidHeaderName reports whether name is a token (RFC 9110, section 5.6.2).
func ValidHeaderName(name string) bool {
	for i := range len(name) {
		if !isAlphanumeric(name[i]) && strings.IndexByte("!#$%&'*+-.^_`|~", name[i]) < 0 {
			return false
		}
	}
	return name != ""
}

// Header is header.Get for a name that is canonical already, at a third of the cost.
func Header(header http.Header, name string) string {
	if values := header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}
