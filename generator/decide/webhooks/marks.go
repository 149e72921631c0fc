package webhooks

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var eventWord = regexp.MustCompile(`^(type|kind|topic|action|.*event(type|name|key|code)?|(webhook|notification)(type|code|topic))$`)

// namesEvent reports whether a place is called as those are that name an event.
func (c *constant) namesEvent() bool {
	name := c.At.Name
	if c.At.In == descriptor.InBody {
		name = jsonptr.Last(name)
	}
	return c.depth == 1 && eventWord.MatchString(document.Squash(name))
}

// markEvents gives each event the fewest marks that tell it from the others, and
// from events that the document does not list. Each mark more would lose deliveries
// once the sender adds a value to some enum.
func (d *Decider) markEvents() {
	d.narrowToKeys()
	telling := map[descriptor.Place]map[string]bool{} // the values that are some event's only one
	for _, e := range d.events {
		for at, c := range e.constants {
			if telling[at] == nil {
				telling[at] = map[string]bool{}
			}
			if len(c.Values) == 1 {
				telling[at][c.Values[0]] = true
			}
		}
	}
	first := func(is bool) int { return map[bool]int{false: 1}[is] }
	order := func(x, y *constant) int {
		return cmp.Or(
			first(x.rule == extensionName)-first(y.rule == extensionName), first(x.namesEvent())-first(y.namesEvent()),
			len(telling[y.At])-len(telling[x.At]), x.depth-y.depth, cmp.Compare(x.At.In, y.At.In), cmp.Compare(x.At.Name, y.At.Name))
	}
	var leading []*constant
	for _, e := range d.events {
		constants := slices.SortedFunc(maps.Values(e.constants), order)
		if rival := d.mark(e, constants); rival != nil {
			d.share(e, rival)
		}
		if len(constants) > 0 && constants[0].namesEvent() {
			leading = append(leading, constants[0])
		}
	}
	if d.result.Event.In == 0 && leading != nil {
		d.result.Event = slices.MinFunc(leading, order).At
	}
}

// narrowToKeys serves documents whose events share one enum of all their keys.
func (d *Decider) narrowToKeys() {
	keyed := map[descriptor.Place][]*event{}
	for _, e := range d.events {
		for at, c := range e.constants {
			if c.rule != extensionName && len(c.Values) > 1 && c.namesEvent() && e.ownNameIn(c) != "" {
				keyed[at] = append(keyed[at], e)
			}
		}
	}
	for at, events := range keyed {
		listing := map[string]int{}
		for _, e := range events {
			for _, value := range e.constants[at].Values {
				listing[value]++
			}
		}
		for _, e := range events {
			if c := e.constants[at]; listing[e.ownNameIn(c)] > 1 {
				c.Values, c.rule = []string{e.ownNameIn(c)}, "event-key"
			}
		}
	}
}

// mark chooses among the constants of e, and returns an event that they do not tell it from.
func (d *Decider) mark(e *event, constants []*constant) (rival *event) {
	rivals := slices.DeleteFunc(slices.Clone(d.events), func(other *event) bool { return other == e || other.Method != e.Method })
	excludes := func(isOut func(*event) bool) bool {
		before := len(rivals)
		rivals = slices.DeleteFunc(rivals, isOut)
		return len(rivals) < before
	}
	var marks []*constant
	for _, c := range constants {
		separates := excludes(func(other *event) bool { return disjoint(c, other.constants[c.At]) })
		if separates || c.rule == extensionName || c.namesEvent() && (len(c.Values) == 1 || marks == nil) {
			marks = append(marks, c)
		}
		if slices.Contains(marks, c) {
			excludes(d.lacks(c))
		}
	}
	for _, c := range constants {
		if len(c.Values) == 1 && !slices.Contains(marks, c) && excludes(d.lacks(c)) {
			marks = append(marks, c)
		}
	}
	for _, c := range marks {
		e.Marks = append(e.Marks, c.Mark)
		d.record(e, "event", c.rule, c.pointer)
	}
	if len(rivals) > 0 {
		return rivals[0]
	}
	return nil
}

// lacks returns a test for the events that do not have the place of c. One that the
// document describes too loosely to say is still taken not to bear another's name.
func (d *Decider) lacks(c *constant) func(*event) bool {
	return func(other *event) bool {
		has, known := d.has(other, c.At)
		return !has && (known || c.namesEvent())
	}
}

func disjoint(x, y *constant) bool {
	return y != nil && !slices.ContainsFunc(x.Values, func(value string) bool {
		_, shared := slices.BinarySearch(y.Values, value)
		return shared
	})
}

func (d *Decider) share(e, rival *event) {
	if e.Shared = true; e.Body == nil {
		return
	}
	action := "{target: $, update: {x-tenaz-webhooks: {event: PLACE}}}"
	if d.result.Event.In != 0 {
		action = "{target: " + document.JSONString(cmp.Or(d.doc.Target(e.source.Spec), "THE CALLBACK")) + ", update: {x-tenaz-webhooks: {name: NAME}}}"
	}
	d.doc.Warn(e.source.Pointer, "unclear webhook", "nothing tells %s from %s, so its handler needs an endpoint of its own and webhook.Dedicated(); "+
		"if deliveries name their event, say so with the overlay action %s", e.Name, rival.Name, action)
}
