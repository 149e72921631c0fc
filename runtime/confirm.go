package runtime

import (
	"context"
	"reflect"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// Confirm gives a write a way to find out whether it happened. R is the
// operation's result. look returns the write's result if it did, and nil, nil if
// it did not; it typically searches for something that the request carried.
//
// look is asked where the write may have happened and may not be sent again, so
// that the call would end in [ErrUnsettled]. A result ends the call with it, as
// Replayed, and is the receipt of a call that [Once] names. A "no" is believed only
// [Retry.Quiet] after the unclear attempt ended: the call waits until then, asks
// again, and only then sends the write anew. An error from look, or a deadline
// that comes first, leaves the outcome Unknown.
//
// It cannot rule out a request that is delayed, or still at work behind a 504, for
// longer than Quiet, nor a search that lags as long behind the writes.
func Confirm[R any](look func(context.Context) (*R, error)) CallOption {
	confirm := &settings.Confirm{Result: reflect.TypeFor[*R]()}
	if look != nil {
		confirm.Ask = func(ctx context.Context) (any, error) {
			result, err := look(ctx)
			if result == nil || err != nil {
				return nil, err
			}
			return result, nil
		}
	}
	return settings.ForCall(func(c *settings.Call) { c.Confirm = confirm })
}
