// Package fault makes and changes the *runtime.Error of every failure, and gives it
// its advice once its outcome is final.
package fault

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
)

// Cancelled returns the error of a call whose context has ended.
func Cancelled(ctx context.Context) *runtime.Error {
	return New(runtime.KindTransport, runtime.Unknown, ContextError(ctx))
}

// CancelledUnsent is Cancelled for a request that has not gone.
func CancelledUnsent(ctx context.Context) *runtime.Error {
	return New(runtime.KindTransport, runtime.NotSent, ContextError(ctx))
}

// New returns an Error whose text includes that of cause, which must hold
// no secret.
func New(kind runtime.Kind, outcome runtime.Outcome, cause error) *runtime.Error {
	failure := &runtime.Error{Kind: kind, Outcome: outcome}
	detail.Of(failure).Cause = cause
	return failure
}

// Invalid returns the error for an argument or option that cannot be used.
func Invalid(format string, args ...any) *runtime.Error {
	return New(runtime.KindInvalid, runtime.NotSent, fmt.Errorf(format, args...))
}

// Because returns a copy of e that also wraps cause, which must hold no secret.
func Because(e *runtime.Error, cause error) *runtime.Error {
	wider := *e
	if detail.Of(&wider).Cause = cause; detail.Of(e).Cause != nil {
		detail.Of(&wider).Cause = fmt.Errorf("%w: %w", detail.Of(e).Cause, cause)
	}
	return &wider
}

// Barred is the failure of a request that was kept from going again.
func Barred(cause error) *runtime.Error {
	failure := New(runtime.KindInvalid, runtime.NotSent, cause)
	detail.Of(failure).Unsettled = true
	return failure
}

// OfValue reports that a value does not fit a type.
func OfValue(err error) error {
	if err == nil {
		return nil
	}
	return New(runtime.KindSchema, runtime.Unknown, codec.Describe(err, nil))
}

// Interrupted reports what kept a repeat from starting, with the failure that
// called for it still visible.
func Interrupted(last, obstacle *runtime.Error) *runtime.Error {
	failure := Because(last, detail.Of(obstacle).Cause)
	detail.Of(failure).Unsettled, failure.RetryAfter = detail.Of(obstacle).Unsettled, cmp.Or(obstacle.RetryAfter, last.RetryAfter)
	if !detail.Of(obstacle).Unsettled {
		failure.Kind = obstacle.Kind
	}
	return failure
}

// ContextError matches both ctx.Err and the cause that the caller gave.
func ContextError(ctx context.Context) error {
	err, cause := ctx.Err(), context.Cause(ctx)
	if errors.Is(cause, err) {
		return cause
	}
	return fmt.Errorf("%w: %w", err, cause)
}

// From returns a copy of the *Error in err, or else wraps err as kind.
func From(err error, kind runtime.Kind) *runtime.Error {
	if known, ok := errors.AsType[*runtime.Error](err); ok {
		clone := *known
		return &clone
	}
	return New(kind, runtime.Unknown, err)
}
