package send

import (
	"reflect"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
)

// Call is an operation with its arguments.
type Call struct {
	Client *Client
	Op     *descriptor.Operation
	Params any
	// Result points to the result that a plain call fills, and is nil for any other.
	Result  any
	path    []any
	ifMatch *runtime.Precondition
	// transfer says that a download or an upload makes the call.
	transfer bool
}

// Call binds arguments to an operation. params is a pointer to its params
// struct, and may be nil. Inlined, it would be compiled for each operation.
//
//go:noinline
func (c *Client) Call(op *descriptor.Operation, params any, path ...any) Call {
	return Call{Client: c, Op: op, Params: params, path: path}
}

// If adds the precondition that the operation requires.
func (c Call) If(precondition runtime.Precondition) Call {
	c.ifMatch = &precondition
	return c
}

// ForTransfer lets the call take the options of a transfer.
func (c Call) ForTransfer() Call {
	c.transfer = true
	return c
}

// Detached returns the call with a shallow copy of its params, so that the
// caller may reuse them while an iterator is still to run.
func (c Call) Detached() Call {
	if fields := structs.Of(c.Params); fields.IsValid() {
		clone := reflect.New(fields.Type())
		clone.Elem().Set(fields)
		c.Params = clone.Interface()
	}
	return c
}
