package weblink_test

import (
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/runtime/internal/weblink"
)

func next(header string) (target string, whole bool) {
	links, whole := weblink.Parse(strings.Split(header, "\n"))
	target, _ = weblink.Find(links, "next")
	return target, whole
}

func TestNextIsFoundInEverySpelling(t *testing.T) {
	for header, want := range map[string]string{
		`<a>; rel="prev", <b>; rel="next"`:                 "b",
		"<a>; rel=prev\n<b>;REL = Next":                    "b",
		`<b?ids=1,2;x=3>; rel="last next"`:                 "b?ids=1,2;x=3",
		`<a>; title="x, <c>; rel=next \"", <b>; rel=next`:  "b",
		`<a>; rel=prev; rel=next`:                          "",
		`<a>; rel=next; anchor="/other", <b>; x; rel=next`: "b",
		`<a>; rel="next-archive"`:                          "",
	} {
		if got, whole := next(header); got != want || !whole {
			t.Errorf("%s: got %q, %v, want %q", header, got, whole, want)
		}
	}
}

func TestBrokenHeaderIsReported(t *testing.T) {
	for _, header := range []string{`b; rel=next`, `<b; rel=next`, `<b> rel=next`} {
		if _, whole := next(header); whole {
			t.Errorf("%s counts as whole", header)
		}
	}
}

func FuzzTitleCannotHideOrForgeALink(f *testing.F) {
	f.Add(`", <c>; rel="next`)
	f.Fuzz(func(t *testing.T, title string) {
		weblink.Parse([]string{title})
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ").Replace(title)
		if got, whole := next(`<a>; title="` + quoted + `", <b>; rel=next`); got != "b" || !whole {
			t.Errorf("got %q, %v", got, whole)
		}
	})
}
