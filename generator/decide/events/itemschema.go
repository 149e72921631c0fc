package events

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
)

func (d *Decider) itemSchema(c operations.Content, op *operations.Operation) *schemas.Written {
	return d.schemas.Written(c.ItemSchema, op.Label.Child("Event"), strings.TrimSuffix(c.Pointer, "schema")+"itemSchema")
}

// jsonData returns the schema of the JSON in the data of server-sent events, whose
// itemSchema describes their fields (OpenAPI 3.2). It is nil if some may hold other text.
func (d *Decider) jsonData(c operations.Content, op *operations.Operation) *schemas.Written {
	if c.ItemSchema == nil || isSequence(operations.BaseMedia(c.Media)) {
		return nil
	}
	item, search := d.itemSchema(c, op), &dataSearch{schemas: d.schemas, settled: map[*schemas.Written]bool{}}
	if !search.event(item) || search.found == nil {
		return nil
	}
	data := schemas.AnyOf(ordered.Add(nil, search.found...), op.Label.Child("Event"), item.Pointer)
	// The runtime gives a Go string the data as it travels, with its quotes.
	if s := d.schemas.Resolved(data); s.Variants == nil && s.Merged.Types == schemas.TypeString {
		return nil
	}
	return data
}

// dataSearch collects the contentSchema of each kind of event. Its methods report
// whether all that a schema admits is such JSON, or is never yielded.
type dataSearch struct {
	schemas *schemas.Reader
	found   []*schemas.Written
	settled map[*schemas.Written]bool
}

func (s *dataSearch) event(w *schemas.Written) bool {
	m := s.schemas.Merged(w)
	data, name := m.Props["data"], m.Props["event"]
	return s.every(m.Alternatives(), s.event) || data != nil && s.data(data) || name != nil && s.isOnly(name, aside.MatchString)
}

func (s *dataSearch) data(w *schemas.Written) bool {
	m := s.schemas.Merged(w)
	if m.Content != nil && operations.IsJSONMedia(m.ContentMedia) {
		s.found = append(s.found, m.Content)
		return true
	}
	return s.isOnly(w, func(text string) bool { return text == usualEnd }) || s.every(m.Alternatives(), s.data)
}

// every tries each alternative once, as they can hold each other.
func (s *dataSearch) every(alternatives []*schemas.Written, try func(*schemas.Written) bool) bool {
	for _, w := range alternatives {
		if _, known := s.settled[w]; !known {
			s.settled[w] = true
			s.settled[w] = try(w)
		}
		if !s.settled[w] {
			return false
		}
	}
	return alternatives != nil
}

// isOnly reports whether w is an enum of texts that all fit.
func (s *dataSearch) isOnly(w *schemas.Written, fits func(string) bool) bool {
	enum := s.schemas.Merged(w).Enum
	return len(enum) > 0 && !slices.ContainsFunc(enum, func(m schemas.Member) bool { return !fits(document.ValueText(m.JSON)) })
}
