package diff

import (
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// extraMethods compares the methods for transfers, lists, events and jobs.
func (c *comparison) extraMethods(before, after *contract.Operation) {
	for was, now := range pairs(explain.ExtraMethods(before), explain.ExtraMethods(after), func(m *explain.ExtraMethod) string { return m.Kind }) {
		switch {
		case was == nil:
			c.about(now.Go)(Compatible, "method-added", "new %s method", now.Kind)
			continue
		case now == nil:
			c.about(was.Go)(Callers, "method-removed", "the method is gone; x-tenaz-%s in an overlay brings it back", was.Kind)
			continue
		case was.Go != now.Go:
			c.about(was.Go)(Callers, "method-renamed", "the method is now %s", now.Go)
		case !c.sameType(was.Yields, now.Yields):
			c.about(was.Go)(Callers, "method-retyped", "the method now yields %s, not %s", now.Yields, was.Yields)
		}
		if was.Kind == "wait" {
			c.waits(c.about(was.Go), before, after)
		} else {
			c.bindings(c.about(was.Go), was, now)
		}
	}
}
