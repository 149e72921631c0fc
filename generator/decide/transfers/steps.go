// Package transfers checks x-tenaz-download and x-tenaz-upload against the
// operations that they name. Nothing here is inferred.
package transfers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Decider binds the downloads and uploads of one document.
type Decider struct {
	doc        *document.Document
	ext        *extension.Reader
	methods    *goname.Scope // of the client
	operations []*operations.Operation
	include    func(*operations.Operation)
}

// New takes in include the means to have an operation decided that a step names.
func New(doc *document.Document, ext *extension.Reader, methods *goname.Scope, all []*operations.Operation, include func(*operations.Operation)) *Decider {
	return &Decider{doc, ext, methods, all, include}
}

// Decide binds the x-tenaz-download and x-tenaz-upload of op.
func (d *Decider) Decide(op *operations.Operation) {
	d.decideDownload(op)
	d.decideUpload(op)
}

// rarelyDeclared matches the response headers that documents take for granted.
var rarelyDeclared = regexp.MustCompile(`(?i)^(content-length|etag|location|(content-|repr-)?digest)$`)

// binder checks the transfer extension of one operation against the document.
// Its methods take a field's text and its pointer below the extension. After an
// error they return a zero value, and given a nil operation they check less.
type binder struct {
	*Decider
	owner   *operations.Operation
	pointer string
}

func (b binder) failAt(field, format string, args ...any) {
	b.doc.Fail(b.pointer+field, "extension", format, args...)
}

// needs reports each of the fields, given with its text, that is missing from parent.
func (b binder) needs(parent string, fields map[string]string) {
	for name, text := range fields {
		if text == "" {
			b.failAt(parent, "%s needs %s", jsonptr.Last(b.pointer+parent), name)
		}
	}
}

// operation adds the operation that a step names to the contract, whatever
// Include says, and returns it.
func (b binder) operation(id, step string) *operations.Operation {
	b.needs(step, map[string]string{"operation": id})
	i := slices.IndexFunc(b.operations, func(op *operations.Operation) bool { return op.ID == id })
	switch {
	case id == "":
	case i < 0:
		b.failAt(step+"/operation", "no operation has the id %q; tenaz explain lists the operations", id)
	case b.operations[i] == b.owner:
		b.failAt(step+"/operation", "%s must be another operation than %s itself", jsonptr.Last(step), id)
	default:
		b.include(b.operations[i])
		return b.operations[i]
	}
	return nil
}

// slot reads a place in the request of op that the transfer fills.
func (b binder) slot(op *operations.Operation, text, field string) descriptor.Slot {
	if text == "" {
		return descriptor.Slot{}
	}
	at, ok := b.ext.Expression(text, "request", b.pointer+field)
	if !ok || op == nil {
		return descriptor.Slot{}
	}
	if at.In != descriptor.InBody {
		return op.ParamSlot(at, field, b.failAt)
	}
	found := inRequest(op, at)
	if !b.holdsScalar(found, field, "the request of "+op.ID, at.Name) {
		return descriptor.Slot{}
	}
	return descriptor.Slot{At: at, Number: found.ValueKind().IsNumber() || found.ValueKind() == contract.Raw && isCount(field)}
}

func isCount(field string) bool {
	return slices.Contains([]string{"/size", "/part-count", "/part/index", "/part/offset"}, field)
}

// reading reads a place in the response of op that holds text or a number.
func (b binder) reading(op *operations.Operation, text, field string) descriptor.Place {
	if text == "" {
		return descriptor.Place{}
	}
	at, ok := b.ext.Expression(text, "response", b.pointer+field)
	switch {
	case !ok || op == nil:
	case at.In == descriptor.InBody:
		b.holdsScalar(op.ResultAt(at.Name), field, "the response of "+op.ID, at.Name)
	case !rarelyDeclared.MatchString(at.Name) && !op.DeclaresHeader(at.Name):
		b.doc.Warn(b.pointer+field, "undeclared header", "no response of %s declares the header %s; the transfer fails without it", op.ID, at.Name)
	}
	return at
}

func (b binder) holdsScalar(found *contract.Type, field, where, pointer string) bool {
	switch {
	case found == nil:
		b.failAt(field, "%s has no property at %q", where, pointer)
	case !found.ValueKind().IsScalar():
		b.failAt(field, "%s has no single value at %q", where, pointer)
	default:
		return true
	}
	return false
}

// step checks that op can be called with the filled slots and the caller's
// arguments alone. It takes a stream for a body only if sendsBytes.
func (b binder) step(op *operations.Operation, field string, sendsBytes bool, filled ...descriptor.Slot) *contract.Step {
	if op == nil {
		return &contract.Step{Operation: &contract.Operation{}}
	}
	step := &contract.Step{Operation: op.Operation, Never: op.Never}
	isFilled := func(at descriptor.Place) bool {
		return slices.ContainsFunc(filled, func(s descriptor.Slot) bool { return contract.SamePlace(s.At, at) })
	}
	lacks := func(what string) {
		b.failAt(field, "%s requires %s, which neither the binding nor a call of %s gives", op.ID, what, b.owner.ID)
	}
	for _, p := range slices.Concat(op.PathParams, op.Params) {
		// Prefer asks a job to run apart, so its reads do without; here it shapes the result.
		given := b.owner.PassesOn(p.At) || strings.EqualFold(p.At.Name, "Prefer") && b.owner.ParamAt(p.At) != nil
		switch {
		case isFilled(p.At), given && p.At.In == descriptor.InPath:
		case given:
			step.Shared = append(step.Shared, p.At)
		case p.Required && !p.IsConstant():
			lacks(contract.Expression("request", p.At))
		}
	}
	if op.IfMatch != nil && op.IfMatch.Required {
		lacks("If-Match")
	}
	if sendsBytes {
		if len(op.Bodies) > 0 && !slices.ContainsFunc(op.Bodies, func(body *contract.Body) bool { return body.As >= descriptor.AsText }) {
			b.failAt(field, "%s must take a part's bytes as its whole body, such as application/octet-stream, unless content names a file in a multipart one", op.ID)
		}
		return step
	}
	var missing string
	if step.Fixed, missing = op.RestOfBody(filled...); missing != "" {
		lacks(missing)
	}
	return step
}
