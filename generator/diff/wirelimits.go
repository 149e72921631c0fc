package diff

import (
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// stringForms are the formats that say which strings are valid, and have no Go type. Many others are only hints.
var stringForms = []string{"byte", "base64url", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid"}

// wireLimits compares the limits of a value whose type was t. A client checks
// none of them, so a reader minds only one form in place of another.
func wireLimits(say note, way direction, what string, t *contract.Type, was, now contract.Limits) {
	if modelOf(t, contract.Enum) != nil {
		return // its values say more
	}
	if form := now.Format; form != was.Format && slices.Contains(stringForms, form) && shapeOf(t).Kind == contract.String {
		if slices.Contains(stringForms, was.Format) {
			say(Deployed, "format-changed", "programs %s %s in the format %s, which is now %s", way, what, was.Format, form)
		} else if way == sent && (was.Format != "url" || form != "uri") {
			say(Deployed, "format-changed", "programs may send %s as any string, which must now have the format %s", what, form)
		}
	}
	for _, bound := range now.Bounds {
		if way == sent && !slices.ContainsFunc(was.Bounds, func(old contract.Bound) bool { return old.Implies(bound) }) {
			limit := strconv.FormatFloat(bound.Value, 'f', -1, 64)
			if bound.Exclusive {
				limit += " (exclusive)"
			}
			say(Deployed, "bound-tightened", "programs may send %s beyond its %s, which is now %s", what, bound.Keyword, limit)
		}
	}
}
