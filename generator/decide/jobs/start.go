package jobs

import (
	"regexp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// start binds the write that starts a job to the read that shows it.
func (b *binder) start(ext *waitExtension) {
	if ext.Operation == "" || ext.From == "" {
		b.failAt("", "on the write that starts a job, %s needs operation and from", name)
		return
	}
	var types []*contract.Type
	b.From, types = b.reading(b.owner, ext.From, "/from")
	if types != nil && !slices.ContainsFunc(types, func(t *contract.Type) bool { return canName(t, ext.Into == "") }) {
		b.failAt("/from", "%s cannot be the id of a job or, without into, its URL", ext.From)
	}
	read := b.read(ext.Operation)
	if read == nil {
		return
	}
	switch {
	case ext.hasStates():
		b.states(read, ext)
	case read.Wait != nil && read.Wait.Read == nil:
		b.State, b.Done, b.Failed, b.Error = read.Wait.State, read.Wait.Done, read.Wait.Failed, read.Wait.Error
	case !b.refused[read]:
		b.failAt("/operation", "%s has no %s with state and done", read.ID, name)
	}
	if ext.Into != "" {
		if b.Into = b.slot(read, ext.Into, "/into"); b.Into.At.In == 0 {
			return
		}
	}
	b.Read = b.step(read)
}

// read adds the operation that a start names to the contract, whatever Include says.
func (b *binder) read(id string) *operations.Operation {
	i := slices.IndexFunc(b.operations, func(op *operations.Operation) bool { return op.ID == id })
	if i < 0 {
		b.failAt("/operation", "no operation has the id %q; tenaz explain lists the operations", id)
		return nil
	}
	read := b.operations[i]
	if b.include(read); read == b.owner || !canBePolled(read) {
		b.failAt("/operation", "%s cannot show the job: that takes a read, or another write with x-tenaz-retry: safe", id)
		return nil
	}
	return read
}

// choosesFields matches the parameters by which a response could lose the job's state.
var choosesFields = regexp.MustCompile(`(?i)(fields?(\[.*\])?|select|mask)$`)

// step checks that read can be called with what names the job, and the start's arguments of the same names.
func (b *binder) step(read *operations.Operation) *contract.Step {
	step, byURL := &contract.Step{Operation: read.Operation}, b.Into.At.In == 0
	lacks := func(what string) {
		b.failAt("/operation", "%s requires %s, which neither the binding nor a call of %s gives", read.ID, what, b.owner.ID)
	}
	for _, p := range slices.Concat(read.PathParams, read.Params) {
		given := b.owner.PassesOn(p.At) && (p.At.In != descriptor.InQuery || p.Required || !choosesFields.MatchString(p.At.Name))
		switch {
		case contract.SamePlace(p.At, b.Into.At), p.At.In == descriptor.InPath && (given || byURL):
		case given:
			step.Shared = append(step.Shared, p.At)
		case p.Required && !p.IsConstant() && (!byURL || p.At.In != descriptor.InQuery):
			lacks(contract.Expression("request", p.At))
		}
	}
	if read.IfMatch != nil && read.IfMatch.Required {
		lacks("If-Match")
	}
	if b.Into.At.In == descriptor.InBody {
		var missing string
		if step.Fixed, missing = read.RestOfBody(b.Into); missing != "" {
			lacks(missing)
		}
	} else if read.BodyRequired {
		lacks("a body")
	}
	return step
}
