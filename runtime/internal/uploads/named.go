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
	j.named, err = once.OpenUpload(ctx, j.session, once.Opening{
		Step: j.protocol.opening(j), Content: j.source.digest.String(), Publishes: j.protocol.publishesOnOpening(j), Identify: j.handle,
	})
	if err != nil {
		return err
	}
	j.id, j.key, j.opened = j.named.ID, j.named.Key, true
	if j.named.Done() {
		return nil
	}
	opened := j.ifEmpty(j.named.Opened)
	// The journal knows whether an earlier call got as far as publishing.
	j.unseen, j.mayHavePublished = j.unseen && j.session.Resumed(), j.named.Concluding
	return j.protocol.finish(ctx, j, opened, result)
}

func (j *job) handle(opened *response.Response) (handle once.Handle, err error) {
	handle.ID, err = j.protocol.identify(opened)
	if parts, ok := j.protocol.(inParts); ok && err == nil && parts.Status.Operation == nil {
		handle.PartSize, err = parts.partSizeIn(opened, parts.PartSize)
	}
	return handle, err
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
