package uploads

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var (
	errNoResult = errors.New("the upload is published, and its completion cannot be asked for the result again")
	errPending  = errors.New("the server is not yet ready to complete the upload")
)

// completesOnce reports whether a completion that may have had an effect must be the last.
func (p inParts) completesOnce() bool { return p.Complete.Once || p.Complete.Never }

// complete publishes an upload whose parts are all stored, or gets the result of one that is published.
func (u *partsUpload) complete(ctx context.Context, published bool, result any) error {
	if published && (u.Complete.Once || u.listsParts() && int64(len(u.receipts.all)) < u.division.count()) {
		u.concluding = true
		return fault.New(runtime.KindInvalid, runtime.Applied, errNoResult)
	}
	step, err := u.completion()
	if err != nil {
		return err
	}
	step.Result, step.KeepBody, u.concluding = result, true, true
	for count := 1; ; count++ {
		wait, err := u.tryCompleting(ctx, step, count)
		pending, ok := errors.AsType[*runtime.Error](err)
		if err == nil {
			return u.checkResult()
		}
		if !ok || !errors.Is(err, errPending) {
			return err
		}
		retry := u.session.Config.Retry
		if pending.RetryAfter = wait; !verdict.AllowsWait(ctx, retry, wait) || !u.session.SpendRepeat() {
			return pending
		}
		u.session.LogRepeat(ctx, pending, wait)
		if verdict.Sleep(ctx, verdict.WithJitter(ctx, retry, wait, wait)); ctx.Err() != nil {
			return fault.Interrupted(pending, fault.Cancelled(ctx))
		}
		reflect.ValueOf(result).Elem().SetZero()
	}
}

func (u *partsUpload) completion() (send.Step, error) {
	c, repeat := &u.Complete, verdict.RepeatAlways
	values := fillDigest(c.Digest, u.source.digests[c.Digest.Algorithm])
	if u.listsParts() {
		list, err := u.listOfParts()
		if err != nil {
			return send.Step{}, transfer.Errorf(runtime.KindSchema, "the receipts make no list of parts: %w", err)
		}
		values = append(values, request.Value{At: c.Parts, Value: list})
	}
	if c.Once {
		repeat = verdict.RepeatRefused
	}
	return u.step(c.Step, repeat, values...)
}

// listOfParts returns one item for each part, in order.
func (u *partsUpload) listOfParts() (items []runtime.RawJSON, err error) {
	for n := range u.division.count() {
		item, err := wire.Put(nil, u.Complete.PartReceipt.Name, u.receipts.all[n])
		for _, index := range fill(u.Complete.PartIndex, decimal(u.Part.FirstIndex+n)) {
			number, _ := codec.Marshal(index.Value) // it is digits
			item, err = wire.Put(item, index.At.Name, number)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// tryCompleting sends the completion, and keeps account of whether it may have
// published. After a pending answer it returns errPending, and how long to wait.
func (u *partsUpload) tryCompleting(ctx context.Context, step send.Step, count int) (wait time.Duration, err error) {
	switch {
	case u.named == nil:
	case u.completesOnce():
		err = u.named.Claim(ctx)
	default:
		err = u.named.Conclude(ctx)
	}
	if err != nil {
		return 0, err
	}
	u.last, err = u.session.Run(ctx, step)
	answer, _ := errors.AsType[*runtime.Error](err)
	if answer == nil {
		answer = asError(step.Operation, &u.last)
	}
	wait, pending := verdict.Pending(answer, u.Complete.Pending, u.session.Config.Retry, count)
	if pending {
		answer = fault.Because(answer, errPending)
		answer.Kind, answer.Outcome = runtime.KindAPI, runtime.Unknown
	}
	if pending || hadNoEffect(err) {
		// An attempt before the pending one may have been unclear, where such a one is repeated.
		u.mayHavePublished = u.mayHavePublished || pending && answer.Attempts > 1 && !u.completesOnce()
		return wait, u.notCompleted(ctx, answer, pending)
	}
	u.mayHavePublished, u.unsettled = true, u.completesOnce()
	if err == nil || !u.completesOnce() {
		return 0, err
	}
	detail.Of(answer).Unsettled = true
	if answer.Outcome == runtime.Applied {
		return 0, fault.Because(answer, errNoResult)
	}
	return 0, err
}

// notCompleted lets a later completion go, after one that has had no effect.
func (u *partsUpload) notCompleted(ctx context.Context, failure *runtime.Error, pending bool) error {
	if u.named == nil {
		return failure
	}
	var err error
	if u.completesOnce() {
		err = u.named.Withdraw(ctx, u.mayHavePublished)
	}
	// The server may have found fault with a part, and would do so for ever.
	if invalid := failure.Status == http.StatusBadRequest || failure.Status == http.StatusUnprocessableEntity; err == nil && invalid && !pending && !u.mayHavePublished {
		err = u.named.Forget(ctx)
	}
	if err != nil {
		return err
	}
	return failure
}

// asError gives a success the form in which answers are matched.
func asError(op *descriptor.Operation, answer *response.Response) *runtime.Error {
	failure := &runtime.Error{Operation: op.ID, Status: answer.Status, Attempts: answer.Attempts}
	response.ReadEnvelope(failure, op.Errors, answer, secrets.TextsOf(answer.Secrets))
	return failure
}

// checkResult refuses a completion that speaks of other content or of another state,
// or that has no body to decode where every success that the document knows has one.
func (u *partsUpload) checkResult() error {
	c, answer := &u.Complete, &u.last
	mayBeEmpty := len(c.Operation.Replies) == 0 || slices.ContainsFunc(c.Operation.Replies, func(r descriptor.Reply) bool {
		return r.Field == "" || r.Status == strconv.Itoa(answer.Status)
	})
	var failure *runtime.Error
	switch state, stated := answer.Lookup(c.Published.At); {
	case stated && state != c.Published.Equals:
		failure = transfer.Errorf(runtime.KindProtocol, "the completion's response does not show the upload as published")
	case u.echoesOtherContent(answer), u.showsOtherContent(answer, c.ResultSize, c.ResultDigest):
		failure = errOtherContent()
		failure.Outcome = runtime.Applied
	case !mayBeEmpty && (answer.Status == http.StatusNoContent || answer.Status == http.StatusResetContent):
		failure = transfer.Errorf(runtime.KindSchema, "the completion was answered without a body")
	default:
		return nil
	}
	failure.Status, failure.Attempts = answer.Status, answer.Attempts
	detail.Of(failure).Unsettled = u.completesOnce() && failure.Outcome == runtime.Unknown
	return failure
}

// echoesOtherContent looks for the size and digest of the whole where the body of
// the opening request had them.
func (u *partsUpload) echoesOtherContent(answer *response.Response) bool {
	size, digest := u.Size.At, u.Digest
	if size.In != descriptor.InBody {
		size = descriptor.Place{}
	}
	if digest.At.In != descriptor.InBody {
		digest = descriptor.Digest{}
	}
	return u.showsOtherContent(answer, size, digest)
}

func (u *partsUpload) showsOtherContent(answer *response.Response, sizeAt descriptor.Place, digest descriptor.Digest) bool {
	text, _ := answer.Lookup(sizeAt)
	if size, ok := transfer.Whole(text); ok && size != u.source.size {
		return true
	}
	text, _ = answer.Lookup(digest.At)
	return differs(digest, text, u.source.digests[digest.Algorithm])
}

func errOtherContent() *runtime.Error {
	return transfer.Errorf(runtime.KindIntegrity, "the server has published other content than the source")
}
