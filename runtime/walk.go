package runtime

import (
	"errors"
	"hash/maphash"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/weblink"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var (
	errPagesCycle  = errors.New("the server gave a cursor or link that it had given before")
	errPageRepeats = errors.New("the server gave the same page again")
	errNoCursor    = errors.New("the server says that there is more, and not where")
	errUnclearEnd  = errors.New("a full page does not say whether the list goes on")
	errBadLink     = errors.New("the link to the next page cannot be read")
	errBadCursor   = errors.New("the cursor of the next page is no string or number")
)

// walk is one pass over a list.
type walk struct {
	*Pages
	step    Step // of the next page
	ended   bool
	fetched int

	fixed    []Value // what every page after the first is sent with
	backward bool
	size     int64 // the caller's limit on a page, or 0

	visited  map[uint64]bool // cursors and links
	latest   uint64          // of them
	lastPage uint64          // the items of the page before

	tally
}

var walkSeed = maphash.MakeSeed()

// start takes up the list where the caller's params put it.
func (w *walk) start(s *Session) error {
	if s.config.key.set || s.config.once != nil {
		return invalid("each page is a request of its own, so a list takes no WithKey, ResumeKey or Once")
	}
	if key := s.call.op.Key; key != nil && key.At.In == InBody {
		w.fixed = append(w.fixed, Value{key.At, ""}) // an empty key is drawn afresh
	}
	if fields := structOf(s.call.params); w.Alone && fields.IsValid() {
		for _, p := range structPlans.get(fields.Type(), planStruct).params {
			optional := fields.Field(p.field).Kind() == reflect.Pointer || fields.Field(p.field).Kind() == reflect.Slice
			if p.at.In == InQuery && p.at != w.Into && optional && !p.style.Required && !p.style.Secret {
				w.fixed = append(w.fixed, Value{At: p.at})
			}
		}
	}
	from := s.argumentText(w.Into)
	w.backward = from == "" && s.argumentText(w.Back) != ""
	w.size, _ = strconv.ParseInt(s.argumentText(w.Size), 10, 64)
	w.visited = map[uint64]bool{maphash.String(walkSeed, from): true}
	if w.isNumbered() {
		w.startCount(from)
	}
	return nil
}

// argumentText returns the scalar that the caller's params have at a place, or "".
func (s *Session) argumentText(at Place) string {
	var value []byte
	if at.In == InBody {
		draft, _ := draftBody(s.call.op, structOf(s.call.params), &Step{}) // sending reports a bad body
		value = wire.Find(draft.data, at.Name)
	} else if at.In != 0 {
		value, _ = codec.Marshal(s.Argument(at))
	}
	text, _ := wire.Text(value)
	return text
}

// advance settles what comes after p, and takes from p what must not be
// yielded. An error says why the list cannot go on.
func (w *walk) advance(p *page) error {
	var sum maphash.Hash
	sum.SetSeed(walkSeed)
	for _, item := range p.items {
		sum.Write(item)
	}
	again := len(p.items) > 0 && sum.Sum64() == w.lastPage
	w.fetched, w.lastPage = w.fetched+1, sum.Sum64()
	if w.backward {
		slices.Reverse(p.items)
	}

	var err error
	if w.isNumbered() {
		if err = errPageRepeats; !again {
			err = w.count(p)
		}
	} else {
		err = w.follow(p)
	}
	if again && err != nil {
		p.items = nil
	}
	return err
}

// goesOn returns what a page says outright about more to come.
func (w *walk) goesOn(p *page) (more, said bool) {
	for at, meansMore := range map[Place]bool{w.More: true, w.Done: false} {
		text, _ := p.Lookup(at)
		if flag, err := strconv.ParseBool(text); err == nil {
			more, said = more || flag == meansMore, true
		}
	}
	return more, said
}

// follow goes on by the page's cursor or link.
func (w *walk) follow(p *page) error {
	more, said := w.goesOn(p)
	if said && !more {
		w.ended = true
		return nil
	}
	cursor, err := w.cursorOf(p)
	text, _ := wire.Text(cursor)
	switch {
	case err != nil:
		return err
	case cursor != nil && (w.By == ByLink || p.isOwnURL(text)):
		return w.followLink(p, text, true)
	case cursor != nil:
		into := w.Into
		if w.backward {
			into = w.Back
		}
		w.step = Step{Values: append(slices.Clone(w.fixed), Value{into, cursor})}
		if text == "" {
			text = string(cursor)
		}
		return w.visit(text)
	}
	links, whole := weblink.Parse(p.Header.Values("Link"))
	switch target, found := weblink.Find(links, "next"); {
	case found && target != "":
		return w.followLink(p, target, false)
	case !whole && w.By == ByLink && w.Next == nil:
		return errBadLink
	case more, w.ItemID != "" && len(p.items) > 0:
		return errNoCursor
	case w.size > 0 && int64(len(p.items)) == w.size && !slices.ContainsFunc(w.Next, p.mentions):
		return errUnclearEnd
	}
	w.ended = true
	return nil
}

// mentions reports whether p has a place, be it empty.
func (p *page) mentions(at Place) bool {
	if at.In == InBody {
		return p.JSON(at.Name) != nil
	}
	return p.Header.Values(at.Name) != nil
}

// cursorOf returns the JSON of the cursor or URL after p, or nil.
func (w *walk) cursorOf(p *page) (RawJSON, error) {
	var candidates []RawJSON
	for _, at := range w.Next {
		if w.backward {
			break
		} else if at.In == InBody {
			candidates = append(candidates, p.JSON(at.Name))
		} else if quoted, err := codec.Marshal(p.Header.Get(at.Name)); err == nil {
			candidates = append(candidates, quoted)
		}
	}
	if last := len(p.items) - 1; w.ItemID != "" && last >= 0 {
		candidates = append(candidates, wire.Find(p.items[last], w.ItemID))
	}
	for _, cursor := range candidates {
		switch kind := cursor.Kind(); {
		case slices.Contains([]string{"", "null", "false", `""`, "{}", "[]"}, string(cursor)):
		case string(cursor) == "0" && w.ItemID == "": // it could only lead back to the start
		case kind == '"', w.By == ByCursor && (kind == '0' || w.Into.In == InBody):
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
		strings.HasSuffix(p.URL.Path, link.Path) && originOf(p.URL.ResolveReference(link)) == originOf(p.URL)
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
	link.Fragment = ""
	link.RawQuery = strings.ReplaceAll(link.RawQuery, " ", "%20") // it would break the request line
	if !isHTTP(link) {
		return errBadLink
	}
	w.step = Step{URL: link, Values: w.fixed}
	if w.fetched == 1 {
		w.visited[maphash.String(walkSeed, p.URL.String())] = true
	}
	return w.visit(link.String())
}

// visit notes a cursor or link. To bound memory, a very long list is noted only
// at pages 2^n, which still finds any cycle.
func (w *walk) visit(next string) error {
	const mostNoted = 1 << 14
	sum := maphash.String(walkSeed, next)
	if w.visited[sum] || sum == w.latest {
		return errPagesCycle
	}
	if w.latest = sum; w.fetched < mostNoted || w.fetched&(w.fetched-1) == 0 {
		w.visited[sum] = true
	}
	return nil
}
