// Package jobs checks x-tenaz-wait against the operations that it names. A wait is
// never inferred: where a read looks like a job's, the overlay is only suggested.
package jobs

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/problem"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const name = "x-tenaz-wait"

// waitExtension is x-tenaz-wait.
type waitExtension struct {
	State  string `json:"state"`
	Done   values `json:"done"`
	Failed values `json:"failed"`
	Error  string `json:"error"`

	Operation string `json:"operation"`
	From      string `json:"from"`
	Into      string `json:"into"`
}

func (e *waitExtension) hasStates() bool {
	return e.State != "" || e.Done != nil || e.Failed != nil || e.Error != ""
}

// Decider binds the waits of one document.
type Decider struct {
	doc        *document.Document
	ext        *extension.Reader
	methods    *goname.Scope // of the client
	operations []*operations.Operation
	include    func(*operations.Operation)
	refused    map[*operations.Operation]bool // their bindings' problems are reported
}

// New takes in include the means to have the read decided that a start names.
func New(doc *document.Document, ext *extension.Reader, methods *goname.Scope, all []*operations.Operation, include func(*operations.Operation)) *Decider {
	return &Decider{doc, ext, methods, all, include, map[*operations.Operation]bool{}}
}

// Decide binds the x-tenaz-wait of op.
func (d *Decider) Decide(op *operations.Operation) {
	own := extension.Read[waitExtension](d.ext, op.Spec.Extensions, op.Pointer, name)
	if own.Value == nil {
		d.refused[op] = own.Pointer != "" && !own.Off
		return
	}
	b, ext := &binder{Decider: d, owner: op, pointer: own.Pointer}, own.Value
	switch starts := ext.Operation != "" || ext.From != "" || ext.Into != ""; {
	case starts && !op.IsWrite():
		b.failAt("", "operation, from and into belong on the write that starts a job, and this is a %s", op.Method)
	case starts:
		b.start(ext)
	case !canBePolled(op):
		b.failAt("", "on a %s, %s needs operation and from; a write that only shows a job needs x-tenaz-retry: safe", op.Method, name)
	default:
		b.states(op, ext)
	}
	// A profile's binding is of one version of a document, and is left out of any that it does not fit.
	if b.failed != nil && d.ext.IsAllOfProfile(op.Spec.Extensions[name], own.Pointer) {
		return
	}
	d.doc.Failed = append(d.doc.Failed, b.failed...)
	if d.refused[op] = b.failed != nil; d.refused[op] || b.Done == nil {
		return
	}
	op.Wait = &b.Wait
	op.Record("wait", name, own.Pointer)
	d.methods.Add(goname.Claim{Name: &b.Method, Want: op.Name + "Wait"})
}

func canBePolled(op *operations.Operation) bool {
	return !op.IsWrite() || op.Retry == descriptor.RetrySafe
}

// binder checks the extension of one operation. Its methods take the pointers of fields below it.
type binder struct {
	*Decider
	contract.Wait
	owner   *operations.Operation
	pointer string
	failed  problem.List
}

func (b *binder) failAt(field, format string, args ...any) {
	b.failed = append(b.failed, b.doc.Problem(b.pointer+field, "extension", format, args...))
}

// states reads where read gives the state of a job, and which states end it.
func (b *binder) states(read *operations.Operation, ext *waitExtension) {
	if ext.State == "" || len(ext.Done) == 0 {
		b.failAt("", "%s needs state, and at least one value in done", name)
		return
	}
	var types []*contract.Type
	if ext.State != "$statusCode" {
		b.State, types = b.reading(read, ext.State, "/state")
	}
	list := func(field string, listed values) (texts []string, known int) {
		for i, value := range listed {
			at, text := fmt.Sprint(field, "/", i), document.ValueText(string(value))
			switch kind := value.Kind(); {
			case !slices.Contains([]byte(`"0tf`), byte(kind)):
				b.failAt(at, "a state must be text, a number, true or false")
			case field == "/failed" && slices.Contains(b.Done, text):
				b.failAt(at, "%q cannot be both done and failed", text)
			case ext.State == "$statusCode" && !isSuccessStatus(text):
				b.failAt(at, "%q is no status of a success; any other is an error of the read", text)
			case types == nil || slices.ContainsFunc(types, func(t *contract.Type) bool { return admits(t, text) }):
				known++
			// A server may well have a state that an older document lacks.
			case !b.doc.FromProfile(b.pointer + at):
				b.failAt(at, "%q is not among the values of %s", text, ext.State)
			}
			texts = append(texts, text)
		}
		return texts, known
	}
	var known int
	if b.Done, known = list("/done", ext.Done); known == 0 && b.failed == nil {
		b.failAt("/done", "none of these is among the values of %s", ext.State)
	}
	if b.Failed, _ = list("/failed", ext.Failed); ext.Error == "" {
		return
	}
	if at, ok := b.ext.Expression(ext.Error, "response", b.pointer+"/error"); ok {
		if b.Error = at.Name; at.In != descriptor.InBody || at.Name == "" || len(typesAt(read, at.Name)) == 0 {
			b.failAt("/error", "the response of %s has no property at %s", read.ID, ext.Error)
		}
	}
}

// values is one JSON value, or a list of them.
type values []runtime.RawJSON

func (v *values) UnmarshalJSON(data []byte) error {
	if runtime.RawJSON(data).Kind() != '[' {
		*v = values{slices.Clone(data)}
		return nil
	}
	return json.Unmarshal(data, (*[]runtime.RawJSON)(v))
}
