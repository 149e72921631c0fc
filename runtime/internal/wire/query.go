package wire

import (
	"net/url"
	"slices"
	"strings"
)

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
