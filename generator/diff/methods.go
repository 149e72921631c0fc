package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// extraMethods compares the methods for transfers, lists and events.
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
		compareBindings(c.about(was.Go), was, now)
	}
}

func compareBindings(say note, was, now *explain.ExtraMethod) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(was.Binding)), maps.Keys(now.Binding))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, after := cmp.Or(was.Binding[name], "unset"), cmp.Or(now.Binding[name], "unset")
		switch {
		case before == after:
		case was.Yields == nil:
			say(Safety, "transfer-changed", "the %s's %s is now %s, not %s; try it against the server, and finish transfers under way before you deploy", was.Kind, name, after, before)
		default:
			say(Compatible, was.Kind+"-changed", "the setting %s is now %s, not %s", name, after, before)
		}
	}
}
