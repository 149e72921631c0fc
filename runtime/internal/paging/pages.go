// Package paging walks a list page by page, each a call of its own, and ends it only
// on evidence of its end.
package paging

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// List is a call whose pages can be walked any number of times.
type List struct {
	ctx   context.Context
	call  send.Call
	pages descriptor.Pages
	opts  []runtime.CallOption
}

// NewList keeps the arguments as they are now.
//
//go:noinline
func NewList(ctx context.Context, call send.Call, pages descriptor.Pages, opts []runtime.CallOption) *List {
	return &List{ctx, call.Detached(), pages, slices.Clone(opts)}
}

// Each puts one item after another where into points, and calls yield for each. An
// error comes last, with a zero item.
func (l *List) Each(into any, yield func(error) bool) {
	item := reflect.ValueOf(into).Elem()
	if err := each(l.ctx, &l.pages, l.call, l.opts, item, func() bool { return yield(nil) }); err != nil {
		item.SetZero()
		yield(err)
	}
}

// each decodes one item after another into item, and calls yield for each.
func each(ctx context.Context, p *descriptor.Pages, call send.Call, opts []runtime.CallOption, item reflect.Value, yield func() bool) error {
	for w := (&walk{Pages: p}); !w.ended; {
		current, err := w.next(ctx, call, opts)
		if current == nil {
			return err
		}
		number := 0
		for raw := range w.fresh(current) {
			number++
			item.SetZero()
			if err := response.DecodeJSON(raw, item); err != nil {
				return current.session.End(current.failure(runtime.KindSchema, fmt.Errorf("item %d of page %d: %w", number, w.fetched, err)))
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

// next fetches one page, which is a call of its own. Beside a page, an error
// says why the list cannot go on after it.
func (w *walk) next(ctx context.Context, call send.Call, opts []runtime.CallOption) (p *page, err error) {
	ctx, session, err := send.Begin(ctx, call, opts)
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
	if w.isStandIn(p) {
		p.standIn = true
		return nil, p.failure(runtime.KindSchema, errNoPage)
	}
	if deadEnd := w.advance(p); deadEnd != nil {
		return p, p.failure(runtime.KindProtocol, deadEnd)
	}
	return p, nil
}

var errNoPage = errors.New("the response is no page of the list")

// isStandIn reports whether p shows no sign of being a page. Many servers leave
// out an empty array, so that alone is not enough.
func (w *walk) isStandIn(p *page) bool {
	if p.list != nil || w.Required == nil && w.Optional == nil || p.Status == http.StatusNoContent ||
		slices.ContainsFunc(append([]descriptor.Place{w.More, w.Done, w.Total, w.TotalPages}, w.Next...), p.mentions) {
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
	response.Response
	session *send.Session
	list    []byte // the array, null, or nil where there is none to yield
	standIn bool   // it is no page of the list
	count   int64
	reread  bool   // it overlaps the page before on purpose
	last    []byte // the item that the walk comes to last
}

// anyJSON checks that a body is JSON, and keeps nothing of it.
type anyJSON struct{ read bool }

func (a *anyJSON) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	a.read = true
	_, err := decoder.ReadValue()
	return err
}

func fetchPage(ctx context.Context, session *send.Session, step send.Step, itemsAt string) (*page, error) {
	// With a result to fill, the engine tells a body that was cut from one that is no JSON.
	var checked struct{ Body anyJSON }
	step.Result, step.KeepBody = &checked, true
	answer, err := session.Run(ctx, step)
	if err != nil {
		return nil, err
	}
	p := &page{Response: answer, session: session}
	if p.Body = response.WithoutBOM(p.Body); !checked.Body.read && p.Status != http.StatusNoContent {
		return nil, p.failure(runtime.KindProtocol, errNoPage)
	}
	var ok bool
	if p.list, ok = wire.List(p.Body, itemsAt); !ok {
		return nil, p.failure(runtime.KindSchema, fmt.Errorf("the page has no array at %q", itemsAt))
	}
	return p, nil
}

func (p *page) failure(kind runtime.Kind, cause error) *runtime.Error {
	failure := fault.New(kind, runtime.Unknown, cause)
	failure.Status, failure.Key, failure.Attempts = p.Status, p.Key, p.Attempts
	failure.Outcome = verdict.Of(&verdict.End{Failure: failure, StandIn: p.standIn}).Outcome
	failure.RequestID = response.RequestID(p.session.Call.Op.Errors, p.Header, p.Secrets)
	return failure
}
