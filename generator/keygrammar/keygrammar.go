// Package keygrammar turns what a document says of an idempotency key (length,
// ECMA-262 patterns, format) into RE2 expressions that check a key, and into a
// shape from which every drawn key is proved to fit.
package keygrammar

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Spec is a key's grammar as a document states it.
type Spec struct {
	// Min and Max bound the length in characters. A Max of 0 is no bound.
	Min, Max int
	// Patterns are ECMA-262 expressions, all of which must hold. Each applies to
	// the whole key, unless it lacks an anchor and that reading would leave next
	// to no keys, as with `^ord_` or `\S`.
	Patterns []string
	// Format is "", "uuid" or "uuid7".
	Format string
}

// Run is Length draws from the runes of Alphabet, or else from Words.
type Run struct {
	Alphabet string
	Length   int
	Words    []string
}

// Recipe says how to check and how to draw keys.
type Recipe struct {
	// A key matches every RE2 expression of Must and none of MustNot. Length and
	// format are checked apart.
	Must, MustNot []string
	// Shape is empty where every UUID fits: of version 7 under Format "uuid7",
	// and else of version 4.
	Shape []Run
	// Bits is the randomness of a drawn key. It is 0 where the shape is one
	// fixed string.
	Bits float64
}

const (
	wantedBits = 122 // those of a version 4 UUID
	longestKey = 4096
	uuidLength = 36

	mostPatterns = 32
)

var (
	errNoKey      = errors.New("admits no key")
	errTooComplex = errors.New("is too complex to derive a key from")
)

var formats = map[string][]string{
	"":      nil,
	"uuid":  {`^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`},
	"uuid7": {`^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7[[:xdigit:]]{3}-[89abAB][[:xdigit:]]{3}-[[:xdigit:]]{12}$`},
}

// Compile plans the keys of a grammar. It fails where a pattern is malformed or
// beyond RE2, and where no key fits. Its work is bounded for any input.
func Compile(spec Spec) (Recipe, error) {
	if _, known := formats[spec.Format]; !known {
		return Recipe{}, fmt.Errorf("key format %q is neither uuid nor uuid7", spec.Format)
	}
	if len(spec.Patterns) > mostPatterns {
		return Recipe{}, fmt.Errorf("a key may have at most %d patterns", mostPatterns)
	}
	var likely, loosest checks
	for _, source := range spec.Patterns {
		meant, open, err := readings(source, spec)
		if err != nil {
			return Recipe{}, fmt.Errorf("pattern %#q: %w", source, err)
		}
		likely.add(meant)
		loosest.add(open)
	}
	recipe, err := derive(spec, likely)
	if errors.Is(err, errNoKey) && !slices.Equal(likely.must, loosest.must) {
		recipe, err = derive(spec, loosest)
	}
	if err != nil {
		return Recipe{}, fmt.Errorf("the key grammar (%s) %w", describe(spec), err)
	}
	return recipe, nil
}

// readings gives what a pattern most likely means, and its loosest meaning.
func readings(source string, spec Spec) (meant, open checks, err error) {
	p, err := parse(source)
	if err != nil {
		return meant, open, err
	}
	whole, err := p.lower(false)
	if err != nil || p.root.anchored(atStart) && p.root.anchored(atEnd) {
		return whole, whole, err
	}
	if open, err = p.lower(true); err != nil {
		return meant, open, err
	}

	// With no anchor, only a pattern of about one character is plainly a search.
	// A lone anchor already suggests a prefix or a suffix.
	enoughBits := 8.0
	if p.root.anchored(atStart) || p.root.anchored(atEnd) {
		enoughBits = 32
	}
	alone, err := derive(Spec{Min: spec.Min, Format: spec.Format}, whole)
	if errors.Is(err, errNoKey) || err == nil && alone.Bits < enoughBits {
		return open, open, nil
	}
	return whole, open, nil
}

func describe(spec Spec) string {
	var parts []string
	if spec.Min > 0 {
		parts = append(parts, fmt.Sprint("minLength ", spec.Min))
	}
	if spec.Max != 0 {
		parts = append(parts, fmt.Sprint("maxLength ", spec.Max))
	}
	if spec.Format != "" {
		parts = append(parts, "format "+spec.Format)
	}
	for _, source := range spec.Patterns {
		parts = append(parts, fmt.Sprintf("pattern %#q", source))
	}
	return strings.Join(parts, ", ")
}

// Translate turns an ECMA-262 pattern without lookaround into an RE2 expression
// that matches whole strings.
func Translate(pattern string) (string, error) {
	p, err := parse(pattern)
	if err == nil && p.lookaheads > 0 {
		err = errors.New("lookahead is beyond RE2")
	}
	var whole checks
	if err == nil {
		whole, err = p.lower(false)
	}
	if err != nil {
		return "", fmt.Errorf("pattern %#q: %w", pattern, err)
	}
	return whole.must[0], nil
}
