package jobs

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

var errLongWait = fmt.Errorf("the job is running, and the server has asked for a longer wait than the call has left: %w", context.DeadlineExceeded)

// watch reads the job until it has ended.
func (j *job) watch(ctx context.Context) *runtime.Error {
	read := j.Read.Operation
	if read == nil {
		read = j.session.Call.Op
	}
	j.step.Repeat, j.step.Result, j.step.KeepBody = verdict.RepeatPoll, j.result, true
	j.step.BeforeRepeat = func(context.Context, *runtime.Error) (bool, error) {
		j.allowLag()
		return false, nil
	}
	for {
		j.allowLag()
		reflect.ValueOf(j.result).Elem().SetZero()
		answer, failure := j.reader().RunStep(ctx, &j.step)
		state := j.stateOf(&answer)
		done, failed := slices.ContainsFunc(j.Done, state.is), j.whyFailed(state, &answer)
		switch {
		case failure == nil:
		// The report of a failed job can look like the API's error.
		case failed != nil && failure.Kind == runtime.KindAPI && response.IsSuccess(answer.Status) && answer.Decode(read, j.result) == nil:
		// A 202 means "not yet", and seldom has the body of the finished job.
		case failure.Kind == runtime.KindSchema && answer.Status == http.StatusAccepted && failed == nil && !done:
		default:
			return failure
		}
		j.started = true
		if failed != nil {
			return failureOf(&answer, read, runtime.KindAPI, failed)
		}
		if done {
			return nil
		}
		if failure := j.pause(ctx, &answer, read); failure != nil {
			return failure
		}
	}
}

// whyFailed returns nil unless the job has failed. It quotes the binding, since no error shows a body.
func (j *job) whyFailed(s state, answer *response.Response) error {
	if i := slices.IndexFunc(j.Failed, s.is); i >= 0 {
		return fmt.Errorf("%w: its state is %q", runtime.ErrJobFailed, j.Failed[i])
	}
	if j.Error != "" && slices.ContainsFunc(j.Done, s.is) && !memo.Matches(`^(|null|false|0|""|\[\s*\]|\{\s*\})$`, string(answer.JSON(j.Error))) {
		return fmt.Errorf("%w: it has ended with something at %s", runtime.ErrJobFailed, j.Error)
	}
	return nil
}

// reader returns the session of one read. Only its budget limits its repeats:
// Attempts is set for calls that someone is waiting on, and would give up within seconds.
func (j *job) reader() *send.Session {
	s := &send.Session{Call: j.session.Call, Config: j.session.Config}
	if j.Read.Operation != nil {
		s.Call.Result, s.Config = nil, settings.Call{Shared: j.session.Config.ForOtherRequests()}
	}
	s.Config.Retry.Attempts = math.MaxInt
	return s
}

// pause waits for the next read, after a good answer to op.
func (j *job) pause(ctx context.Context, answer *response.Response, op *descriptor.Operation) *runtime.Error {
	j.pauses++
	retry := j.session.Config.Retry
	wait, asked := verdict.NextRead(answer.Header, retry, j.pauses)
	retry.MaxWait = -1 // it limits repeats, and this is the pace of a job that runs
	if asked > 0 && !verdict.AllowsWait(ctx, retry, asked) {
		failure := failureOf(answer, op, runtime.KindTransport, errLongWait)
		failure.RetryAfter = asked
		return failure
	}
	if verdict.Sleep(ctx, verdict.WithJitter(ctx, retry, wait, asked)); ctx.Err() != nil {
		return fault.Cancelled(ctx)
	}
	return nil
}

// state is what a read says of its job.
type state struct {
	text           string
	given, numeric bool
}

func (j *job) stateOf(answer *response.Response) (s state) {
	if j.State.In == 0 {
		return state{text: strconv.Itoa(answer.Status), given: true}
	}
	s.text, s.given = answer.Lookup(j.State)
	s.numeric = s.given && j.State.In == descriptor.InBody && answer.JSON(j.State.Name).Kind() == '0'
	return s
}

// is takes 2.0 for 2.
func (s state) is(listed string) bool {
	if s.numeric {
		x, _ := strconv.ParseFloat(s.text, 64)
		y, err := strconv.ParseFloat(listed, 64)
		return err == nil && x == y
	}
	return s.given && s.text == listed
}

func failureOf(answer *response.Response, op *descriptor.Operation, kind runtime.Kind, cause error) *runtime.Error {
	failure, header := fault.New(kind, runtime.Applied, cause), answer.Header
	failure.Operation, failure.Status, failure.Attempts = op.ID, answer.Status, answer.Attempts
	failure.RequestID = response.RequestID(op.Errors, header, answer.Secrets)
	detail.Of(failure).Reply = func() (http.Header, []string) { return header, nil }
	return failure
}
