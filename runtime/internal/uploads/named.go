package uploads

import (
	"context"
	"errors"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/once"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
)

// sendNamed is send under runtime.Once. Its end is for record to store.
func (j *job) sendNamed(ctx context.Context, result any) (err error) {
	opening := once.Opening{
		Step: j.protocol.opening(j), Content: j.source.identity(), Publishes: j.protocol.publishesOnOpening(j), Identify: j.toKeep,
	}
	if j.named, err = once.OpenUpload(ctx, j.session, opening); err != nil {
		return err
	}
	if err = j.finishNamed(ctx, result); !errors.Is(err, errNoURLs) || j.answer != nil {
		return err
	}
	// The signed URLs went with the run that had them.
	j.id = ""
	if j.named, err = j.named.Reopen(ctx, opening); err != nil {
		return err
	}
	if err = j.finishNamed(ctx, result); errors.Is(err, errNoURLs) && j.answer == nil {
		return once.TakenOver()
	}
	return err
}

func (j *job) finishNamed(ctx context.Context, result any) error {
	j.id, j.key, j.opened, j.answer = j.named.ID, j.named.Key, true, j.named.Opened
	if j.named.Done() {
		return nil
	}
	opened := j.ifEmpty(j.named.Opened)
	// The journal knows whether an earlier call got as far as publishing.
	j.unseen, j.mayHavePublished = j.unseen && j.session.Resumed(), j.named.Concluding
	return j.protocol.finish(ctx, j, opened, result)
}

// toKeep returns what the journal keeps of the opening response.
func (j *job) toKeep(opened *response.Response) (kept once.Handle, err error) {
	kept.ID, err = j.protocol.identify(opened)
	if p, ok := j.protocol.(inParts); ok && err == nil && (p.Status.Operation == nil || p.keepsReceipts() || p.Describe.Operation != nil) {
		kept.PartSize, err = p.partSizeOnOpening(j, opened)
	}
	return kept, err
}

// record stores how a named upload ended, and returns how the call ends: well,
// if any sender has got the receipt.
func (j *job) record(ctx context.Context, err error, result any) error {
	switch {
	case j.named == nil:
		return err
	case err != nil:
		if err = j.named.Fail(ctx, err, errors.Is(err, ErrExpired)); !j.named.Done() {
			return err
		}
	case !j.named.Done():
		j.named.Succeed(ctx, j.last)
		return nil
	}
	j.advance(j.source.size - j.done)
	return j.protocol.replay(j, result)
}

func (p inParts) replay(j *job, result any) error {
	_, err := j.named.Receipt(p.Complete.Operation, result)
	return err
}

func (tus) replay(j *job, result any) error {
	meta, err := j.named.Receipt(&descriptor.Operation{}, nil)
	setReceipt(result, meta, j.id)
	return err
}
