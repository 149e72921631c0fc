package runtime

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
)

// Session is one logical call that may take many requests, such as a transfer.
// They share its options and its retry budget, and may run concurrently. For
// tenaz's own packages.
type Session struct {
	call        Call
	config      callConfig
	repeats     atomic.Int64
	transferred atomic.Int64
	ended       sync.Once
	observed    func(*Error) // or nil
	recall      func(*Error) // of a named call, or nil
	named       bool
	recalled    bool // the client has given out the caller's key before
	holds       throttle.Holds
	meter       *meter // or nil
}

// TransferOptions are what WithProgress, Parallel, BlockSize and Expect set. For
// tenaz's own packages.
type TransferOptions struct {
	Progress  func(done, total int64) // or nil
	Parallel  int                     // 0 is unset
	BlockSize int64                   // 0 is unset
	Expect    *Expectation            // or nil
}

// Expectation holds the arguments of Expect, unchecked. For tenaz's own
// packages.
type Expectation struct {
	Size   int64
	SHA256 string
}

// Begin starts a logical call. Its steps run under the returned context or one
// derived from it, and End finishes it. For tenaz's own packages.
func Begin(ctx context.Context, call Call, opts []CallOption) (context.Context, *Session, error) {
	if call.client == nil {
		return nil, nil, invalid("the client was not made by New").advise(freely)
	}
	ctx, s := newSession(ctx, call)
	for _, opt := range opts {
		if opt != nil {
			opt.applyToCall(&s.config)
		}
	}
	if ctx == nil {
		return nil, nil, s.End(invalid("the context is nil"))
	}
	if name := s.config.once; name != nil && call.client.journal != nil {
		s.named, s.recall = true, call.client.ledgerFor(*name).recaller(ctx)
	}
	if err := s.checkOptions(); err != nil {
		return nil, nil, s.End(s.unsent(err))
	}
	if report := s.config.transfer.Progress; report != nil && !call.transfer {
		s.meter = &meter{report: report, ofResponse: call.op.returnsStream()}
	}
	return ctx, s, nil
}

func newSession(ctx context.Context, call Call) (context.Context, *Session) {
	s := &Session{call: call, config: callConfig{settings: call.client.settings}}
	if observer := call.client.observer; observer != nil && ctx != nil {
		ctx, s.observed = observer.BeginCall(ctx, call.op.info())
	}
	return ctx, s
}

func (s *Session) checkOptions() *Error {
	config, op := &s.config, s.call.op
	if err := config.checkHeaders(op); err != nil {
		return err
	}
	if positional := s.call.ifMatch; positional != nil {
		if config.ifMatch != nil && *config.ifMatch != *positional {
			return invalid("the call has two different preconditions")
		}
		config.ifMatch = positional
	}
	switch transfer := config.transfer; {
	case transfer.Parallel < 0, transfer.BlockSize < 0:
		return invalid("Parallel and BlockSize cannot be negative")
	case !s.call.transfer && transfer.Expect != nil:
		return invalid("Expect needs a verified download, and this call checks no content")
	case !s.call.transfer && (transfer.Parallel > 0 || transfer.BlockSize > 0):
		return invalid("Parallel and BlockSize need a verified download or a resumable upload")
	case !s.call.transfer && transfer.Progress != nil && !op.returnsStream() && !op.takesStream():
		return invalid("WithProgress needs a call that sends or returns a stream")
	case config.once != nil && s.call.client.journal == nil:
		return invalid("Once needs a client made with WithJournal")
	case config.key.set && op.Key == nil:
		return invalid("the operation takes no idempotency key")
	case config.ifMatch == nil && op.IfMatch != nil && op.IfMatch.Required:
		return invalid("the operation requires IfMatch")
	case config.ifMatch != nil:
		return cmp.Or(op.IfMatch.check(string(config.ifMatch.tag)), config.retry.check())
	}
	return config.retry.check()
}

// unsent accounts for a failure that came before the first attempt.
func (s *Session) unsent(err *Error) *Error {
	if key := s.config.key; key.resumed {
		err.Outcome = Unknown
	}
	return err
}

// End finishes the call, and returns err as an *Error that names the operation
// and has advice. Any other error becomes KindTransport. Only the first End of
// a session is observed.
func (s *Session) End(err error) error {
	s.meter.endRequest()
	var failure *Error
	if err != nil {
		failure = asError(err, KindTransport)
		// The name is still unclaimed where the call failed before it read the journal.
		if s.recall != nil && s.config.once != nil && failure.Outcome == NotSent {
			s.recall(failure)
		}
		failure.Operation = cmp.Or(failure.Operation, s.call.op.ID)
		way := s.repeatWay()
		// An upload knows which of its requests could have published it.
		failure.unsettled = failure.unsettled || !s.call.transfer && (way == noWay || way == byKey && failure.Key == "")
		err = failure.advise(way)
	}
	if s.observed != nil {
		s.ended.Do(func() { s.observed(failure) })
	}
	return err
}

// repeatWay says how the call can be made again if it may have happened.
func (s *Session) repeatWay() repeatWay {
	switch op := s.call.op; {
	case s.named:
		return byName
	case op.Retry == RetryRead, op.Retry == RetrySafe:
		return freely
	case op.Retry == RetryKeyed:
		return byKey
	}
	return noWay
}

// asError returns a copy of the *Error in err, or else wraps err as kind.
func asError(err error, kind Kind) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		clone := *known
		return &clone
	}
	return NewError(kind, Unknown, err)
}

// Transfer returns the caller's options for a transfer.
func (s *Session) Transfer() TransferOptions { return s.config.transfer }

// Transferred counts bytes that have arrived for good, which earn repeats.
func (s *Session) Transferred(bytes int64) { s.transferred.Add(bytes) }

// spendRepeat takes one repeat from the budget, if there is one.
func (s *Session) spendRepeat() bool {
	for {
		spent := s.repeats.Load()
		if spent-s.transferred.Load()/bytesPerExtraRepeat >= int64(s.config.retry.Budget) {
			return false
		}
		if s.repeats.CompareAndSwap(spent, spent+1) {
			return true
		}
	}
}

// Run prepares a step and sends it until it succeeds or may not be repeated.
// Its error is an *Error, with the outcome and attempts of this step.
func (s *Session) Run(ctx context.Context, step Step) (Answer, error) {
	answer, err := s.run(ctx, &step)
	if err != nil {
		err.Operation = cmp.Or(step.Operation, s.call.op).ID
		return Answer{}, err
	}
	return answer, nil
}

func (s *Session) run(ctx context.Context, step *Step) (Answer, *Error) {
	if s.config.once != nil {
		return s.runOnce(ctx, step)
	}
	var key givenKey
	if step.Operation == nil {
		key = s.config.key
	}
	req, err := s.prepare(step, key)
	if err != nil {
		return Answer{}, s.unsent(err)
	}
	defer req.close()
	if req.dated && req.guard.partial && req.guard.dated == "" {
		// A new date would have the server take a key that it has forgotten for a new one.
		return Answer{}, s.unsent(invalid("ResumeKey needs the %s of the key's first send in the params", firstSentHeader))
	}
	if req.guard.unclear {
		s.recalled = true
	}
	answer, err := s.send(ctx, step, req)
	if step.Operation == nil && (err != nil || s.call.transfer) {
		s.call.client.report(req, err)
	}
	return answer, err
}
