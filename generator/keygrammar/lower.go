package keygrammar

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

// checks are anchored RE2 expressions. A key matches all of must and none of
// mustNot.
type checks struct{ must, mustNot []string }

func (c *checks) add(more checks) {
	c.must = append(c.must, more.must...)
	c.mustNot = append(c.mustNot, more.mustNot...)
}

const largestRE2Count = 1000

var (
	anything = &term{text: anyCharacter, max: unbounded}

	errFloating = errors.New("lookahead is beyond RE2 unless it stands at a fixed offset from the start")
	errOverlap  = errors.New("lookahead in alternatives that overlap is beyond RE2")
)

// lower gives the checks of the pattern read as the whole key or, if open, with
// any text at each end that has no anchor.
func (p *pattern) lower(open bool) (checks, error) {
	root := p.root
	if open {
		var before, after sequence
		// Text in front would move a lookahead off its fixed offset.
		if !root.anchored(atStart) && p.lookaheads == 0 {
			before = sequence{anything}
		}
		if !root.anchored(atEnd) {
			after = sequence{anything}
		}
		root = choice{slices.Concat(before, sequence{grouped(root)}, after)}
	}
	c, err := p.hoist(root)
	if err != nil {
		return c, err
	}
	for _, expr := range slices.Concat(c.must, c.mustNot) {
		var problem *syntax.Error
		if _, err := syntax.Parse(expr, syntax.Perl); errors.As(err, &problem) {
			return c, fmt.Errorf("beyond RE2: %s in %#.60q", problem.Code, problem.Expr)
		}
	}
	return c, nil
}

func grouped(body choice) *term { return &term{kind: group, body: body, min: 1, max: 1} }

// hoist gives root without its lookaheads, and a further check for each.
func (p *pattern) hoist(root choice) (checks, error) {
	out := checks{must: []string{p.whole(root, nil)}}
	found, err := root.lookaheads(nil, false)
	if err != nil {
		return out, err
	}
	var detour string
	for _, l := range found {
		seen := choice{slices.Concat(l.before, sequence{grouped(l.body), anything})}
		inner, err := p.hoist(seen)
		if err != nil {
			return out, err
		}
		if l.kind == ahead && !l.avoidable {
			out.add(inner)
			continue
		}
		if len(inner.must)+len(inner.mustNot) > 1 {
			return out, errors.New("lookahead inside a negative or optional lookahead is beyond RE2")
		}
		expr, others := inner.must[0], p.whole(root, l.term)
		if l.kind == notAhead {
			if l.avoidable && !disjoint(expr, others) {
				return out, errOverlap
			}
			out.mustNot = append(out.mustNot, expr)
			continue
		}
		// "This, or another alternative" is exact only while the other
		// alternatives have no such condition of their own.
		if detour != "" && detour != others {
			return out, errOverlap
		}
		detour = others
		out.must = append(out.must, expr+"|"+others)
	}
	return out, nil
}

func disjoint(a, b string) bool {
	_, err := derive(Spec{}, checks{must: []string{a, b}})
	return errors.Is(err, errNoKey)
}

// placed is a lookahead with the terms that lead up to it.
type placed struct {
	*term
	before    sequence
	avoidable bool // it stands in one of several alternatives
}

func (c choice) lookaheads(before sequence, avoidable bool) ([]placed, error) {
	var found []placed
	avoidable = avoidable || len(c) > 1
	for _, branch := range c {
		for i, t := range branch {
			if !t.looksAhead() {
				continue
			}
			lead := slices.Concat(before, branch[:i])
			if _, fixed := (choice{lead}).width(); !fixed || t.min != 1 || t.max != 1 {
				return nil, errFloating
			}
			if t.kind != group {
				found = append(found, placed{t, withoutLookaheads(lead), avoidable})
				continue
			}
			inner, err := t.body.lookaheads(lead, avoidable)
			if err != nil {
				return nil, err
			}
			found = append(found, inner...)
		}
	}
	return found, nil
}

func withoutLookaheads(s sequence) sequence {
	var kept sequence
	for _, t := range s {
		if t.kind == ahead || t.kind == notAhead {
			continue
		}
		plain := *t
		plain.body = nil
		for _, branch := range t.body {
			plain.body = append(plain.body, withoutLookaheads(branch))
		}
		kept = append(kept, &plain)
	}
	return kept
}

func (t *term) looksAhead() bool {
	return t.kind == ahead || t.kind == notAhead || slices.ContainsFunc(t.body, func(s sequence) bool {
		return slices.ContainsFunc(s, (*term).looksAhead)
	})
}

// width gives the length of the strings that c matches, if all have the same.
func (c choice) width() (width int, fixed bool) {
	for i, branch := range c {
		sum := 0
		for _, t := range branch {
			one := 0
			switch t.kind {
			case character:
				one = 1
			case group:
				if one, fixed = t.body.width(); !fixed {
					return 0, false
				}
			}
			if one > 0 && t.min != t.max {
				return 0, false
			}
			sum += one * t.min
		}
		if i > 0 && sum != width {
			return 0, false
		}
		width = sum
	}
	return width, true
}

// anchored reports whether every alternative is tied to the given end.
func (c choice) anchored(end kind) bool {
	for _, branch := range c {
		if !slices.ContainsFunc(branch, func(t *term) bool {
			return t.min > 0 && (t.kind == end || t.kind == group && t.body.anchored(end))
		}) {
			return false
		}
	}
	return true
}

// whole gives c in RE2, anchored, without lookaheads and without the
// alternative in which avoid stands.
func (p *pattern) whole(c choice, avoid *term) string {
	expr := c.re2(avoid)
	if len(c) > 1 {
		expr = "(?:" + expr + ")"
	}
	if !c.anchored(atStart) || expr[0] != '^' {
		expr = "^" + expr
	}
	if !c.anchored(atEnd) {
		expr += "$"
	}
	if p.ignoreCase {
		expr = "(?i)" + expr
	}
	return expr
}

func (c choice) re2(avoid *term) string {
	var out strings.Builder
	for i, branch := range c {
		if i > 0 {
			out.WriteString("|")
		}
		if slices.Contains(branch, avoid) {
			out.WriteString(noCharacter)
			continue
		}
		for _, t := range branch {
			out.WriteString(t.re2(avoid))
		}
	}
	return out.String()
}

func (t *term) re2(avoid *term) string {
	text := t.text
	switch t.kind {
	case ahead, notAhead:
		return ""
	case group:
		return "(?:" + t.body.re2(avoid) + ")" + quantifier(t.min, t.max)
	}
	// RE2 counts to 1,000 only, so a larger count is written as several.
	var out strings.Builder
	low, high := t.min, t.max
	for max(low, high) > largestRE2Count {
		part := min(low, largestRE2Count)
		out.WriteString(text + quantifier(part, largestRE2Count))
		low -= part
		if high != unbounded {
			high -= largestRE2Count
		}
	}
	return out.String() + text + quantifier(low, high)
}

func quantifier(low, high int) string {
	switch {
	case low == 1 && high == 1:
		return ""
	case low == 0 && high == unbounded:
		return "*"
	case low == 1 && high == unbounded:
		return "+"
	case high == unbounded:
		return fmt.Sprintf("{%d,}", low)
	case low == high:
		return fmt.Sprintf("{%d}", low)
	}
	return fmt.Sprintf("{%d,%d}", low, high)
}
