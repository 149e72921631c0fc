package contract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// slot is a parameter, header or property that may have a part in paging or streaming.
type slot struct {
	at           descriptor.Place
	name, parent string // squashed
	depth        int
	typ          *Type
	doc          string
}

func (s slot) exists() bool { return s.at.In != 0 }

func (s slot) is(kinds ...Kind) bool { return slices.Contains(kinds, s.typ.Plain().Kind) }

func (s slot) isInteger() bool { return s.is(Int, Uint, Float) }

// named returns the first slot of the first name that some slot has and fits.
func named(slots []slot, fits func(slot) bool, names ...string) slot {
	for _, name := range names {
		for _, s := range slots {
			if s.name == name && fits(s) {
				return s
			}
		}
	}
	return slot{}
}

func isFlag(s slot) bool { return s.is(Bool) }

// properties lists the properties of an object and of those within it, outer ones first.
func properties(t *Type, deepest int) []slot {
	return propertiesWithin(t, deepest, func(slot) bool { return true })
}

// propertiesWithin looks only into the inner objects that it is told to open.
func propertiesWithin(t *Type, deepest int, open func(slot) bool) []slot {
	slots, visits := []slot{{at: descriptor.Place{In: descriptor.InBody}, typ: t}}, map[modelAtDepth]int{}
	for i := 0; i < len(slots) && slots[i].depth < deepest; i++ {
		outer := slots[i]
		plain := outer.typ.Plain()
		if plain.Kind != Named || i > 0 && !open(outer) {
			continue
		}
		if visits[modelAtDepth{plain.Model, outer.depth}]++; visits[modelAtDepth{plain.Model, outer.depth}] > mostVisits {
			continue
		}
		for _, field := range plain.Model.Fields {
			at := descriptor.Place{In: descriptor.InBody, Name: below(outer.at.Name, field.JSON)}
			slots = append(slots, slot{at, squash(field.JSON), outer.name, outer.depth + 1, field.Type, field.Doc})
		}
	}
	return slots[1:]
}

type modelAtDepth struct {
	model *Model
	depth int
}

// wrapped lists the properties of an object and of its wrappers, in a slice
// that the operations with that object share.
func (b *builder) wrapped(t *Type, deepest int) []slot {
	at := modelAtDepth{t.Plain().Model, deepest}
	members, known := b.members[at]
	if !known {
		members = slices.Clip(propertiesWithin(t, deepest, func(s slot) bool { return wrappers.MatchString(s.name) }))
		b.members[at] = members
	}
	return members
}

// inputsOf lists what the caller of op can set, down to a depth of the body.
func inputsOf(op *operation, deepest int) []slot { return inputsBy(op, deepest, properties) }

func inputsBy(op *operation, deepest int, members func(*Type, int) []slot) (inputs []slot) {
	for _, p := range op.Params {
		switch p.At.In {
		case descriptor.InQuery:
			inputs = append(inputs, slot{at: p.At, name: squash(p.At.Name), typ: p.Type, doc: p.Doc})
		case descriptor.InHeader:
			inputs = append(inputs, slot{at: p.At, name: headerWord(p.At.Name), typ: p.Type, doc: p.Doc})
		}
	}
	if len(op.Bodies) > 0 {
		inputs = joined(inputs, members(op.Bodies[0].Type, deepest))
	}
	return inputs
}

// joined copies only if there is something to join.
func joined(x, y []slot) []slot {
	switch {
	case len(x) == 0:
		return y
	case len(y) == 0:
		return x
	}
	return slices.Concat(x, y)
}

func headerWord(name string) string { return squash(strings.TrimPrefix(strings.ToLower(name), "x-")) }

// listing is an operation seen as a page of a list.
type listing struct {
	op      *operation
	body    *Type // nil if the result is not JSON
	inputs  []slot
	members []slot // of the body, leaving out what is within its resources
	headers []slot
}

var linkHeader = descriptor.Place{In: descriptor.InHeader, Name: "Link"}

// wrappers name the objects in which a request or response keeps its list or its paging.
var wrappers = regexp.MustCompile(`^(|data|results?|response|embedded|.*(meta|metadata)|.*pag(e|es|ing|ination|einfo)|links|cursors?|next.*)$`)

func (b *builder) listingOf(op *operation) listing {
	l := listing{op: op}
	if len(op.Replies) == 0 || op.Replies[0].Field != "Body" || op.Replies[0].As != descriptor.AsJSON {
		return l
	}
	l.body = op.Results[0].Type
	l.inputs, l.members = inputsBy(op, 2, b.wrapped), b.wrapped(l.body, 3)
	first := op.results()[0]
	for _, name := range sortedKeys(first.Headers) {
		header := slot{at: descriptor.Place{In: descriptor.InHeader, Name: name}, name: headerWord(name), typ: &Type{Kind: String}}
		if declared := first.Headers[name]; declared != nil && declared.Value != nil {
			header.doc = declared.Value.Description
			if schema := declared.Value.Schema; schema != nil && schema.Value != nil && schema.Value.Type.Is("integer") {
				header.typ.Kind = Int
			}
		}
		l.headers = append(l.headers, header)
	}
	return l
}

func (l listing) outputs() []slot { return joined(l.members, l.headers) }

func (l listing) declares(header descriptor.Place) bool {
	return slices.ContainsFunc(l.headers, func(s slot) bool { return SamePlace(s.at, header) })
}

func (l listing) size() slot {
	return named(l.inputs, slot.isInteger, "limit", "perpage", "pagesize", "pagelimit", "maxresults", "maxitems", "size", "count", "top", "take")
}

// itemOf returns the type of the items of an array, or nil for anything else.
func itemOf(list *Type) *Type {
	if list == nil {
		return nil
	}
	switch list = list.Plain(); {
	case list.Kind == Slice:
		return list.Elem
	case list.Kind == Named && list.Model.Kind == Union:
		if !slices.ContainsFunc(list.Model.Variants, func(v *Variant) bool { return v.Type.Plain().Kind != Slice }) {
			return &Type{}
		}
	}
	return nil
}

var (
	besideTheList = regexp.MustCompile(`^(errors?|warnings|included|includes|links|order|sort|schemas|facets|related.+)$`)
	usualLists    = []string{"data", "items", "results", "entries", "records", "values", "value", "resources", "content"}
)

// items finds the one array that the response is about.
func (l listing) items() (pointer string, item *Type, found bool) {
	if item := itemOf(l.body); item != nil {
		return "", item, true
	}
	for depth := 1; depth <= 2; depth++ {
		var arrays []slot
		for _, s := range l.members {
			if s.depth == depth && itemOf(s.typ) != nil && !besideTheList.MatchString(s.name) {
				arrays = append(arrays, s)
			}
		}
		if len(arrays) > 1 {
			arrays = slices.DeleteFunc(arrays, func(s slot) bool { return !slices.Contains(usualLists, s.name) })
			if len(arrays) != 1 {
				break
			}
		}
		if len(arrays) == 1 {
			return arrays[0].at.Name, itemOf(arrays[0].typ), true
		}
	}
	return "", nil, false
}

var aboutTheList = regexp.MustCompile(`page|pagin|total|count|limit|offset|cursor|marker|token|next|prev|first|last|more|link|meta|order|sort|^(object|ok|ur[il]|start|end|size|errors?|warnings)$`)

// isResource reports whether the array at pointer is only one property of a
// thing, such as the parents of a commit.
func (l listing) isResource(pointer string) bool {
	const mostBystanders = 3
	holder, bystanders := pointer[:strings.LastIndexByte(pointer, '/')+1], 0
	for _, s := range l.members {
		if rest, within := strings.CutPrefix(s.at.Name, holder); !within || strings.Contains(rest, "/") || s.at.Name == pointer {
			continue
		}
		if s.name == "id" || s.name == "gid" || s.name == "uuid" {
			return true
		}
		if !aboutTheList.MatchString(s.name) {
			bystanders++
		}
	}
	return bystanders > mostBystanders
}
