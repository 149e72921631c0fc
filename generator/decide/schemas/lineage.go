package schemas

// lineage holds the components that a Merged was merged from, directly or not.
// It never changes, so a Merged shares that of its parts. Nil holds none.
type lineage struct {
	component      *Written // may be nil
	earlier, above *lineage
}

// with returns l, a part, and the part's own lineage.
func (l *lineage) with(part *Written, above *lineage) *lineage {
	switch {
	case part.Component != "":
		return &lineage{part, l, above}
	case above == nil:
		return l
	}
	return &lineage{nil, l, above}
}

// hasChosen reports whether w is one of the members of c, or extends one.
func (r *Reader) hasChosen(w *Written, c *choice) bool {
	if c.isMember == nil {
		c.isMember, c.chosenBy = make(map[*Written]bool, len(c.members)), map[*lineage]bool{}
		for _, m := range c.members {
			c.isMember[r.unwrapped(m)] = true
		}
	}
	var holdsMember func(l *lineage) bool
	holdsMember = func(l *lineage) bool {
		holds, known := c.chosenBy[l]
		if !known && l != nil && r.Grow(w, 1) {
			holds = c.isMember[l.component] || holdsMember(l.earlier) || holdsMember(l.above)
			c.chosenBy[l] = holds
		}
		return holds
	}
	return c.isMember[w] || holdsMember(w.merged.ancestors)
}
