package once

import (
	"context"
	"errors"
	"maps"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
)

// This file records how far an open upload has got. Its methods must not run concurrently.

var errTakenOver = errors.New("another run of the name may have completed the upload, or has gone on with it")

// TakenOver is the failure of a sender that must leave the upload to another. Fail
// gives that one some time to get the receipt.
func TakenOver() error { return fault.Barred(errTakenOver) }

// Conclude must succeed before a request that would publish the upload.
func (n *Upload) Conclude(ctx context.Context) error {
	return n.change(ctx, func(upload *entry.Upload) bool {
		changed := !upload.Concluding || upload.Spoilt
		upload.Concluding, upload.Spoilt = true, false
		return changed
	})
}

// Claim is Conclude for a request that may go only once. Of all the senders of a
// name, it succeeds for one at a time.
func (n *Upload) Claim(ctx context.Context) error {
	taken := false
	err := n.change(ctx, func(upload *entry.Upload) bool {
		taken = upload.Completing
		upload.Concluding, upload.Completing = true, true
		return !taken
	})
	if err == nil && taken {
		return TakenOver()
	}
	return err
}

// Withdraw undoes a Claim whose request has had no effect. concluding says that
// another request may still have published the upload.
func (n *Upload) Withdraw(ctx context.Context, concluding bool) error {
	return n.change(ctx, func(upload *entry.Upload) bool {
		upload.Concluding, upload.Completing = concluding, false
		return true
	})
}

// Spoil records that the last bytes were answered with an error.
func (n *Upload) Spoil(ctx context.Context) error {
	return n.change(ctx, func(upload *entry.Upload) bool {
		upload.Spoilt = true
		return true
	})
}

// Keep adds to the receipts of parts.
func (n *Upload) Keep(ctx context.Context, receipts map[int64]entry.Text) error {
	return n.change(ctx, func(upload *entry.Upload) bool {
		all := make(map[int64]entry.Text, len(upload.Receipts)+len(receipts))
		maps.Copy(all, upload.Receipts)
		maps.Copy(all, receipts)
		upload.Receipts = all
		return true
	})
}

// Forget drops the receipts of parts, so that a later run sends them again.
func (n *Upload) Forget(ctx context.Context) error {
	return n.change(ctx, func(upload *entry.Upload) bool {
		had := len(upload.Receipts) > 0
		upload.Receipts = nil
		return had
	})
}

// isCurrent reports whether the entry is still open for this very upload.
func (n *Upload) isCurrent(e *entry.Entry) bool {
	return n.isOpen(e) && e.Upload.ID == n.own.Upload.ID
}

// change stores what change makes of the upload, if it reports a difference.
func (n *Upload) change(ctx context.Context, change func(*entry.Upload) bool) error {
	current, replaced := true, false
	err := n.ledger.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		current, replaced = n.isCurrent(e), e != nil && e.State == entry.Unknown
		if current && change(e.Upload) {
			return e
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case current:
		return nil
	case replaced:
		return TakenOver()
	}
	return fault.Barred(errEndedMeanwhile)
}
