package errors

import (
	"cmp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// offer is one field of an x-tenaz-errors.
type offer struct {
	pointer     string
	expressions extension.Texts
}

// holdBack keeps a field for AddProfilePlaces if it is a profile's, and reports
// whether it is. Any other overrules the profile.
func (d *Decider) holdBack(op *operations.Operation, field string, o offer) bool {
	if !d.doc.FromProfile(o.pointer) {
		delete(d.offered[op], field)
		return false
	}
	if d.offered[op] == nil {
		d.offered[op] = map[string]offer{}
	}
	if !d.doc.IsElsewhere(op.Spec) {
		d.offered[op][field] = o
	}
	return true
}

// AddProfilePlaces adds the places that a profile names after those that the
// document shows. They replace none, as a profile cannot know every version of an API.
func (d *Decider) AddProfilePlaces(all []*operations.Operation) {
	for _, op := range all {
		for _, field := range ordered.Keys(d.offered[op]) {
			o := d.offered[op][field]
			for _, text := range o.expressions {
				e := *cmp.Or(op.Errors, &contract.Envelope{}) // it may be shared
				places := map[string]*[]descriptor.Place{"code": &e.Codes, "message": &e.Message, "request-id": &e.RequestID, "field": &e.Field}[field]
				if at, ok := d.ext.Expression(text, "response", o.pointer); ok && !slices.Contains(*places, at) {
					*places, op.Errors = append(slices.Clip(*places), at), &e
					op.Record("error", "x-tenaz-errors", o.pointer)
				}
			}
		}
	}
}
