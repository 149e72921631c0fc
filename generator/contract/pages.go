package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Pages is the iterator over a paged list.
type Pages struct {
	descriptor.Pages
	Method string // of the client
	Item   *Type
}

var pagingNames = map[descriptor.Paging]string{
	descriptor.ByLink: "link", descriptor.ByCursor: "cursor", descriptor.ByPage: "page", descriptor.ByOffset: "offset",
}

// Binding returns the list's settings, or nil for no list.
func (p *Pages) Binding() Binding {
	if p == nil {
		return nil
	}
	b := Binding{"by": pagingNames[p.By], "items": "$response.body#" + p.Items}
	var next []string
	for _, at := range p.Next {
		next = append(next, expressionOf("response", at))
	}
	b.text("next", strings.Join(next, " or "))
	if p.By == descriptor.ByPage || p.By == descriptor.ByOffset {
		b.place(pagingNames[p.By], "request", p.Into)
		b["first"] = fmt.Sprint(p.First)
	} else {
		b.place("into", "request", p.Into)
	}
	if p.Alone {
		b["alone"] = "true"
	}
	b.text("last", p.ItemID)
	b.place("back", "request", p.Back)
	b.place("more", "response", p.More)
	b.place("done", "response", p.Done)
	b.place("total", "response", p.Total)
	b.place("total-pages", "response", p.TotalPages)
	return b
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

// decidePages takes the operation's own extension, else the document's where it
// fits, else what the document makes plain.
func (b *builder) decidePages(op *operation) {
	own, shared := op.extensions.pages, b.defaults.pages
	switch {
	case own.isOff(shared):
		return
	case own.value != nil:
		op.Pages = b.declaredPages(op, own, func(at, format string, args ...any) { b.fail(at, "extension", format, args...) })
	case shared.value != nil:
		op.Pages = b.declaredPages(op, shared, func(string, string, ...any) {})
		// A write that merely returns an array must not be sent again for each page.
		if op.Pages != nil && op.IsWrite() && op.Pages.Into.In == 0 {
			op.Pages = nil
		}
		b.notePlace(shared.pointer, op.Pages != nil)
	}
	if op.Pages == nil && own.value == nil {
		op.Pages = b.detectPages(op)
	}
	if op.Pages != nil {
		op.Pages.listProperties(op.Results[0].Type.Plain())
		b.methods.Add(goname.Claim{Name: &op.Pages.Method, Want: op.Name + "All", Else: op.Name + "AllPages", Source: op.Name})
	}
}

// listProperties lets the runtime tell a page with no items from some other object.
func (p *Pages) listProperties(page *Type) {
	if page.Kind != Named {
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
	*builder
	listing
	pointer string
	misfit  func(at, format string, args ...any) // the operation lacks what the extension names
	failed  bool
}

func (b *builder) declaredPages(op *operation, s setting[pagesExtension], misfit func(at, format string, args ...any)) *Pages {
	x := s.value
	if fault := x.contradiction(); fault != "" {
		b.fail(s.pointer, "extension", "%s", fault)
		return nil
	}
	r := &pagesReader{builder: b, listing: b.listingOf(op), pointer: s.pointer, misfit: misfit}
	if r.body == nil {
		misfit(s.pointer, "the operation has no JSON response to page")
		return nil
	}
	p := &Pages{}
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
	} else if first, known := b.firstNumber(op, p.Into); known && x.Page+x.Offset != "" {
		p.First = first
	}
	if next := r.output("next", x.Next); next.In != 0 && !SamePlace(next, linkHeader) {
		p.Next = []descriptor.Place{next}
		if next.In == descriptor.InBody && p.Into.In != descriptor.InBody && isComposite(r.body.At(next.Name)) {
			r.lacks("next", "next must name the cursor or URL itself, not an object or array")
		}
		if next.In == descriptor.InHeader && !r.declares(next) {
			b.warn(below(s.pointer, "next"), "extension", "the response does not declare the header %s; if it is misspelt, lists end early", next.Name)
			p.Size = r.size().at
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

func isComposite(t *Type) bool {
	if t == nil {
		return false
	}
	t = t.Plain()
	return t.Kind == Slice || t.Kind == Map || t.Kind == Named && t.Model.Kind == Struct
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
	r.misfit(below(r.pointer, field), format, args...)
}

func (r *pagesReader) place(field, side, text string) (at descriptor.Place) {
	if text != "" {
		var ok bool
		at, ok = r.expression(text, side, below(r.pointer, field))
		r.failed = r.failed || !ok
	}
	return at
}

func (r *pagesReader) readItems(p *Pages, text string) {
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
		if list != nil && list.Plain().Kind == Raw {
			p.Items, p.Item = at.Name, &Type{}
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
	case (field == "more" || field == "done") && t.Plain().Kind != Bool && t.Plain().Kind != Raw:
		r.lacks(field, "%s must name a boolean", field)
	}
	return at
}

func (r *pagesReader) input(field, text string) descriptor.Place {
	at := r.place(field, "request", text)
	switch at.In {
	case 0:
	case descriptor.InBody:
		if at.Name == "" || !slices.ContainsFunc(r.op.Bodies, func(body *Body) bool { return body.Type.At(at.Name) != nil }) {
			r.lacks(field, "the request's body has no property at %s", cmp.Or(at.Name, "its top"))
		}
	default:
		if !slices.ContainsFunc(r.op.Params, func(p *Param) bool { return SamePlace(p.At, at) }) {
			r.lacks(field, "the operation has no query or header parameter %s", at.Name)
		}
	}
	return at
}
