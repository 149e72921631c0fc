package runtime

import (
	"errors"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/runtime/internal/weblink"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var errEndlessEmpty = errors.New("the server says that there is more, and gives only empty pages")

// tally is where a walk stands in a list that goes by page number or offset.
type tally struct {
	position  int64 // of the next page
	passed    int64 // items before it, or negative if unknown
	largest   int64 // the longest page so far
	empty     int   // pages in a row
	lastItems map[uint64]bool
}

func (p *Pages) isNumbered() bool { return p.By == ByPage || p.By == ByOffset }

// startCount asks even for the first page by number: without one, some servers
// send the whole list.
func (w *walk) startCount(from string) {
	w.position = w.First
	if given, err := strconv.ParseInt(from, 10, 64); err == nil {
		w.position = max(given, w.First)
	}
	if w.passed = w.position - w.First; w.By == ByPage && w.passed > 0 {
		w.passed = -1
	}
	w.step.Values = []Value{{w.Into, w.position}}
}

// count goes on to the next page number or offset.
func (w *walk) count(p *page) error {
	const mostEmpty = 100
	received := int64(len(p.items))
	w.dropShifted(p)
	if w.largest = max(w.largest, received); w.passed >= 0 {
		w.passed += received
	}
	stride := received
	if w.empty++; received > 0 {
		w.empty = 0
	} else {
		stride = w.largest // the server has filtered out a whole page
	}
	if w.By == ByPage {
		stride = 1
	}
	w.position += stride
	w.step = Step{Values: append(slices.Clone(w.fixed), Value{w.Into, w.position})}

	if w.ended = !w.hasMoreAfter(p, received); !w.ended && (stride == 0 || w.empty > mostEmpty) {
		return errEndlessEmpty
	}
	return nil
}

// hasMoreAfter does not take a short page for the end: servers cap the size
// that they are asked for.
func (w *walk) hasMoreAfter(p *page, received int64) bool {
	if more, said := w.goesOn(p); said {
		return more
	}
	links, _ := weblink.Parse(p.Header.Values("Link"))
	_, hasNext := weblink.Find(links, "next")
	_, hasPrevious := weblink.Find(links, "prev", "previous")
	total, pages, covered := p.number(w.Total), p.number(w.TotalPages), w.position-w.First
	switch {
	case hasNext, hasPrevious:
		return hasNext
	case pages > 0 && w.By == ByPage:
		return covered < pages
	case received > 0:
		return total < 0 || w.passed != total
	case w.By == ByPage:
		covered *= w.largest
	}
	return w.largest > 0 && covered < total
}

// number returns the count at a place, or -1.
func (p *page) number(at Place) int64 {
	text, _ := p.Lookup(at)
	if count, err := strconv.ParseInt(text, 10, 64); err == nil {
		return count
	}
	return -1
}

// dropShifted takes out the items that an insertion has pushed over from the
// page before. Only an id shows that two equal items are one.
func (w *walk) dropShifted(p *page) {
	before := w.lastItems
	w.lastItems = make(map[uint64]bool, len(p.items))
	p.items = slices.DeleteFunc(p.items, func(item []byte) bool {
		sum := maphash.Bytes(walkSeed, item)
		w.lastItems[sum] = true
		return before[sum] && wire.Find(item, "/id") != nil
	})
}
