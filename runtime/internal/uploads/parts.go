package uploads

import (
	"context"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/once"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// inParts is the protocol of parts of one size.
type inParts struct{ *descriptor.Parts }

// partsUpload is the conversation about one open upload.
type partsUpload struct {
	inParts
	*job
	handle   handle
	division division // has no part size until that is known
	resumed  bool     // an earlier call may have worked on the upload
	urls     signedURLs
	receipts receipts
}

// fill returns the value for the slot, unless that is nowhere.
func fill(s descriptor.Slot, text string) []request.Value {
	if s.At.In == 0 {
		return nil
	}
	return []request.Value{request.InSlot(s, text)}
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// listsParts reports whether the completion wants the receipts of the parts.
func (p inParts) listsParts() bool { return p.Complete.Parts.In != 0 }

func (p inParts) isPresigned() bool { return p.Part.URLs.In != 0 || p.Part.URL.In != 0 }

// keepsReceipts reports whether the client is the one to know which parts are stored.
func (p inParts) keepsReceipts() bool { return p.listsParts() || p.isPresigned() }

func (p inParts) algorithms() []string {
	return []string{p.Digest.Algorithm, p.Complete.Digest.Algorithm, p.Complete.ResultDigest.Algorithm}
}

func (p inParts) opening(j *job) send.Step {
	count := division{j.source.size, p.fixedPartSize(j)}.count()
	return send.Step{Values: slices.Concat(
		fill(p.Size, decimal(j.source.size)), fillDigest(p.Digest, j.source.digests[p.Digest.Algorithm]), fill(p.PartCount, decimal(count)),
	)}
}

func (inParts) publishesOnOpening(*job) bool { return false }

func (p inParts) about(j *job) *partsUpload {
	return &partsUpload{inParts: p, job: j, handle: p.handleOf(j.id)}
}

func (u *partsUpload) step(step descriptor.Step, repeat verdict.Repeat, values ...request.Value) (send.Step, error) {
	var inherited []request.Value
	if u.source != nil {
		// Path values pass on, also those that the upload filled in itself.
		inherited = slices.DeleteFunc(u.opening(u.job).Values, func(v request.Value) bool { return v.At.In != descriptor.InPath })
	}
	own, err := u.handle.values(step)
	return transfer.Step(u.session, step.Request, repeat, slices.Concat(inherited, own, values)...), err
}

// run makes a step that has no body to stream and no result to fill.
func (u *partsUpload) run(ctx context.Context, step descriptor.Step, repeat verdict.Repeat, values ...request.Value) (*response.Response, error) {
	prepared, err := u.step(step, repeat, values...)
	if err != nil {
		return nil, err
	}
	answer, err := u.session.Run(ctx, prepared)
	return &answer, err
}

func (p inParts) deletion(j *job) (send.Step, error) {
	if p.Abort.Operation == nil {
		return send.Step{}, fault.Invalid("the API's x-tenaz-upload has no abort")
	}
	return p.about(j).step(p.Abort, verdict.RepeatAlways)
}

func (p inParts) finish(ctx context.Context, j *job, opened *response.Response, result any) error {
	u := p.about(j)
	u.resumed, u.division.size = opened == nil, j.source.size
	// Releases that knew no claim recorded only that they had concluded.
	if j.named != nil && u.completesOnce() && (j.named.Completing || j.named.Concluding && !u.partMayPublish()) {
		j.unsettled = true
		return once.TakenOver()
	}
	if _, err := u.handle.values(p.Complete.Step); err != nil {
		return err
	}
	held, err := u.survey(ctx)
	if err != nil {
		return err
	}
	if j.unsettled && !held.published {
		return fault.New(runtime.KindInvalid, runtime.Unknown, runtime.ErrUnsettled)
	}
	if err := u.sendMissing(ctx, held); err != nil {
		return err
	}
	if err := j.source.checkUnchanged(ctx); err != nil {
		return err
	}
	return u.complete(ctx, held.published, result)
}

// survey finds out how the source is divided, and what the server holds of it.
func (u *partsUpload) survey(ctx context.Context) (held holding, err error) {
	switch {
	case !u.resumed:
	case u.Status.Operation != nil:
		held, err = u.askStatus(ctx)
		u.division.partSize, u.unseen = held.partSize, u.unseen && !held.open
		return held, err
	case u.keepsReceipts():
	case u.named != nil && u.named.PartSize > 0:
		// With no one to ask, every part goes again unless all are known to have gone.
		held.published = u.named.Concluding && u.source.size > 0
	default:
		return held, fault.Invalid("the API's x-tenaz-upload has no status, so an upload cannot be resumed")
	}
	u.division.partSize, err = u.partSize(ctx)
	return held, err
}

// partSize returns the size of a part, where status does not tell it.
func (u *partsUpload) partSize(ctx context.Context) (int64, error) {
	switch {
	case u.division.partSize > 0:
		return u.division.partSize, nil
	case u.answer != nil:
		return u.partSizeOnOpening(u.job, u.answer)
	case u.named != nil && u.named.PartSize > 0:
		return u.named.PartSize, nil
	case u.PartSize.In == 0:
		return u.fixedPartSize(u.job), nil
	case u.handle.partSize > 0:
		return u.handle.partSize, nil
	case u.Describe.Operation == nil:
		return 0, errPartOfID
	}
	answer, err := u.run(ctx, u.Describe.Step, verdict.RepeatAlways)
	if err != nil {
		return 0, err
	}
	return transfer.Count(answer, u.Describe.PartSize, 1, "part size")
}

func (p inParts) partSizeOnOpening(j *job, opened *response.Response) (int64, error) {
	if urls := valueAt(opened, p.Part.URLs); urls != nil && urls.Kind() != '[' {
		return max(j.source.size, 1), nil
	}
	if p.PartSize.In == 0 {
		return p.fixedPartSize(j), nil
	}
	return transfer.Count(opened, p.PartSize, 1, "part size")
}

func (p inParts) fixedPartSize(j *job) int64 {
	switch {
	case p.FixedPartSize == 0:
		return max(j.source.size, 1)
	case p.MaxParts == 0:
		return p.FixedPartSize
	}
	return max(p.FixedPartSize, (j.source.size-1)/p.MaxParts+1)
}

// sendMissing sends nothing before every stored part has proved to be the source's,
// and every other has a way to go.
func (u *partsUpload) sendMissing(ctx context.Context, held holding) error {
	if err := u.compare(ctx, held); err != nil {
		return err
	}
	u.gatherReceipts(held)
	if held.published {
		u.advance(u.source.size)
		return nil
	}
	if err := u.gatherURLs(); err != nil {
		return err
	}
	var stored int64
	for n := range u.receipts.all {
		offset, end := u.division.bounds(n)
		stored += end - offset
	}
	u.advance(stored)
	err := u.forEach(ctx, u.division.count(), func(ctx context.Context, n int64) error {
		if u.receipts.of(n) != nil {
			return nil
		}
		return u.sendPart(ctx, n)
	})
	if unsaved := u.receipts.save(ctx); err == nil {
		return unsaved
	}
	return err
}
