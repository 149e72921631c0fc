package paging

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/weblink"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// This file says where a list of cursors or links ends (L1).

// flag returns the boolean at a place, and whether there is one.
func (p *page) flag(at descriptor.Place) (value, said bool) {
	text, _ := p.Lookup(at)
	value, err := strconv.ParseBool(text)
	return value, err == nil
}

// follow goes on by the page's cursor or link.
func (w *walk) follow(p *page) error {
	more, saysMore := p.flag(w.More)
	done, saysDone := p.flag(w.Done)
	goesOn := more || saysDone && !done
	switch {
	case saysMore && !goesOn:
		w.ended = true
		return nil
	case done && !more:
		return w.checkDone(p)
	}
	if err := w.moveOn(p, goesOn); err != nil || !done {
		return err
	}
	return errDoneEarly
}

// checkDone ends the list at a page that says it is done, unless that has a
// live cursor: the flag may speak of a job or a query, and not of the list.
func (w *walk) checkDone(p *page) error {
	links, _ := weblink.Parse(p.Header.Values("Link"))
	if target, _ := weblink.Find(links, "next"); target != "" {
		return errDoneEarly
	}
	if w.ItemID != "" || !slices.ContainsFunc(w.Next, p.mentions) {
		w.ended = true
		return nil
	}
	switch err := w.moveOn(p, false); {
	case w.ended, errors.Is(err, errPagesCycle): // no cursor, or an echo of one
		w.ended = true
		return nil
	case err != nil:
		return err
	case slices.ContainsFunc(w.Next, func(at descriptor.Place) bool { return strings.Contains(strings.ToLower(at.Name), "next") }):
		return errDoneEarly
	}
	// By another name it may only mark how far the list has got, which some
	// servers tell on every page. The page after it shows whether it is live.
	w.checking = true
	return nil
}

// moveOn sets the step after p, or ends the list where p leads nowhere.
func (w *walk) moveOn(p *page, more bool) error {
	cursor, err := w.cursorOf(p)
	text, _ := wire.Text(cursor)
	switch {
	case err != nil:
		return err
	case cursor != nil && (w.By == descriptor.ByLink || p.isOwnURL(text)):
		return w.followLink(p, text, true)
	case cursor != nil:
		into := w.Into
		if w.backward {
			into = w.Back
		}
		w.step = send.Step{Values: append(slices.Clone(w.fixed), request.Value{At: into, Value: cursor})}
		if text == "" {
			text = string(cursor)
		}
		return w.visit(text)
	}
	links, whole := weblink.Parse(p.Header.Values("Link"))
	switch target, found := weblink.Find(links, "next"); {
	case found && target != "":
		return w.followLink(p, target, false)
	case !whole && w.By == descriptor.ByLink && w.Next == nil:
		return errBadLink
	case more, w.ItemID != "" && p.count > 0:
		return errNoCursor
	case w.size > 0 && p.count == w.size && !slices.ContainsFunc(w.Next, p.mentions):
		return errUnclearEnd
	}
	w.ended = true
	return nil
}

// mentions reports whether p has a place, be it empty.
func (p *page) mentions(at descriptor.Place) bool {
	if at.In == descriptor.InBody {
		return p.JSON(at.Name) != nil
	}
	return p.Header.Values(at.Name) != nil
}
