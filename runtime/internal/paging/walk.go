package paging

import (
	"errors"
	"hash/maphash"
	"iter"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var (
	errNoCursor   = errors.New("the server says that there is more, and not where")
	errDoneEarly  = errors.New("the server says that the list is done, and gives a cursor that goes on")
	errUnclearEnd = errors.New("a full page does not say whether the list goes on")
	errBadLink    = errors.New("the link to the next page cannot be read")
	errBadCursor  = errors.New("the cursor of the next page is no string or number")
)

// walk is one pass over a list.
type walk struct {
	*descriptor.Pages
	step    send.Step // of the next page
	ended   bool
	fetched int

	fixed    []request.Value // what every page after the first is sent with
	backward bool
	size     int64 // the caller's limit on a page, or 0

	checking bool // the page before said that it was the last, and gave a cursor

	progress
	tally
}

// start takes up the list where the caller's params put it.
func (w *walk) start(s *send.Session) error {
	if s.Config.Key.Set || s.Config.Once != nil {
		return fault.Invalid("each page is a request of its own, so a list takes no WithKey, ResumeKey or Once")
	}
	if key := s.Call.Op.Key; key != nil && key.At.In == descriptor.InBody {
		w.fixed = append(w.fixed, request.Value{At: key.At, Value: ""}) // an empty key is drawn afresh
	}
	if fields := structs.Of(s.Call.Params); w.Alone && fields.IsValid() {
		for _, p := range structs.Params(fields) {
			optional := fields.Field(p.Field).Kind() == reflect.Pointer || fields.Field(p.Field).Kind() == reflect.Slice
			if p.At.In == descriptor.InQuery && p.At != w.Into && optional && !p.Style.Required && !p.Style.Secret {
				w.fixed = append(w.fixed, request.Value{At: p.At})
			}
		}
	}
	from := argumentText(s, w.Into)
	w.backward = from == "" && argumentText(s, w.Back) != ""
	w.size, _ = strconv.ParseInt(argumentText(s, w.Size), 10, 64)
	w.cursors.add(maphash.String(walkSeed, from))
	if w.isNumbered() {
		w.startCount(from)
	}
	return nil
}

// argumentText returns the scalar that the caller's params have at a place, or "".
func argumentText(s *send.Session, at descriptor.Place) string {
	var value []byte
	if at.In == descriptor.InBody {
		value = request.InBody(s.Call.Op, s.Call.Params, at.Name)
	} else if at.In != 0 {
		value, _ = codec.Marshal(s.Argument(at))
	}
	text, _ := wire.Text(value)
	return text
}

// advance settles what comes after p, and takes from p what must not be
// yielded. An error says why the list cannot go on.
func (w *walk) advance(p *page) (err error) {
	w.fetched++
	if w.isNumbered() {
		if back, err := w.stepBack(p); back {
			p.list = nil
			return err
		}
	}
	again := w.survey(p, w.backward) && w.rereading == 0
	if w.checking {
		p.list, w.ended = nil, true
		if done, said := p.flag(w.Done); p.count > 0 || said && !done {
			return errDoneEarly
		}
		return nil
	}
	if w.isNumbered() {
		err = w.count(p)
	} else {
		err = w.follow(p)
	}
	switch {
	// Equal items with no id may be different things, if the list then ends.
	case again && (!w.ended || w.isNumbered() || hasID(p.last)):
		p.list = nil
		return errPageRepeats
	case err == nil && !w.ended && w.empty >= mostEmpty:
		return errEndlessEmpty
	}
	return err
}

// fresh yields the items of p in the order of the walk, each only once.
func (w *walk) fresh(p *page) iter.Seq[[]byte] {
	items := wire.Items(p.list)
	switch {
	case w.backward:
		reversed := slices.AppendSeq(make([][]byte, 0, p.count), items)
		slices.Reverse(reversed)
		return slices.Values(reversed)
	case w.isNumbered() && p.list != nil:
		return w.withoutShifted(items, p)
	}
	return items
}

// cursorOf returns the JSON of the cursor or URL after p, or nil.
func (w *walk) cursorOf(p *page) (runtime.RawJSON, error) {
	var candidates []runtime.RawJSON
	for _, at := range w.Next {
		if w.backward {
			break
		} else if at.In == descriptor.InBody {
			candidates = append(candidates, p.JSON(at.Name))
		} else if quoted, err := codec.Marshal(p.Header.Get(at.Name)); err == nil {
			candidates = append(candidates, quoted)
		}
	}
	if w.ItemID != "" && p.count > 0 {
		candidates = append(candidates, wire.Find(p.last, w.ItemID))
	}
	for _, cursor := range candidates {
		switch kind := cursor.Kind(); {
		case slices.Contains([]string{"", "null", "false", `""`, "{}", "[]"}, string(cursor)):
		case string(cursor) == "0" && w.ItemID == "": // it could only lead back to the start
		case kind == '"', w.By == descriptor.ByCursor && (kind == '0' || w.Into.In == descriptor.InBody):
			return cursor.Clone(), nil
		default:
			return nil, errBadCursor
		}
	}
	return nil, nil
}

// isOwnURL tells a link from a cursor, which documents often do not. A cursor
// can be an item's name, so only the list's own address counts as a link.
func (p *page) isOwnURL(text string) bool {
	link, err := url.Parse(text)
	return err == nil && link.RawQuery != "" && len(link.Path) > 1 && link.Path[0] == '/' &&
		strings.HasSuffix(p.URL.Path, link.Path) && servers.OriginOf(p.URL.ResolveReference(link)) == servers.OriginOf(p.URL)
}

func (w *walk) followLink(p *page, target string, inBody bool) error {
	reference, err := url.Parse(target)
	if err != nil {
		return errBadLink
	}
	// A path in a body is often relative to the base URL, which may have a path of its own.
	if inBody && reference.Host == "" && strings.HasPrefix(reference.Path, "/") && strings.HasSuffix(p.URL.Path, reference.Path) {
		reference.Path, reference.RawPath = p.URL.Path, p.URL.RawPath
	}
	link := p.URL.ResolveReference(reference)
	link.Fragment, link.RawQuery = "", wire.EscapeSpaces(link.RawQuery)
	if !servers.IsHTTP(link) {
		return errBadLink
	}
	w.step = send.Step{URL: link, Values: w.fixed}
	if w.fetched == 1 {
		w.cursors.add(maphash.String(walkSeed, p.URL.String()))
	}
	return w.visit(link.String())
}
