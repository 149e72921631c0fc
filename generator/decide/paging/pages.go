// Package paging decides which operations get an iterator over a list, and how it
// reaches the next page: as x-tenaz-pages says, or else by the first rule that
// finds both the list and the way forward.
package paging

import (
	"cmp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Decider finds the paged lists of one document.
type Decider struct {
	doc        *document.Document
	ext        *extension.Reader
	schemas    *schemas.Reader
	methods    *goname.Scope // of the client
	operations []*operations.Operation

	defaults    extension.Setting[pagesExtension]
	members     map[wrappedID][]fields.Field
	nextInProse []string // the `next…` names in descriptions; nil until needed
}

// New reads the document's x-tenaz-pages.
func New(doc *document.Document, ext *extension.Reader, reader *schemas.Reader, methods *goname.Scope, all []*operations.Operation) *Decider {
	return &Decider{doc, ext, reader, methods, all, extension.Read[pagesExtension](ext, doc.API.Extensions, "", "x-tenaz-pages"), map[wrappedID][]fields.Field{}, nil}
}

type pagesExtension struct {
	Items      string `json:"items"`
	Next       string `json:"next"`
	Last       string `json:"last"`
	Into       string `json:"into"`
	Back       string `json:"back"`
	Alone      bool   `json:"alone"`
	Page       string `json:"page"`
	Offset     string `json:"offset"`
	First      *int64 `json:"first"`
	More       string `json:"more"`
	Done       string `json:"done"`
	Total      string `json:"total"`
	TotalPages string `json:"total-pages"`
}

// Decide takes the operation's own extension, else the document's where it
// fits, else what the document makes plain.
func (d *Decider) Decide(op *operations.Operation) {
	own, shared := extension.Read[pagesExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-pages"), d.defaults
	switch {
	case own.IsOff(shared):
		return
	case own.Value != nil:
		op.Pages = d.declaredPages(op, own, func(at, format string, args ...any) { d.doc.Fail(at, "extension", format, args...) })
	case shared.Value != nil:
		op.Pages = d.declaredPages(op, shared, func(string, string, ...any) {})
		// A write that merely returns an array must not be sent again for each page.
		if op.Pages != nil && op.IsWrite() && op.Pages.Into.In == 0 {
			op.Pages = nil
		}
		d.ext.NotePlace(shared.Pointer, op.Pages != nil)
	}
	if op.Pages != nil {
		op.Record("pages", "x-tenaz-pages", cmp.Or(own.Pointer, shared.Pointer))
	} else if own.Value == nil {
		op.Pages = d.detectPages(op)
	}
	if op.Pages != nil {
		listProperties(op.Pages, op.Results[0].Type.Plain())
		d.methods.Add(goname.Claim{Name: &op.Pages.Method, Want: op.Name + "All", Else: op.Name + "AllPages", Source: op.Name})
	}
}

// listProperties lets the runtime tell a page with no items from some other object.
func listProperties(p *contract.Pages, page *contract.Type) {
	if page.Kind != contract.Named {
		return
	}
	for _, field := range page.Model.Fields {
		if field.Required {
			p.Required = append(p.Required, field.JSON)
		} else {
			p.Optional = append(p.Optional, field.JSON)
		}
	}
	if p.Required != nil {
		p.Optional = nil
	}
}

// pagesReader reads one x-tenaz-pages against one operation.
type pagesReader struct {
	ext *extension.Reader
	listing
	pointer string
	misfit  func(at, format string, args ...any) // the operation lacks what the extension names
	failed  bool
}

func (d *Decider) declaredPages(op *operations.Operation, s extension.Setting[pagesExtension], misfit func(at, format string, args ...any)) *contract.Pages {
	x := s.Value
	if fault := x.contradiction(); fault != "" {
		d.doc.Fail(s.Pointer, "extension", "%s", fault)
		return nil
	}
	r := &pagesReader{ext: d.ext, listing: d.listingOf(op), pointer: s.Pointer, misfit: misfit}
	if r.body == nil {
		misfit(s.Pointer, "the operation has no JSON response to page")
		return nil
	}
	p := &contract.Pages{}
	r.readItems(p, x.Items)
	switch {
	case x.Page != "":
		p.By, p.Into, p.First = descriptor.ByPage, r.input("page", x.Page), 1
	case x.Offset != "":
		p.By, p.Into = descriptor.ByOffset, r.input("offset", x.Offset)
	case x.Into != "":
		p.By, p.Into = descriptor.ByCursor, r.input("into", x.Into)
	default:
		p.By = descriptor.ByLink
	}
	if x.First != nil {
		p.First = *x.First
	} else if first, known := d.firstNumber(op, p.Into); known && x.Page+x.Offset != "" {
		p.First = first
	}
	if next := r.output("next", x.Next); next.In != 0 && !contract.SamePlace(next, linkHeader) {
		p.Next = []descriptor.Place{next}
		if next.In == descriptor.InBody && p.Into.In != descriptor.InBody && isComposite(r.body.At(next.Name)) {
			r.lacks("next", "next must name the cursor or URL itself, not an object or array")
		}
		if next.In == descriptor.InHeader && !r.declares(next) {
			d.doc.Warn(jsonptr.Below(s.Pointer, "next"), "extension", "the response does not declare the header %s; if it is misspelt, lists end early", next.Name)
			p.Size = r.size().At
		}
	}
	if p.ItemID = x.Last; x.Last != "" && p.Item != nil && p.Item.At(x.Last) == nil {
		r.lacks("last", "the items have no property at %s", x.Last)
	}
	p.Back, p.Alone = r.input("back", x.Back), x.Alone
	p.More, p.Done = r.output("more", x.More), r.output("done", x.Done)
	p.Total, p.TotalPages = r.output("total", x.Total), r.output("total-pages", x.TotalPages)
	if r.failed {
		return nil
	}
	return p
}

func isComposite(t *contract.Type) bool {
	if t == nil {
		return false
	}
	t = t.Plain()
	return t.Kind == contract.Slice || t.Kind == contract.Map || t.Kind == contract.Named && t.Model.Kind == contract.Struct
}

func (x *pagesExtension) contradiction() string {
	numbered := x.Page+x.Offset != ""
	switch {
	case x.Page != "" && x.Offset != "", numbered && x.Next+x.Last+x.Into != "":
		return "a list goes by page, by offset, or by next or last; name only one of them"
	case x.Into != "" && x.Next+x.Last == "":
		return "into needs next or last to say where the cursor comes from; for numbers write page or offset instead"
	case x.Into == "" && (x.Last != "" || x.Alone):
		return "last and alone need into, the place that takes the cursor"
	case x.Last != "" && x.Last[0] != '/':
		return "last is a JSON pointer within an item, such as /id"
	case x.Back != "" && x.Last == "":
		return "back needs last"
	case !numbered && (x.First != nil || x.Total+x.TotalPages != ""):
		return "first, total and total-pages need page or offset"
	}
	return ""
}

func (r *pagesReader) lacks(field, format string, args ...any) {
	r.failed = true
	r.misfit(jsonptr.Below(r.pointer, field), format, args...)
}

func (r *pagesReader) place(field, side, text string) (at descriptor.Place) {
	if text != "" {
		var ok bool
		at, ok = r.ext.Expression(text, side, jsonptr.Below(r.pointer, field))
		r.failed = r.failed || !ok
	}
	return at
}

func (r *pagesReader) readItems(p *contract.Pages, text string) {
	if text == "" {
		var found bool
		if p.Items, p.Item, found = r.items(); !found {
			r.failed = true
			r.misfit(r.pointer, "say with items which array of the response is the list")
		}
		return
	}
	if at := r.place("items", "response", text); at.In != 0 {
		list := r.body.At(at.Name)
		if list != nil && list.Plain().Kind == contract.Raw {
			p.Items, p.Item = at.Name, &contract.Type{}
		} else if p.Items, p.Item = at.Name, itemOf(list); at.In != descriptor.InBody || p.Item == nil {
			r.lacks("items", "the response has no array at %s", text)
		}
	}
}

func (r *pagesReader) output(field, text string) descriptor.Place {
	at := r.place(field, "response", text)
	if at.In != descriptor.InBody {
		return at
	}
	switch t := r.body.At(at.Name); {
	case t == nil:
		r.lacks(field, "the response has no property at %s; an overlay can add it to the schema", at.Name)
	case (field == "more" || field == "done") && t.Plain().Kind != contract.Bool && t.Plain().Kind != contract.Raw:
		r.lacks(field, "%s must name a boolean", field)
	}
	return at
}

func (r *pagesReader) input(field, text string) descriptor.Place {
	at := r.place(field, "request", text)
	switch at.In {
	case 0:
	case descriptor.InBody:
		if at.Name == "" || !slices.ContainsFunc(r.op.Bodies, func(body *contract.Body) bool { return body.Type.At(at.Name) != nil }) {
			r.lacks(field, "the request's body has no property at %s", cmp.Or(at.Name, "its top"))
		}
	default:
		if !slices.ContainsFunc(r.op.Params, func(p *contract.Param) bool { return contract.SamePlace(p.At, at) }) {
			r.lacks(field, "the operation has no query or header parameter %s", at.Name)
		}
	}
	return at
}
