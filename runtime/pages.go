package runtime

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Pages describes how an operation pages a list. For generated code.
type Pages struct {
	// Items is the JSON pointer of the array in a page.
	Items string
	By    Paging
	// Next lists where a page may hold the cursor or URL of the next; the first
	// that has one counts. After them comes the Link header.
	Next []Place
	// Into takes the cursor, page number or offset.
	Into Place
	// ItemID points, within an item, to what serves as the cursor after it.
	ItemID string
	// Back takes the ItemID that a page ends before. If the caller sets it and
	// not Into, the list is walked backwards.
	Back Place
	// Alone says that a cursor goes without the other optional query parameters.
	Alone bool
	// Size is the parameter that limits a page. It is set where the document does
	// not promise Next, and a full page without it is then an error.
	Size Place
	// First is the number of the first page, or the offset of the first item.
	First int64
	// More and Done are booleans that say whether the list goes on or has ended.
	More, Done Place
	// Total and TotalPages count the items and pages of a numbered list.
	Total, TotalPages Place
}

// Paging is how one page leads to the next. For generated code.
type Paging uint8

// The ways to page.
const (
	ByLink Paging = iota + 1
	ByCursor
	ByPage
	ByOffset
)

// All yields the items of a list, from its start each time it is ranged over.
// Each page is a call of its own. An error comes last. For generated code.
func All[T any](ctx context.Context, call Call, pages Pages, opts []CallOption) iter.Seq2[T, error] {
	call, opts = call.detached(), slices.Clone(opts)
	return func(yield func(T, error) bool) {
		for w := (&walk{Pages: &pages}); !w.ended; {
			items, err := nextItems[T](ctx, call, opts, w)
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if err != nil {
				yield(*new(T), err)
				return
			}
		}
	}
}

// detached returns the call with a shallow copy of its params, so that the
// caller may reuse them while an iterator is still to run.
func (c Call) detached() Call {
	if fields := structOf(c.params); fields.IsValid() {
		clone := reflect.New(fields.Type())
		clone.Elem().Set(fields)
		c.params = clone.Interface()
	}
	return c
}

// nextItems fetches one page. Beside an error it returns the items that are sound.
func nextItems[T any](ctx context.Context, call Call, opts []CallOption, w *walk) (items []T, err error) {
	ctx, session, err := Begin(ctx, call, opts)
	if err != nil {
		return nil, err
	}
	defer func() { err = session.End(err) }()
	if w.fetched == 0 {
		if err := w.start(session); err != nil {
			return nil, err
		}
	}
	p, err := fetchPage(ctx, session, w.step, w.Items)
	if err != nil {
		return nil, err
	}
	deadEnd := w.advance(p)
	items = make([]T, len(p.items))
	for i, raw := range p.items {
		if err := decodeJSON(raw, reflect.ValueOf(&items[i]).Elem()); err != nil {
			return items[:i], p.failure(KindSchema, fmt.Errorf("item %d of page %d: %w", i+1, w.fetched, err))
		}
	}
	if deadEnd != nil {
		return items, p.failure(KindProtocol, deadEnd)
	}
	return items, nil
}

// page is one response of a list.
type page struct {
	Answer
	op    *Operation
	items [][]byte
}

func fetchPage(ctx context.Context, session *Session, step Step, itemsAt string) (*page, error) {
	// With a result to fill, the engine tells a body that was cut from one that is no JSON.
	var checked struct{ Body RawJSON }
	step.Result, step.KeepBody = &checked, true
	answer, err := session.Run(ctx, step)
	if err != nil {
		return nil, err
	}
	p := &page{Answer: answer, op: session.call.op}
	if p.Body = checked.Body; p.Body == nil && p.Status != http.StatusNoContent {
		return nil, p.failure(KindProtocol, errors.New("the response is no page of the list"))
	}
	list, ok := wire.Items(p.Body, itemsAt)
	if !ok {
		return nil, p.failure(KindSchema, fmt.Errorf("the page has no array at %q", itemsAt))
	}
	p.items = list
	return p, nil
}

func (p *page) failure(kind Kind, cause error) *Error {
	failure := NewError(kind, Applied, cause)
	failure.Status, failure.Key, failure.Attempts = p.Status, p.Key, p.Attempts
	failure.RequestID = textsOf(p.secrets).redact(requestID(p.op.Errors, &Answer{Meta: p.Meta}))
	return failure
}
