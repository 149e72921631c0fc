package send

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
)

// room is the memory of a plain call up to its first repeat. Allocating it afresh
// is much of what a small call costs beyond net/http, so calls pass it on.
type room struct {
	session Session
	step    Step
	request request.Request
	attempt attempt
}

var rooms = sync.Pool{New: func() any { return new(room) }}

// spares are the parts of a session's room that are still free.
type spares struct {
	step    *Step
	request *request.Request
	attempt *attempt
	// shared says that something may reach the room after the call.
	shared atomic.Bool
}

// take returns a zero T, which is the spare if there is one.
func take[T any](spare **T) *T {
	taken := *spare
	if taken == nil {
		return new(T)
	}
	*spare = nil
	return taken
}

// share returns the attempt for something that may use it after the call has returned.
func (a *attempt) share() *attempt {
	a.session.spare.shared.Store(true)
	return a
}

// Plain begins a call, runs it and ends it. run must keep nothing of the session
// or of a Response, unless it fails or the call has a name.
func Plain(ctx context.Context, call Call, opts []runtime.CallOption, run func(context.Context, *Session) *runtime.Error) error {
	r := rooms.Get().(*room)
	ctx, s, err := r.session.begin(ctx, call, opts)
	if err != nil {
		return err
	}
	s.spare.step, s.spare.request, s.spare.attempt = &r.step, &r.request, &r.attempt
	if failure := run(ctx, s); failure != nil {
		return s.End(failure)
	}
	if err = s.End(nil); !s.Named && !s.spare.shared.Load() {
		*r = room{}
		rooms.Put(r)
	}
	return err
}

// ResultStep returns the step that fills the result of a plain call.
func (s *Session) ResultStep() *Step {
	step := take(&s.spare.step)
	step.Result = s.Call.Result
	return step
}
