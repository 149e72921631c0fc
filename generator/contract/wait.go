package contract

import (
	"cmp"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Wait is an operation's x-tenaz-wait. The fields from From on are those of
// [descriptor.Wait]; a start has the states of its read, unless it lists its own.
type Wait struct {
	Method string // of the client
	Read   *Step  // or nil, where the operation is the read itself

	From         descriptor.Place
	Into         descriptor.Slot
	State        descriptor.Place
	Done, Failed []string
	Error        string
}

// Shows returns the operation whose result the <Op>Wait of op returns.
func (w *Wait) Shows(op *Operation) *Operation {
	if w.Read != nil {
		return w.Read.Operation
	}
	return op
}

// Binding returns the wait's settings, or nil for no wait.
func (w *Wait) Binding() Binding {
	if w == nil {
		return nil
	}
	b := Binding{"state": cmp.Or(Expression("response", w.State), "$statusCode"), "done": strings.Join(w.Done, ", ")}
	b.text("failed", strings.Join(w.Failed, ", "))
	if w.Error != "" {
		b["error"] = "$response.body#" + w.Error
	}
	if w.Read != nil {
		b["operation"] = w.Read.Operation.ID
	}
	b.place("from", "response", w.From)
	b.place("into", "request", w.Into.At)
	return b
}
