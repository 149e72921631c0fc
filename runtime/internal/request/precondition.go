package request

import (
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// CheckIfMatch refuses a tag that would weaken the precondition or void it.
func CheckIfMatch(m *descriptor.Match, tag string) *runtime.Error {
	switch {
	case m == nil:
		return fault.Invalid("the operation takes no If-Match")
	case strings.Trim(tag, " \t") == "":
		return fault.Invalid("the ETag for If-Match is empty")
	case !wire.ValidHeaderValue(tag):
		return fault.Invalid("the ETag for If-Match holds a control character")
	case m.Pattern != "" && memo.Matches(m.Pattern, tag), m.Weak && m.Unquoted && m.Star && m.List:
		return nil
	case strings.Trim(tag, " \t") == "*":
		if m.Star {
			return nil
		}
		return fault.Invalid("If-Match needs the resource's ETag, not *")
	}
	tags := splitTags(tag)
	if len(tags) > 1 && !m.List {
		return fault.Invalid("If-Match needs one ETag, not a list")
	}
	for _, one := range tags {
		if len(tags) > 1 {
			one = strings.Trim(one, " \t")
		}
		if err := checkOne(m, one); err != nil {
			return err
		}
	}
	return nil
}

func checkOne(m *descriptor.Match, tag string) *runtime.Error {
	opaque, weak := strings.CutPrefix(tag, "W/")
	quoted := strings.Count(opaque, `"`) == 2 && opaque[0] == '"' && opaque[len(opaque)-1] == '"'
	bare := opaque != "" && opaque != "*" && !strings.Contains(opaque, `"`)
	switch {
	case weak && !m.Weak:
		return fault.Invalid("If-Match needs a strong ETag, and this one is weak")
	case quoted, bare && m.Unquoted:
		return nil
	}
	return fault.Invalid("If-Match needs the ETag whole, as the server gave it, with its quotes")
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
