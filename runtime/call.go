package runtime

import (
	"context"
	"net/http"
)

// Meta is what every result says beside its body.
type Meta struct {
	Status int
	Header http.Header
	// ETag is the tag to give to [IfMatch], or "".
	ETag ETag
	// Key is the idempotency key that was sent, or "".
	Key      string
	Attempts int
	// Replayed says that this is the receipt of an earlier call. It shows the
	// resource as it was then: read it again for its present state.
	Replayed bool
}

// Call is an operation with its arguments. For generated code.
type Call struct {
	client  *Client
	op      *Operation
	params  any
	path    []any
	ifMatch *Precondition
	// transfer says that a download or an upload makes the call.
	transfer bool
}

// Call binds arguments to an operation. params is a pointer to its params
// struct, and may be nil. For generated code.
func (c *Client) Call(op *Operation, params any, path ...any) Call {
	return Call{client: c, op: op, params: params, path: path}
}

// If adds the precondition that the operation requires. For generated code.
func (c Call) If(precondition Precondition) Call {
	c.ifMatch = &precondition
	return c
}

// ForTransfer lets the call take the options of a transfer. For tenaz's own packages.
func (c Call) ForTransfer() Call {
	c.transfer = true
	return c
}

// Do makes a call and returns its result, a struct that embeds [Meta]. For
// generated code.
func Do[R any](ctx context.Context, call Call, opts []CallOption) (*R, error) {
	result := new(R)
	if err := call.do(ctx, opts, result); err != nil {
		return nil, err
	}
	return result, nil
}

func (c Call) do(ctx context.Context, opts []CallOption, result any) error {
	ctx, session, err := Begin(ctx, c, opts)
	if err != nil {
		return err
	}
	_, err = session.Run(ctx, Step{Result: result})
	return session.End(err)
}
