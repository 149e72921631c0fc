package uploads

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

const defaultParallel = 4

// inParts is the protocol of numbered parts of one size.
type inParts struct{ *descriptor.Parts }

// fill returns the value for the slot, unless that is nowhere.
func fill(s descriptor.Slot, text string) []request.Value {
	if s.At.In == 0 {
		return nil
	}
	if number := runtime.RawJSON(text); s.Number && number.Kind() == '0' && number.IsValid() {
		return []request.Value{{At: s.At, Value: number}}
	}
	return []request.Value{{At: s.At, Value: text}}
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func (p inParts) opening(j *job) send.Step {
	return send.Step{Values: append(fill(p.Size, decimal(j.source.size)), fill(p.SHA256, j.source.digest.String())...)}
}

func (inParts) publishesOnOpening(*job) bool { return false }

func (p inParts) identify(opened *response.Response) (string, error) {
	id, _ := opened.Lookup(p.UploadID)
	if id == "" {
		return "", transfer.Unusable(opened, p.UploadID, "upload id")
	}
	return id, nil
}

func (p inParts) step(j *job, step descriptor.Step, repeat verdict.Repeat, values ...request.Value) send.Step {
	var all []request.Value
	if j.source != nil {
		// Path values pass on, also those that the upload filled in itself.
		all = slices.DeleteFunc(p.opening(j).Values, func(v request.Value) bool { return v.At.In != descriptor.InPath })
	}
	return transfer.Step(j.session, step.Request, repeat, slices.Concat(all, fill(step.UploadID, j.id), values)...)
}

func (p inParts) deletion(j *job) (send.Step, error) {
	if p.Abort.Operation == nil {
		return send.Step{}, transfer.Invalidf("the API's x-tenaz-upload has no abort")
	}
	return p.step(j, p.Abort, verdict.RepeatAlways), nil
}

func (p inParts) finish(ctx context.Context, j *job, opened *response.Response, result any) error {
	var held holding
	var err error
	switch {
	case opened != nil:
		held.partSize, err = p.partSizeIn(opened, p.PartSize)
	case p.Status.Operation == nil && j.named != nil && j.named.PartSize > 0:
		// With no one to ask, every part goes again unless all are known to have gone.
		held.partSize, held.published = j.named.PartSize, j.named.Concluding && j.source.size > 0
	default:
		held, err = p.askStatus(ctx, j)
	}
	if err != nil {
		return err
	}
	if err := p.sendMissing(ctx, j, held); err != nil {
		return err
	}
	if err := j.source.checkUnchanged(ctx); err != nil {
		return err
	}
	complete := p.step(j, p.Complete, verdict.RepeatAlways)
	complete.Result, complete.KeepBody, j.concluding = result, true, true
	if j.last, err = j.publish(ctx, complete); err != nil {
		return err
	}
	if failure := p.checkReceipt(&j.last, j.source); failure != nil {
		failure.Status, failure.Attempts = j.last.Status, j.last.Attempts
		return failure
	}
	return nil
}

// checkReceipt refuses a completion that speaks of other content, or that has no
// body to decode where every success that the document knows has one.
func (p inParts) checkReceipt(answer *response.Response, source *source) *runtime.Error {
	if p.namesOtherContent(answer, source) {
		failure := errOtherContent()
		failure.Outcome = runtime.Applied
		return failure
	}
	replies := p.Complete.Operation.Replies
	mayBeEmpty := len(replies) == 0 || slices.ContainsFunc(replies, func(r descriptor.Reply) bool {
		return r.Field == "" || r.Status == strconv.Itoa(answer.Status)
	})
	if mayBeEmpty || answer.Status != http.StatusNoContent && answer.Status != http.StatusResetContent {
		return nil
	}
	return transfer.Errorf(runtime.KindSchema, "the completion was answered without a body")
}

func (p inParts) partSizeIn(answer *response.Response, at descriptor.Place) (int64, error) {
	if at.In == 0 {
		return p.FixedPartSize, nil
	}
	return transfer.Count(answer, at, 1, "part size")
}

// sendMissing sends nothing before every stored part has proved to be the source's.
func (p inParts) sendMissing(ctx context.Context, j *job, held holding) error {
	parts := division{j.source.size, held.partSize}
	if err := held.compare(ctx, j, parts); err != nil {
		return err
	}
	if held.published {
		j.advance(j.source.size)
		return nil
	}
	var stored int64
	for n := range held.parts {
		offset, end := parts.bounds(n)
		stored += end - offset
	}
	j.advance(stored)
	return j.forEach(ctx, parts.count(), func(ctx context.Context, n int64) error {
		if _, ok := held.parts[n]; ok {
			return nil
		}
		return p.sendPart(ctx, j, parts, n)
	})
}

func (p inParts) sendPart(ctx context.Context, j *job, parts division, n int64) error {
	offset, end := parts.bounds(n)
	values := fill(p.Part.Index, decimal(p.Part.FirstIndex+n))
	if p.Part.SHA256.At.In != 0 {
		digest, err := j.source.digestOf(ctx, offset, end)
		if err != nil {
			return err
		}
		values = append(values, fill(p.Part.SHA256, digest.String())...)
	}
	step := p.step(j, p.Part.Step, verdict.RepeatPart, values...)
	step.Body = j.source.body(offset, end, "")
	if j.source.size == 0 {
		return p.sendEmptyPart(ctx, j, step)
	}
	if _, err := j.session.Run(ctx, step); err != nil {
		return err
	}
	j.session.Transferred(end - offset)
	j.advance(end - offset)
	return nil
}

// sendEmptyPart sends the one part of an empty source. That may publish the
// upload, which then refuses it.
func (p inParts) sendEmptyPart(ctx context.Context, j *job, step send.Step) error {
	if p.Status.Operation != nil {
		step.BeforeRepeat = func(ctx context.Context, _ *runtime.Error) (bool, error) {
			held, err := p.askStatus(ctx, j)
			return held.published, err
		}
	}
	_, err := j.publish(ctx, step)
	failure, ok := errors.AsType[*runtime.Error](err)
	if err == nil || ok && j.mayHavePublished && p.Status.Operation == nil && failure.Status == http.StatusConflict {
		j.advance(0)
		return nil // completion will tell
	}
	return err
}

func (s *source) digestOf(ctx context.Context, offset, end int64) (transfer.Digest, error) {
	if end-offset == s.size {
		return s.digest, nil
	}
	sum, err := s.sum(ctx, sha256.New(), offset, end)
	return transfer.Digest(sum), err
}

// division cuts a source into parts, numbered from 0. An empty one has one part.
type division struct{ size, partSize int64 }

func (d division) count() int64 { return max(d.size-1, 0)/d.partSize + 1 }

func (d division) bounds(n int64) (offset, end int64) {
	offset = n * d.partSize
	return offset, offset + min(d.partSize, d.size-offset)
}

// forEach runs work for 0 to count-1, several at once, until one fails.
func (j *job) forEach(ctx context.Context, count int64, work func(context.Context, int64) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		failed  sync.Once
		first   error
	)
	for range min(count, int64(cmp.Or(j.session.Transfer().Parallel, defaultParallel))) {
		workers.Go(func() {
			for n := next.Add(1) - 1; n < count; n = next.Add(1) - 1 {
				if err := work(ctx, n); err != nil {
					failed.Do(func() { first = err })
					cancel()
					return
				}
			}
		})
	}
	workers.Wait()
	return first
}
