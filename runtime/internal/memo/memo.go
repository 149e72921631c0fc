// Package memo remembers what is worked out once for all calls.
package memo

import (
	"regexp"
	"sync"
)

var compiledPatterns sync.Map

// Matches applies a pattern that the generator has found to be valid.
func Matches(pattern, text string) bool {
	compiled, ok := compiledPatterns.Load(pattern)
	if !ok {
		compiled = regexp.MustCompile(pattern)
		compiledPatterns.Store(pattern, compiled)
	}
	return compiled.(*regexp.Regexp).MatchString(text)
}

type Cache[K comparable, V any] struct{ entries sync.Map }

func (c *Cache[K, V]) Get(key K, build func(K) V) V {
	entry, ok := c.entries.Load(key)
	if !ok {
		entry, _ = c.entries.LoadOrStore(key, build(key))
	}
	return entry.(V)
}
