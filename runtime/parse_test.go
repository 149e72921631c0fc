package runtime

import (
	"math/big"
	"regexp"
	"testing"
	"time"
)

func FuzzStrictIfMatch(f *testing.F) {
	for _, seed := range []string{``, `"`, `""`, `"a,b"`, `"a","b"`, `W/"a"`, `W/`, `*`, `a`, ` "a"`, "\"a\n\""} {
		f.Add(seed)
	}
	oneStrongTag := regexp.MustCompile(`^"[^"\x00-\x08\x0a-\x1f\x7f]*"$`)
	f.Fuzz(func(t *testing.T, tag string) {
		passes := (&Match{}).check(tag) == nil
		if passes != oneStrongTag.MatchString(tag) {
			t.Errorf("%q passes: %v", tag, passes)
		}
		for _, wider := range []Match{{Weak: true}, {Unquoted: true, List: true}, {Star: true}} {
			if wider.check(tag) != nil && passes {
				t.Errorf("%+v refuses the strong tag %q", wider, tag)
			}
		}
	})
}

func TestEachLooseFormOfTagNeedsItsOwnPermission(t *testing.T) {
	forms := map[string]Match{`W/"7"`: {Weak: true}, `7`: {Unquoted: true}, `*`: {Star: true}, `"7", "8"`: {List: true}, `v"7`: {Pattern: `^v"\d$`}}
	for tag := range forms {
		for admitted, match := range forms {
			if passes := match.check(tag) == nil; passes != (tag == admitted) {
				t.Errorf("%s under %+v passes: %v", tag, match, passes)
			}
		}
	}
}

func FuzzRetryAfter(f *testing.F) {
	for _, seed := range []string{"", "0", "007", "-1", "1.5", "9223372036", "9223372037", "99999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		f.Add(seed, "Mon, 01 Jan 0001 00:00:00 GMT")
	}
	digits := regexp.MustCompile(`^[0-9]+$`)
	f.Fuzz(func(t *testing.T, value, date string) {
		wait := parseRetryAfter(value, date)
		if wait < 0 {
			t.Errorf("%q gives %v", value, wait)
		}
		if digits.MatchString(value) {
			exact, _ := new(big.Int).SetString(value, 10)
			want := forever
			if exact.Mul(exact, big.NewInt(int64(time.Second))).IsInt64() {
				want = time.Duration(exact.Int64())
			}
			if wait != want {
				t.Errorf("%q gives %v, want %v", value, wait, want)
			}
		}
	})
}
