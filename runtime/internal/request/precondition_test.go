package request

import (
	"regexp"
	"testing"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func FuzzStrictIfMatch(f *testing.F) {
	for _, seed := range []string{``, `"`, `""`, `"a,b"`, `"a","b"`, `W/"a"`, `W/`, `*`, `a`, ` "a"`, "\"a\n\""} {
		f.Add(seed)
	}
	oneStrongTag := regexp.MustCompile(`^"[^"\x00-\x08\x0a-\x1f\x7f]*"$`)
	f.Fuzz(func(t *testing.T, tag string) {
		passes := CheckIfMatch(&descriptor.Match{}, tag) == nil
		if passes != oneStrongTag.MatchString(tag) {
			t.Errorf("%q passes: %v", tag, passes)
		}
		for _, wider := range []descriptor.Match{{Weak: true}, {Unquoted: true, List: true}, {Star: true}} {
			if CheckIfMatch(&wider, tag) != nil && passes {
				t.Errorf("%+v refuses the strong tag %q", wider, tag)
			}
		}
	})
}

func TestEachLooseFormOfTagNeedsItsOwnPermission(t *testing.T) {
	forms := map[string]descriptor.Match{`W/"7"`: {Weak: true}, `7`: {Unquoted: true}, `*`: {Star: true}, `"7", "8"`: {List: true}, `v"7`: {Pattern: `^v"\d$`}}
	for tag := range forms {
		for admitted, match := range forms {
			if passes := CheckIfMatch(&match, tag) == nil; passes != (tag == admitted) {
				t.Errorf("%s under %+v passes: %v", tag, match, passes)
			}
		}
	}
}
