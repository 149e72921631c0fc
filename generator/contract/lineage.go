package contract

// lineage holds the components that a shape was merged from, directly or not.
// It never changes, so a shape shares that of its parts. Nil holds none.
type lineage struct {
	component      *node // may be nil
	earlier, above *lineage
}

// with returns l, a part, and the part's own lineage.
func (l *lineage) with(part *node, above *lineage) *lineage {
	switch {
	case part.component != "":
		return &lineage{part, l, above}
	case above == nil:
		return l
	}
	return &lineage{nil, l, above}
}

// hasChosen reports whether n is one of the members of c, or extends one.
func (b *builder) hasChosen(n *node, c *choice) bool {
	if c.isMember == nil {
		c.isMember, c.chosenBy = make(map[*node]bool, len(c.members)), map[*lineage]bool{}
		for _, m := range c.members {
			c.isMember[b.unwrapped(m)] = true
		}
	}
	var holdsMember func(l *lineage) bool
	holdsMember = func(l *lineage) bool {
		holds, known := c.chosenBy[l]
		if !known && l != nil && b.grow(n, 1) {
			holds = c.isMember[l.component] || holdsMember(l.earlier) || holdsMember(l.above)
			c.chosenBy[l] = holds
		}
		return holds
	}
	return c.isMember[n] || holdsMember(n.shape.ancestors)
}
