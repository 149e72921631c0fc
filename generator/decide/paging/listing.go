package paging

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

type wrappedID struct {
	model    *contract.Model
	depth    int
	anywhere bool
}

// wrapped lists the properties of an object and of its wrappers.
func (d *Decider) wrapped(t *contract.Type, deepest int) []fields.Field {
	return d.shared(t, wrappedID{depth: deepest}, func(s fields.Field) bool { return wrappers.MatchString(s.Name) })
}

// held lists the properties of an object and of all in it that have no identity.
func (d *Decider) held(t *contract.Type) []fields.Field {
	return d.shared(t, wrappedID{depth: 2, anywhere: true}, func(s fields.Field) bool { return !isThing(s.Typ) })
}

// shared lists properties in a slice that the operations with that object share.
func (d *Decider) shared(t *contract.Type, at wrappedID, open func(fields.Field) bool) []fields.Field {
	at.model = t.Plain().Model
	members, known := d.members[at]
	if !known {
		members = slices.Clip(fields.PropertiesWithin(t, at.depth, open))
		d.members[at] = members
	}
	return members
}

// listing is an operation seen as a page of a list.
type listing struct {
	op      *operations.Operation
	body    *contract.Type // nil if the result is not JSON
	inputs  []fields.Field
	members []fields.Field // of the body, leaving out what is within its resources
	held    []fields.Field // of the body and of its holders, whatever their names
	headers []fields.Field
}

var linkHeader = descriptor.Place{In: descriptor.InHeader, Name: "Link"}

// wrappers name the objects in which a request or response keeps its list or its paging.
var wrappers = regexp.MustCompile(`^(|data|results?|response|embedded|.*(meta|metadata)|.*pag(e|es|ing|ination|einfo)|links|cursors?|next.*)$`)

func (d *Decider) listingOf(op *operations.Operation) listing {
	l := listing{op: op}
	if len(op.Replies) == 0 || op.Replies[0].Field != "Body" || op.Replies[0].As != descriptor.AsJSON {
		return l
	}
	l.body = op.Results[0].Type
	l.inputs, l.members = fields.InputsBy(op, 2, d.wrapped), d.wrapped(l.body, 3)
	l.held = d.held(l.body)
	first := op.ResultResponses()[0]
	for _, name := range ordered.Keys(first.Headers) {
		header := fields.Field{At: descriptor.Place{In: descriptor.InHeader, Name: name}, Name: fields.HeaderWord(name), Typ: &contract.Type{Kind: contract.String}}
		if declared := first.Headers[name]; declared != nil && declared.Value != nil {
			header.Doc = declared.Value.Description
			if schema := declared.Value.Schema; schema != nil && schema.Value != nil && schema.Value.Type.Is("integer") {
				header.Typ.Kind = contract.Int
			} else if schema != nil && schema.Value != nil {
				header.URL = models.IsURLFormat(schema.Value.Format)
			}
		}
		l.headers = append(l.headers, header)
	}
	return l
}

func (l listing) outputs() []fields.Field { return fields.Joined(l.members, l.headers) }

func (l listing) declares(header descriptor.Place) bool {
	return slices.ContainsFunc(l.headers, func(s fields.Field) bool { return contract.SamePlace(s.At, header) })
}

func (l listing) size() fields.Field {
	return fields.Named(l.inputs, fields.Field.IsNumber, "limit", "perpage", "pagesize", "pagelimit", "maxresults", "maxitems", "size", "count", "top", "take")
}

// itemOf returns the type of the items of an array, or nil for anything else.
func itemOf(list *contract.Type) *contract.Type {
	if list == nil {
		return nil
	}
	switch list = list.Plain(); {
	case list.Kind == contract.Slice:
		return list.Elem
	case list.Kind == contract.Named && list.Model.Kind == contract.Union:
		if !slices.ContainsFunc(list.Model.Variants, func(v *contract.Variant) bool { return v.Type.Plain().Kind != contract.Slice }) {
			return &contract.Type{}
		}
	}
	return nil
}

var (
	besideTheList = regexp.MustCompile(`^(errors?|warnings|included|includes|links|order|sort|schemas|facets|related.+)$`)
	usualLists    = []string{"data", "items", "results", "entries", "records", "values", "value", "resources", "content"}
)

// items finds the one array that the response is about.
func (l listing) items() (pointer string, item *contract.Type, found bool) {
	if item := itemOf(l.body); item != nil {
		return "", item, true
	}
	for depth := 1; depth <= 2; depth++ {
		var arrays []fields.Field
		for _, s := range l.members {
			if s.Depth == depth && itemOf(s.Typ) != nil && !besideTheList.MatchString(s.Name) {
				arrays = append(arrays, s)
			}
		}
		if len(arrays) > 1 {
			arrays = slices.DeleteFunc(arrays, func(s fields.Field) bool { return !slices.Contains(usualLists, s.Name) })
			if len(arrays) != 1 {
				break
			}
		}
		if len(arrays) == 1 {
			return arrays[0].At.Name, itemOf(arrays[0].Typ), true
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
		if rest, within := strings.CutPrefix(s.At.Name, holder); !within || strings.Contains(rest, "/") || s.At.Name == pointer {
			continue
		}
		if isIdentity(s.Name) {
			return true
		}
		if !aboutTheList.MatchString(s.Name) {
			bystanders++
		}
	}
	return bystanders > mostBystanders
}

func isIdentity(squashed string) bool {
	return squashed == "id" || squashed == "gid" || squashed == "uuid"
}
