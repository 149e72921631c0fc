package contract

import (
	"cmp"
	"fmt"
	"strings"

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
		next = append(next, Expression("response", at))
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

// Events is the iterator over server-sent events or a sequence of JSON values.
type Events struct {
	descriptor.Stream
	Method string // of the client
	Data   *Type
}

// Binding returns the stream's settings, or nil for no stream.
func (e *Events) Binding() Binding {
	if e == nil {
		return nil
	}
	b := Binding{}
	b.text("end", e.End)
	b.text("end-events", strings.Join(e.EndEvents, ", "))
	if e.PlainError {
		b["error-events"] = cmp.Or(strings.Join(e.ErrorEvents, ", "), "none")
	} else if e.ErrorEvents != nil {
		b["error-events"] = strings.Join(append([]string{"error"}, e.ErrorEvents...), ", ")
	}
	b.place("switch", "request", e.Switch)
	return b
}
