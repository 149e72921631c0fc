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
	// Required names the properties that a page must have. Where there are none,
	// Optional names those that it may have.
	Required, Optional []string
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
		item := new(T)
		err := pages.each(ctx, call, opts, reflect.ValueOf(item).Elem(), func() bool { return yield(*item, nil) })
		if err != nil {
			yield(*new(T), err)
		}
	}
}

// each decodes one item after another into item, and calls yield for each.
func (p *Pages) each(ctx context.Context, call Call, opts []CallOption, item reflect.Value, yield func() bool) error {
	for w := (&walk{Pages: p}); !w.ended; {
		current, err := w.next(ctx, call, opts)
		if current == nil {
			return err
		}
		number := 0
		for raw := range w.fresh(current) {
			number++
			item.SetZero()
			if err := decodeJSON(raw, item); err != nil {
				return current.session.End(current.failure(KindSchema, fmt.Errorf("item %d of page %d: %w", number, w.fetched, err)))
			}
			if !yield() {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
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

// next fetches one page, which is a call of its own. Beside a page, an error
// says why the list cannot go on after it.
func (w *walk) next(ctx context.Context, call Call, opts []CallOption) (p *page, err error) {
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
	if p, err = fetchPage(ctx, session, w.step, w.Items); err != nil {
		return nil, err
	}
	if w.isHollow(p) {
		failure := p.failure(KindSchema, errNoPage)
		failure.Outcome = Unknown
		return nil, failure
	}
	if deadEnd := w.advance(p); deadEnd != nil {
		return p, p.failure(KindProtocol, deadEnd)
	}
	return p, nil
}

var errNoPage = errors.New("the response is no page of the list")

// isHollow reports whether p shows no sign of being a page. Many servers leave
// out an empty array, so that alone is not enough.
func (w *walk) isHollow(p *page) bool {
	if p.list != nil || w.Required == nil && w.Optional == nil || p.Status == http.StatusNoContent ||
		slices.ContainsFunc(append([]Place{w.More, w.Done, w.Total, w.TotalPages}, w.Next...), p.mentions) {
		return false
	}
	names := wire.Names(p.Body)
	if w.Required != nil {
		return slices.ContainsFunc(w.Required, func(name string) bool { return !slices.Contains(names, name) })
	}
	return names != nil && !slices.ContainsFunc(w.Optional, func(name string) bool { return slices.Contains(names, name) })
}

// page is one response of a list. Its items stay text, within its body.
type page struct {
	Answer
	session *Session
	list    []byte // the array, null, or nil where there is none to yield
	count   int64
	reread  bool   // it overlaps the page before on purpose
	last    []byte // the item that the walk comes to last
}

// anyJSON checks that a body is JSON, and keeps nothing of it.
type anyJSON struct{ read bool }

func (a *anyJSON) UnmarshalJSONFrom(decoder *Decoder) error {
	a.read = true
	_, err := decoder.ReadValue()
	return err
}

func fetchPage(ctx context.Context, session *Session, step Step, itemsAt string) (*page, error) {
	// With a result to fill, the engine tells a body that was cut from one that is no JSON.
	var checked struct{ Body anyJSON }
	step.Result, step.KeepBody = &checked, true
	answer, err := session.Run(ctx, step)
	if err != nil {
		return nil, err
	}
	p := &page{Answer: answer, session: session}
	if p.Body = withoutBOM(p.Body); !checked.Body.read && p.Status != http.StatusNoContent {
		return nil, p.failure(KindProtocol, errNoPage)
	}
	var ok bool
	if p.list, ok = wire.List(p.Body, itemsAt); !ok {
		return nil, p.failure(KindSchema, fmt.Errorf("the page has no array at %q", itemsAt))
	}
	return p, nil
}

func (p *page) failure(kind Kind, cause error) *Error {
	failure := NewError(kind, Applied, cause)
	failure.Status, failure.Key, failure.Attempts = p.Status, p.Key, p.Attempts
	failure.RequestID = textsOf(p.secrets).redact(requestID(p.session.call.op.Errors, &Answer{Meta: p.Meta}))
	return failure
}
