package runtime

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Session is one logical call that may take many requests, such as a transfer.
// They share its options and its retry budget, and may run concurrently. For
// tenaz's own packages, like everything in this file.
type Session struct {
	call        Call
	config      callConfig
	repeats     atomic.Int64
	transferred atomic.Int64
	ended       sync.Once
	observed    func(*Error) // or nil
	recall      func(*Error) // of a named call, or nil
}

// TransferOptions are what WithProgress, Parallel, BlockSize and Expect set.
type TransferOptions struct {
	Progress  func(done, total int64) // or nil
	Parallel  int                     // 0 is unset
	BlockSize int64                   // 0 is unset
	Expect    *Expectation            // or nil
}

// Expectation holds the arguments of Expect, unchecked.
type Expectation struct {
	Size   int64
	SHA256 string
}

// Step is one request of a session, with its repeats.
type Step struct {
	// Operation is nil for the session's own, which is sent with the caller's
	// params, key and precondition. Another one takes the caller's path values
	// of the same name, and a fresh key if it is keyed.
	Operation *Operation
	// Params is a pointer to the params struct of Operation, or nil.
	Params any
	// Values replace what the params have in the same places.
	Values []Value
	// URL replaces the server, path and query. Credentials go with it only to
	// the origin of the operation's server.
	URL *url.URL
	// Body replaces the body of the params.
	Body *StepBody
	// Adjust may change the headers of each request, redirected ones too, before
	// credentials are added. foreign is as in Response.
	Adjust func(header http.Header, target *url.URL, foreign bool)

	Repeat Repeat
	// Passing lists further statuses that are no decision in the step's protocol.
	Passing []int
	// BeforeRepeat runs after the wait for each repeat. If it says that the
	// request has had its effect, Run returns an Answer with no Status.
	BeforeRepeat func(context.Context) (done bool, err error)

	// Consume reads a successful response within the attempt. A failure to read
	// the body, io.ErrUnexpectedEOF and an *Error of KindTransport lead to a
	// repeat. Any other *Error is final, as is any other error, as KindProtocol.
	Consume func(*Response) error
	// Result points to the operation's result struct, to be filled as Do does.
	Result any
	// KeepBody fills Answer.Body although Result is set.
	KeepBody bool
}

// Value is a scalar, slice or model and its place in a request.
type Value struct {
	At    Place
	Value any
}

// StepBody is a streamed request body.
type StepBody struct {
	// Open is called for each attempt, and its reader read from another
	// goroutine. Their failures are final, and an *Error keeps its Kind.
	Open   func() (io.ReadCloser, error)
	Length int64
	// ContentType defaults to the operation's.
	ContentType string
}

// Repeat says whether a step is repeated. An operation that is known to be
// marked "never" is not, whatever the step says.
type Repeat uint8

// The ways to repeat.
const (
	RepeatAsDeclared Repeat = iota // as a plain call: a write only under its key, or if safe
	RepeatAlways                   // after a 500 only if it is a read
	RepeatPart                     // after a 500 too
)

// Response is a successful response whose body has not been read. The body
// reports stalls and other failures as *Error, and is closed for the consumer.
type Response struct {
	*http.Response
	// URL is where the response came from. It may be signed: never log it.
	URL *url.URL
	// Foreign says that URL is not at the origin of the operation's server.
	Foreign bool
	body    *responseBody
}

// Detach takes the body out of the attempt; the caller must close it. With
// quiet, silence on it is no stall.
func (r *Response) Detach(quiet bool) io.ReadCloser { return r.body.detach(quiet) }

// Answer is the response to a step.
type Answer struct {
	Meta
	// Body is the whole body, where the step has neither Consume nor Result.
	Body []byte
	// URL is where the response came from, for resolving its links. It may be
	// signed: never log it.
	URL *url.URL
	// secrets are those that the request carried, where the step keeps the body.
	secrets []secret
}

// Lookup returns a header, or the text of a string, number or boolean in the body.
func (a *Answer) Lookup(at Place) (text string, ok bool) {
	switch at.In {
	case InHeader:
		text = a.Header.Get(at.Name)
		return text, text != ""
	case InBody:
		return wire.Text(a.JSON(at.Name))
	}
	return "", false
}

// JSON returns the value at a pointer into the body, or nil.
func (a *Answer) JSON(pointer string) RawJSON { return wire.Find(a.Body, pointer) }

// Begin starts a logical call. Its steps run under the returned context or one
// derived from it, and End finishes it.
func Begin(ctx context.Context, call Call, opts []CallOption) (context.Context, *Session, error) {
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
		s.recall = call.client.ledgerFor(*name).recaller(ctx)
	}
	if err := s.checkOptions(); err != nil {
		return nil, nil, s.End(s.unsent(err))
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
	switch {
	case config.transfer.Parallel < 0, config.transfer.BlockSize < 0:
		return invalid("Parallel and BlockSize cannot be negative")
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
	var failure *Error
	if err != nil {
		failure = asError(err, KindTransport)
		// The name is still unclaimed where the call failed before it read the journal.
		if s.recall != nil && s.config.once != nil && failure.Outcome == NotSent {
			s.recall(failure)
		}
		failure.Operation = cmp.Or(failure.Operation, s.call.op.ID)
		failure.Advice = cmp.Or(failure.Advice, failure.advice())
		err = failure
	}
	if s.observed != nil {
		s.ended.Do(func() { s.observed(failure) })
	}
	return err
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
		err.Advice = cmp.Or(err.Advice, err.advice())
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
	return s.send(ctx, step, req)
}
