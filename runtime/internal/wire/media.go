package wire

import "strings"

// MediaType returns a Content-Type in lower case, without its parameters.
func MediaType(contentType string) string {
	if contentType == "application/json" {
		return contentType // nearly every call asks this several times
	}
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(media))
}

// IsJSON reports whether a Content-Type names JSON.
func IsJSON(contentType string) bool {
	media := MediaType(contentType)
	return strings.HasSuffix(media, "/json") || strings.HasSuffix(media, "+json")
}

// MediaFits reports whether a Content-Type is among a list of types and ranges.
func MediaFits(list, contentType string) bool {
	media := MediaType(contentType)
	for declared := range strings.SplitSeq(list, ",") {
		family, isRange := strings.CutSuffix(MediaType(declared), "*")
		if family == media || isRange && (family == "*/" || strings.HasPrefix(media, family)) {
			return true
		}
	}
	return false
}
