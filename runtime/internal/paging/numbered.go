package paging

import (
	"errors"
	"hash/maphash"
	"iter"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/weblink"
)

var errShrunk = errors.New("the list lost more than a page of items while it was read, so some would be missed")

// tally is where a walk stands in a list that goes by page number or offset.
type tally struct {
	position  int64    // of the next page
	passed    int64    // items before it, or negative if unknown
	largest   int64    // the longest page so far
	lastItems []uint64 // the sorted hashes of the page before
	total     int64    // as the page before gave it, or negative
	lost      int64    // how far the total has fallen since that page
	rereading int64    // items that the walk has gone back over
}

func (w *walk) isNumbered() bool { return w.By == descriptor.ByPage || w.By == descriptor.ByOffset }

// startCount asks even for the first page by number: without one, some servers
// send the whole list.
func (w *walk) startCount(from string) {
	w.position, w.total = w.First, -1
	if given, err := strconv.ParseInt(from, 10, 64); err == nil {
		w.position = max(given, w.First)
	}
	if w.passed = w.position - w.First; w.By == descriptor.ByPage && w.passed > 0 {
		w.passed = -1
	}
	w.step.Values = []request.Value{{At: w.Into, Value: w.position}}
}

// stepBack goes back where the total shows that deletions may have pulled items
// onto the page before, as when a loop deletes what it is given.
func (w *walk) stepBack(p *page) (back bool, err error) {
	total, reach := p.number(w.Total), int64(len(w.lastItems))
	if total < 0 || w.total < 0 {
		return false, nil
	}
	if w.lost = max(w.lost, w.total-total); w.lost <= w.rereading {
		return false, nil
	}
	if w.lost > reach && total > 0 {
		return true, errShrunk
	}
	if w.lost > reach {
		return false, nil // past the end, a server that counts beside each row says 0
	}
	items, stride := w.lost-w.rereading, w.lost-w.rereading
	if w.By == descriptor.ByPage {
		items, stride = reach, 1
	}
	if w.position, w.rereading = w.position-stride, w.rereading+items; w.passed >= 0 {
		w.passed -= items
	}
	w.step = send.Step{Values: append(slices.Clone(w.fixed), request.Value{At: w.Into, Value: w.position})}
	return true, nil
}

// count goes on to the next page number or offset.
func (w *walk) count(p *page) error {
	received := p.count
	if p.reread = w.rereading > 0; p.reread {
		w.total -= w.lost // each further step back needs a lower total, so they end
	} else {
		w.total = p.number(w.Total)
	}
	w.lost, w.rereading = 0, 0
	if w.largest = max(w.largest, received); w.passed >= 0 {
		w.passed += received
	}
	stride := received
	if received == 0 {
		stride = w.largest // the server has filtered out a whole page
	}
	if w.By == descriptor.ByPage {
		stride = 1
	}
	w.position += stride
	w.step = send.Step{Values: append(slices.Clone(w.fixed), request.Value{At: w.Into, Value: w.position})}

	more, err := w.hasMoreAfter(p)
	if w.ended = !more; more && stride == 0 {
		return errEndlessEmpty
	}
	return err
}

func (w *walk) hasMoreAfter(p *page) (bool, error) {
	more, saysMore := p.flag(w.More)
	done, saysDone := p.flag(w.Done)
	links, whole := weblink.Parse(p.Header.Values("Link"))
	_, hasNext := weblink.Find(links, "next")
	_, hasPrevious := weblink.Find(links, "prev", "previous")
	switch {
	case more, saysDone && !done:
		return true, nil
	case saysMore:
		return false, nil
	case done && hasNext:
		return false, errDoneEarly
	case done:
		// The flag may speak of a job or a query, so a count that is not reached wins.
		return p.count > 0 && (w.passed >= 0 && w.passed < p.number(w.Total) || w.By == descriptor.ByPage && w.position-w.First < p.number(w.TotalPages)), nil
	case hasNext, hasPrevious && whole:
		return hasNext, nil
	}
	return w.isShortOfCounts(p), nil
}

// isShortOfCounts does not take a short page for the end: servers cap the size
// that they are asked for.
func (w *walk) isShortOfCounts(p *page) bool {
	total, pages, covered := p.number(w.Total), p.number(w.TotalPages), w.position-w.First
	switch {
	case pages > 0 && w.By == descriptor.ByPage:
		return covered < pages
	case p.count > 0:
		return total < 0 || w.passed != total
	case w.By == descriptor.ByPage && w.largest == 0:
		// Nothing shows yet how much a page covers, but that it is at least one item.
		return w.passed == 0 && covered < total
	case w.By == descriptor.ByPage:
		covered *= w.largest
	}
	return covered < total
}

// number returns the count at a place, or -1.
func (p *page) number(at descriptor.Place) int64 {
	text, _ := p.Lookup(at)
	if count, err := strconv.ParseInt(text, 10, 64); err == nil {
		return count
	}
	return -1
}

// withoutShifted leaves out the items that an insertion has pushed over from the
// page before, or that are read a second time.
func (w *walk) withoutShifted(items iter.Seq[[]byte], p *page) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		sums := make([]uint64, 0, p.count)
		for item := range items {
			sum := maphash.Bytes(walkSeed, item)
			sums = append(sums, sum)
			if _, before := slices.BinarySearch(w.lastItems, sum); (!before || !p.reread && !hasID(item)) && !yield(item) {
				return
			}
		}
		slices.Sort(sums)
		w.lastItems = sums
	}
}
