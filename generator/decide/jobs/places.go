package jobs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// reading reads a place in the response of op that holds a single value. It
// returns the types that a body can have there.
func (b *binder) reading(op *operations.Operation, text, field string) (descriptor.Place, []*contract.Type) {
	at, ok := b.ext.Expression(text, "response", b.pointer+field)
	if !ok {
		return at, nil
	}
	if at.In == descriptor.InHeader {
		// Documents take Location for granted.
		if !strings.EqualFold(at.Name, "Location") && !op.DeclaresHeader(at.Name) {
			b.failAt(field, "no response of %s declares the header %s", op.ID, at.Name)
		}
		for _, header := range op.Headers {
			if contract.SamePlace(header.At, at) {
				return at, scalars(header.Type.AllAt(""))
			}
		}
		return at, nil
	}
	return at, b.single(typesAt(op, at.Name), field, "the response of "+op.ID, at.Name)
}

// typesAt returns what the JSON results of op have at a pointer.
func typesAt(op *operations.Operation, pointer string) (all []*contract.Type) {
	for _, result := range op.Results {
		if slices.ContainsFunc(op.Replies, func(r descriptor.Reply) bool { return r.Field == result.Field && r.As == descriptor.AsJSON }) {
			all = append(all, result.Type.AllAt(pointer)...)
		}
	}
	return all
}

// slot reads the place in the request of op that takes the id of a job.
func (b *binder) slot(op *operations.Operation, text, field string) descriptor.Slot {
	at, ok := b.ext.Expression(text, "request", b.pointer+field)
	if !ok {
		return descriptor.Slot{}
	}
	if at.In != descriptor.InBody {
		return op.ParamSlot(at, field, b.failAt)
	}
	var all []*contract.Type
	if len(op.Bodies) > 0 && op.Bodies[0].As < descriptor.AsText && at.Name != "" {
		all = op.Bodies[0].Type.AllAt(at.Name)
	}
	if all = b.single(all, field, "the request of "+op.ID, at.Name); all == nil {
		return descriptor.Slot{}
	}
	return descriptor.Slot{At: at, Number: all[0].ValueKind().IsNumber()}
}

func (b *binder) single(all []*contract.Type, field, where, pointer string) []*contract.Type {
	found := scalars(all)
	if all == nil {
		b.failAt(field, "%s has no property at %q", where, pointer)
	} else if found == nil {
		b.failAt(field, "%s has no single value at %q", where, pointer)
	}
	return found
}

func scalars(all []*contract.Type) (found []*contract.Type) {
	for _, t := range all {
		if t.ValueKind().IsScalar() {
			found = append(found, t)
		}
	}
	return found
}

// canName reports whether a value can be an id or, if only that will do, a URL.
func canName(t *contract.Type, url bool) bool {
	return t.ValueKind() != contract.Bool && (!url || !t.ValueKind().IsNumber())
}

// admits reports whether a value of the type can have that text.
func admits(t *contract.Type, text string) bool {
	switch {
	case t.IsEnum():
		return t.HasValue(text)
	case t.Kind == contract.Bool:
		return text == "true" || text == "false"
	case t.Kind.IsNumber():
		return runtime.RawJSON(text).Kind() == '0' && runtime.RawJSON(text).IsValid()
	}
	return true
}

func isSuccessStatus(text string) bool {
	status, _ := strconv.Atoi(text)
	return len(text) == 3 && status/100 == 2
}
