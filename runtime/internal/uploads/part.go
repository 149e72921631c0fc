package uploads

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// part is one part on its way.
type part struct {
	n, offset, end int64
	digest         []byte          // or nil
	found          runtime.RawJSON // its receipt, where status gave it
}

// partMayPublish reports whether the source is one empty part, on which a server may publish it.
func (u *partsUpload) partMayPublish() bool { return u.source.size == 0 && !u.keepsReceipts() }

func (u *partsUpload) sendPart(ctx context.Context, n int64) (err error) {
	p := &part{n: n}
	p.offset, p.end = u.division.bounds(n)
	if p.digest, err = u.source.digestOf(ctx, u.Part.Digest.Algorithm, p.offset, p.end); err != nil {
		return err
	}
	var answer response.Response
	switch {
	case u.partMayPublish():
		return u.sendEmptyPart(ctx, p)
	case u.isPresigned():
		answer, err = u.putToURL(ctx, p)
	default:
		var step send.Step
		if step, err = u.partStep(p); err == nil {
			answer, err = u.store(ctx, p, step)
		}
	}
	if err != nil {
		return err
	}
	receipt, err := u.receiptIn(ctx, p, &answer)
	if err != nil {
		return err
	}
	u.session.Transferred(p.end - p.offset)
	if err := u.receipts.add(ctx, p, receipt, answer.Secrets); err != nil {
		return err
	}
	u.advance(p.end - p.offset)
	return nil
}

// valuesOf returns what a request says of a part.
func (u *partsUpload) valuesOf(p *part) []request.Value {
	span := fmt.Sprintf("bytes %d-%d/%d", p.offset, p.end-1, u.source.size)
	if u.source.size == 0 {
		span = "bytes */0"
	}
	return slices.Concat(
		fill(u.Part.Index, decimal(u.Part.FirstIndex+p.n)), fillDigest(u.Part.Digest, p.digest),
		fill(u.Part.Offset, decimal(p.offset)), fill(u.Part.Range, span),
	)
}

func (u *partsUpload) partStep(p *part) (send.Step, error) {
	step, err := u.step(u.Part.Step, verdict.RepeatPart, u.valuesOf(p)...)
	step.Body = u.source.body(p.offset, p.end, "")
	step.Body.Member = u.Part.Content.Name
	return step, err
}

// refusalsOfAStoredPart are how a server refuses a part that it has already.
var refusalsOfAStoredPart = []int{http.StatusConflict, http.StatusRequestedRangeNotSatisfiable}

// store sends a part. Where status can show that it has arrived, it is looked for
// before each repeat and after a refusal.
func (u *partsUpload) store(ctx context.Context, p *part, step send.Step) (response.Response, error) {
	if !u.statusFindsParts() {
		return u.session.Run(ctx, step)
	}
	if u.resumed {
		step.Busy = refusalsOfAStoredPart
	}
	step.BeforeRepeat = func(ctx context.Context, last *runtime.Error) (bool, error) {
		if hadNoEffect(last) && !slices.Contains(refusalsOfAStoredPart, last.Status) {
			return false, nil
		}
		// The earlier try may arrive, or be listed, only after this look.
		step.Busy = refusalsOfAStoredPart
		return u.lookFor(ctx, p)
	}
	answer, failure := u.session.RunStep(ctx, &step)
	if failure == nil {
		return answer, nil
	}
	if failure.Kind == runtime.KindAPI && slices.Contains(refusalsOfAStoredPart, failure.Status) {
		if found, err := u.lookFor(ctx, p); found || err != nil {
			return response.Response{}, err
		}
	}
	return response.Response{}, failure
}

// lookFor asks status for a part, and takes its receipt if it is the source's.
func (u *partsUpload) lookFor(ctx context.Context, p *part) (bool, error) {
	held, err := u.askStatus(ctx)
	stored, ok := held.parts[p.n]
	if err != nil || !ok || stored.receipt == nil {
		return false, err
	}
	if err := u.checkStored(ctx, p.n, stored); err != nil {
		return false, err
	}
	p.found = stored.receipt
	return true, nil
}

func (u *partsUpload) receiptIn(ctx context.Context, p *part, answer *response.Response) (runtime.RawJSON, error) {
	switch {
	case p.found != nil:
		return p.found, nil
	case u.Part.Receipt.In == 0:
		return noReceipt, nil
	}
	receipt := valueAt(answer, u.Part.Receipt)
	if isBlank(receipt) {
		return nil, transfer.Unusable(answer, u.Part.Receipt, "receipt for a part")
	}
	// A receipt that is a whole item of status has the digest where that has it.
	shown := u.Status.PartDigest
	if shown.At.In == 0 || u.Status.PartReceipt != (descriptor.Place{In: descriptor.InBody}) {
		return receipt, nil
	}
	var err error
	if shown.Algorithm != u.Part.Digest.Algorithm {
		p.digest, err = u.source.digestOf(ctx, shown.Algorithm, p.offset, p.end)
	}
	if text, _ := wire.Text(wire.Find(receipt, shown.At.Name)); err == nil && differs(shown, text, p.digest) {
		err = errOtherPart(p.offset)
	}
	return receipt, err
}

// sendEmptyPart sends the one part of an empty source. That may publish the
// upload, which then refuses it.
func (u *partsUpload) sendEmptyPart(ctx context.Context, p *part) error {
	step, err := u.partStep(p)
	if err != nil {
		return err
	}
	if u.Status.Operation != nil {
		step.BeforeRepeat = func(ctx context.Context, _ *runtime.Error) (bool, error) {
			held, err := u.askStatus(ctx)
			u.unseen = u.unseen && !held.open
			return held.published, err
		}
	}
	_, err = u.publish(ctx, step)
	failure, ok := errors.AsType[*runtime.Error](err)
	if err == nil || ok && u.mayHavePublished && u.Status.Operation == nil && failure.Status == http.StatusConflict {
		u.advance(0)
		return nil // completion will tell
	}
	return err
}
