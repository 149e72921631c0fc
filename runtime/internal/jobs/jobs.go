// Package jobs starts a job once, and reads it until its state says that it has ended (L3).
//
// The start is a plain call. Each read is a session of its own, so a good one
// refills the budget, and the options that concern the start do not reach it.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// job is one call of an <Op>Wait.
type job struct {
	*descriptor.Wait
	session *send.Session // of the whole call
	result  any           // points to the read's result
	step    send.Step     // of each read

	started  bool      // the job is known to exist
	ended    bool      // the start's answer was its last result
	id       string    // or URL, as the start gave it
	kept     bool      // a journal has that
	key      string    // of the start
	answered time.Time // when the start was, or zero
	pauses   int       // made so far
}

// Wait makes the call of an <Op>Wait, and fills result. started points to the
// result of the start, and is nil where the call is that of the read.
func Wait(ctx context.Context, call send.Call, binding *descriptor.Wait, opts []runtime.CallOption, started, result any) error {
	if call.Result = started; started == nil {
		call.Result = result
	}
	ctx, session, err := send.Begin(ctx, call, opts)
	if err != nil {
		return err
	}
	j := &job{Wait: binding, session: session, result: result}
	var failure *runtime.Error
	if config := &session.Config; started != nil {
		failure = j.start(ctx)
	} else if config.Key.Set || config.Once != nil || config.Confirm != nil {
		failure = fault.Invalid("each read is a request of its own, so this call takes no WithKey, ResumeKey, Once or Confirm")
	}
	if failure == nil && !j.ended {
		failure = j.watch(ctx)
	}
	if failure == nil {
		return session.End(nil)
	}
	if j.started {
		j.afterStart(failure)
	}
	return session.End(failure)
}

// afterStart keeps a failure from leading to a second job, whatever became of the last request.
func (j *job) afterStart(failure *runtime.Error) {
	failure.Outcome, failure.Key = runtime.Applied, j.key
	if id := j.id; id != "" {
		detail.Of(failure).Job = func() string { return id }
	}
	var way string
	switch read := j.Read.Operation; {
	case errors.Is(failure, runtime.ErrJobFailed):
		failure.Advice = "The job has run and failed; the result that comes with this error says more."
		return
	case read == nil:
		way = "call this method again to go on waiting"
	case j.id == "":
		way = "look for it on the server"
	case j.kept:
		way = "make the call again under the same name, which goes on waiting for it"
	case j.Into.At.In == 0:
		way = "runtime.JobID gives the URL at which to read it"
	default:
		way = fmt.Sprintf("runtime.JobID tells which it is, and %s reads it", read.ID)
	}
	failure.Advice = "The job has started, so do not start another: " + way + "."
	if failure.RetryAfter > 0 {
		failure.Advice += " Wait for Retry-After first."
	}
}
