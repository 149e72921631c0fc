package paging

import (
	"errors"
	"hash/maphash"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var (
	errPagesCycle   = errors.New("the server gave a cursor or link that it had given before")
	errPageRepeats  = errors.New("the server gave the same page again")
	errEndlessEmpty = errors.New("the server says that there is more, and gives only empty pages")
)

const mostEmpty = 1000

var walkSeed = maphash.MakeSeed()

// progress notices a list that gets nowhere.
type progress struct {
	cursors trail // and links
	pages   trail // their items
	empty   int   // pages in a row
}

// survey counts the items of p, and reports whether an earlier page had the
// same ones, in any order.
func (g *progress) survey(p *page, backward bool) (again bool) {
	var sum uint64
	for item := range wire.Items(p.list) {
		sum += maphash.Bytes(walkSeed, item)
		if p.count++; p.count == 1 || !backward {
			p.last = item
		}
	}
	if p.count == 0 {
		g.empty++
		return false
	}
	g.empty = 0
	return g.pages.add(sum)
}

// visit notes a cursor or link.
func (g *progress) visit(next string) error {
	if g.cursors.add(maphash.String(walkSeed, next)) {
		return errPagesCycle
	}
	return nil
}

// hasID says whether two items that are equal to this one are one thing.
func hasID(item []byte) bool { return wire.Find(item, "/id") != nil }

// trail remembers hashes. To bound memory, a very long one keeps only the
// latest and those at places 2^n, which still finds any cycle.
type trail struct {
	noted  map[uint64]bool
	latest uint64
	length int
}

func (t *trail) add(sum uint64) (again bool) {
	const mostNoted = 1 << 14
	if t.noted == nil {
		t.noted = map[uint64]bool{}
	}
	again = t.noted[sum] || sum == t.latest
	if t.latest, t.length = sum, t.length+1; t.length < mostNoted || t.length&(t.length-1) == 0 {
		t.noted[sum] = true
	}
	return again
}
