package wire

import (
	"net/url"
	"slices"
	"strings"
)

// JoinQuery joins two escaped queries, either of which may be empty.
func JoinQuery(query, more string) string {
	if query == "" || more == "" {
		return query + more
	}
	return query + "&" + more
}

// WithoutPairs drops pairs from a query, and leaves the rest byte for byte.
func WithoutPairs(query string, drop func(name, value string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		return drop(name, value)
	}), "&")
}

// EscapeSpaces mends the query of a URL that a server gave. url.Parse lets a space
// through, and it would break the request line.
func EscapeSpaces(query string) string { return strings.ReplaceAll(query, " ", "%20") }
