// Package send makes the requests of a call, and repeats them.
//
// A [Session] is one logical call, and a [Step] one request of it. A step is
// prepared once and then attempted: each attempt waits for its turn, asks the
// key's guard, follows redirects and reads the response. Package verdict says
// what a failure means, and [Session.Send] acts on that.
package send

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Session is one logical call that may take many requests, such as a transfer.
// They share its options and its retry budget, and may run concurrently.
type Session struct {
	Call        Call
	Config      settings.Call
	repeats     atomic.Int64
	transferred atomic.Int64
	ended       sync.Once
	observed    func(*runtime.Error) // or nil
	Recall      func(*runtime.Error) // of a named call, or nil
	Named       bool
	// Tried says that the call's request was built, and fits its name's entry if it has one.
	Tried    bool
	recalled bool // the client has given out the caller's key before
	holds    throttle.Holds
	meter    *meter // or nil
	// opening is the keyed request that opened an upload, whose key a later failure gives out.
	opening *request.Request
	spare   spares
}

// Begin starts a logical call. Its steps run under the returned context or one
// derived from it, and End finishes it.
func Begin(ctx context.Context, call Call, opts []runtime.CallOption) (context.Context, *Session, error) {
	return new(Session).begin(ctx, call, opts)
}

func (s *Session) begin(ctx context.Context, call Call, opts []runtime.CallOption) (context.Context, *Session, error) {
	if call.Client == nil {
		return nil, nil, fault.Advise(fault.Invalid("the client was not made by New, or the transfer not by a client"), fault.Freely)
	}
	ctx = s.open(ctx, call)
	settings.Apply(&s.Config, opts...)
	if ctx == nil {
		return nil, nil, s.End(fault.Invalid("the context is nil"))
	}
	if name := s.Config.Once; name != nil && call.Client.Journal != nil {
		s.Named, s.Recall = true, call.Client.Recaller(ctx, *name)
	}
	if err := s.checkOptions(); err != nil {
		return nil, nil, s.End(s.Unsent(err))
	}
	if report := s.Config.Transfer.Progress; report != nil && !call.transfer {
		s.meter = &meter{report: report, ofResponse: returnsStream(call.Op)}
	}
	return ctx, s, nil
}

// NewSession starts a call that has no options of its own.
func NewSession(ctx context.Context, call Call) (context.Context, *Session) {
	s := new(Session)
	return s.open(ctx, call), s
}

func (s *Session) open(ctx context.Context, call Call) context.Context {
	s.Call, s.Config.Shared = call, call.Client.Shared
	if observer := call.Client.observer; observer != nil && ctx != nil {
		ctx, s.observed = observer.BeginCall(ctx, callInfo(call.Op))
	}
	return ctx
}

// Unsent accounts for a failure that came before the first attempt.
func (s *Session) Unsent(err *runtime.Error) *runtime.Error {
	if s.Config.Key.Resumed {
		err.Outcome = runtime.Unknown
	}
	return err
}

// End finishes the call, and returns err as an *Error that names the operation
// and has advice. Any other error becomes KindTransport. Only the first End of
// a session is observed.
func (s *Session) End(err error) error {
	s.meter.endRequest()
	var failure *runtime.Error
	if err != nil {
		failure = fault.From(err, runtime.KindTransport)
		if s.opening != nil {
			s.Call.Client.report(s.opening, nil)
		}
		// The name is still unclaimed where the call failed before it read the journal.
		if s.Recall != nil && s.Config.Once != nil && failure.Outcome == runtime.NotSent {
			s.Recall(failure)
		}
		failure.Operation = cmp.Or(failure.Operation, s.Call.Op.ID)
		s.MarkUnsettled(failure)
		err = fault.Advise(failure, s.repeatWay())
	}
	if s.observed != nil {
		s.ended.Do(func() { s.observed(failure) })
	}
	return err
}

// MarkUnsettled makes a failure match ErrUnsettled where no key protects a repeat.
// An upload knows by itself which of its requests could have published it.
func (s *Session) MarkUnsettled(failure *runtime.Error) {
	class := s.Call.Op.Retry
	unkeyed := class == descriptor.RetryNever && !wire.IsRead(s.Call.Op.Method) || class == descriptor.RetryKeyed && failure.Key == "" && failure.Attempts > 0
	detail.Of(failure).Unsettled = detail.Of(failure).Unsettled || unkeyed && !s.Call.transfer
}

// repeatWay says how the call can be made again if it may have happened.
func (s *Session) repeatWay() fault.Way {
	switch op := s.Call.Op; {
	case s.Named:
		return fault.ByName
	case wire.IsRead(op.Method), op.Retry == descriptor.RetrySafe:
		return fault.Freely
	case op.Retry == descriptor.RetryKeyed:
		return fault.ByKey
	}
	return fault.NoWay
}

// Transfer returns the caller's options for a transfer.
func (s *Session) Transfer() settings.Transfer { return s.Config.Transfer }

// Transferred counts bytes that have arrived for good, which earn repeats.
func (s *Session) Transferred(bytes int64) { s.transferred.Add(bytes) }

const bytesPerExtraRepeat = 100 << 20

// SpendRepeat takes one repeat from the budget, if there is one.
func (s *Session) SpendRepeat() bool {
	for {
		spent := s.repeats.Load()
		if spent-s.transferred.Load()/bytesPerExtraRepeat >= int64(s.Config.Retry.Budget) {
			return false
		}
		if s.repeats.CompareAndSwap(spent, spent+1) {
			return true
		}
	}
}

// Run prepares a step and sends it until it succeeds or may not be repeated.
// Its error is an *Error, with the outcome and attempts of this step.
func (s *Session) Run(ctx context.Context, step Step) (response.Response, error) {
	answer, err := s.RunStep(ctx, &step)
	if err != nil {
		err.Operation = cmp.Or(step.Operation, s.Call.Op).ID
		return response.Response{}, err
	}
	return answer, nil
}

// RunStep is Run with a typed error.
func (s *Session) RunStep(ctx context.Context, step *Step) (response.Response, *runtime.Error) {
	if s.Config.Once != nil {
		return response.Response{}, fault.Invalid("Once names a plain call, or the Send of an upload")
	}
	var key settings.Key
	if step.Operation == nil {
		key = s.Config.Key
	}
	req, err := s.Prepare(step, key)
	if err != nil {
		return response.Response{}, s.Unsent(err)
	}
	defer req.Close()
	if req.Dated && req.Guard.Partial && req.Guard.Dated == "" {
		// A new date would have the server take a key that it has forgotten for a new one.
		return response.Response{}, s.Unsent(fault.Invalid("ResumeKey needs the %s of the key's first send in the params", request.FirstSentHeader))
	}
	if s.Call.Result != nil {
		s.Tried = true
	}
	if req.Guard.Unclear {
		s.recalled = true
	}
	answer, err := s.Send(ctx, step, req)
	switch {
	case step.Operation != nil || req.Key == "":
	case err != nil:
		s.Call.Client.report(req, err)
	case s.Call.transfer:
		s.opening = req
	}
	return answer, err
}
