package runtime

import (
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// ETag is an entity tag exactly as the server gave it, quotes included. It is
// opaque: take it from a result's Meta, and never build one.
type ETag string

// Precondition makes a call conditional. It is an argument of operations that
// require If-Match, and a [CallOption] of those that allow it.
type Precondition struct{ tag ETag }

// IfMatch applies a call only if the resource still has the tag. Otherwise the
// server answers 412, which is never repeated: read again, and decide.
func IfMatch(tag ETag) Precondition { return Precondition{tag} }

func (p Precondition) applyToCall(c *callConfig) { c.ifMatch = &p }

// check refuses a tag that would weaken the precondition or void it.
func (m *Match) check(tag string) *Error {
	switch {
	case m == nil:
		return invalid("the operation takes no If-Match")
	case strings.Trim(tag, " \t") == "":
		return invalid("the ETag for If-Match is empty")
	case !wire.ValidHeaderValue(tag):
		return invalid("the ETag for If-Match holds a control character")
	case m.Pattern != "" && matches(m.Pattern, tag), m.Weak && m.Unquoted && m.Star && m.List:
		return nil
	case strings.Trim(tag, " \t") == "*":
		if m.Star {
			return nil
		}
		return invalid("If-Match needs the resource's ETag, not *")
	}
	tags := splitTags(tag)
	if len(tags) > 1 && !m.List {
		return invalid("If-Match needs one ETag, not a list")
	}
	for _, one := range tags {
		if len(tags) > 1 {
			one = strings.Trim(one, " \t")
		}
		if err := m.checkOne(one); err != nil {
			return err
		}
	}
	return nil
}

func (m *Match) checkOne(tag string) *Error {
	opaque, weak := strings.CutPrefix(tag, "W/")
	quoted := strings.Count(opaque, `"`) == 2 && opaque[0] == '"' && opaque[len(opaque)-1] == '"'
	bare := opaque != "" && opaque != "*" && !strings.Contains(opaque, `"`)
	switch {
	case weak && !m.Weak:
		return invalid("If-Match needs a strong ETag, and this one is weak")
	case quoted, bare && m.Unquoted:
		return nil
	}
	return invalid("If-Match needs the ETag whole, as the server gave it, with its quotes")
}

// splitTags splits at the commas that stand outside quotes.
func splitTags(list string) []string {
	var tags []string
	start, quoted := 0, false
	for i := range len(list) {
		if list[i] == '"' {
			quoted = !quoted
		} else if list[i] == ',' && !quoted {
			tags, start = append(tags, list[start:i]), i+1
		}
	}
	return append(tags, list[start:])
}
