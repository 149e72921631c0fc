package operations

import (
	"regexp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var aboutOneMessage = regexp.MustCompile(descriptor.AboutOneMessage)

// PassesOn reports whether a call of op has a value for a place in its further
// requests, such as the parts of an upload or the reads of a job.
func (op *Operation) PassesOn(at descriptor.Place) bool {
	return op.ParamAt(at) != nil && (at.In != descriptor.InHeader || !aboutOneMessage.MatchString(at.Name))
}

// ParamSlot returns the parameter that the field of a binding names, or fails that field.
func (op *Operation) ParamSlot(at descriptor.Place, field string, failAt func(field, format string, args ...any)) descriptor.Slot {
	if p := op.ParamAt(at); p != nil {
		return descriptor.Slot{At: p.At}
	}
	failAt(field, "%s has no parameter at %s", op.ID, contract.Expression("request", at))
	return descriptor.Slot{}
}

// RestOfBody returns what the body of op requires beside the filled slots: its
// constants, or the name of something that nothing gives.
func (op *Operation) RestOfBody(filled ...descriptor.Slot) (fixed []descriptor.Fixed, missing string) {
	if op.Key != nil {
		filled = append(slices.Clip(filled), descriptor.Slot{At: op.Key.At})
	}
	fills := func(pointer string) bool {
		return slices.ContainsFunc(filled, func(s descriptor.Slot) bool {
			return s.At.In == descriptor.InBody && jsonptr.Holds(pointer, s.At.Name)
		})
	}
	replaced := slices.ContainsFunc(filled, func(s descriptor.Slot) bool { return s.At == descriptor.Place{In: descriptor.InBody} })
	if replaced || !op.BodyRequired && !fills("") {
		return nil, ""
	}
	body := op.Bodies[0].Type
	if body.Kind != contract.Named && !fills("") {
		return nil, "a body"
	}
	if body = body.Plain(); body.Kind != contract.Named {
		return nil, ""
	}
	for _, field := range body.Model.Fields {
		switch pointer := jsonptr.Below("", field.JSON); {
		case !field.Required, fills(pointer):
		case field.Constant != "":
			fixed = append(fixed, descriptor.Fixed{Pointer: pointer, JSON: field.Constant})
		default:
			return nil, "$request.body#" + pointer
		}
	}
	return fixed, ""
}
