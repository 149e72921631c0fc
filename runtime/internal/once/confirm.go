package once

import (
	"context"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// Unsettled is the entry of a named call whose write may have happened, as
// Confirm works on it.
type Unsettled struct {
	ledger *ledger
	own    *entry.Entry
	// since stands in for the end of an unclear send that format 1 did not date.
	since time.Time
}

// OpenUnsettled returns the entry of a name.
func OpenUnsettled(ctx context.Context, client *send.Client, name string) (*Unsettled, *runtime.Error) {
	l := ledgerFor(client, name)
	if failure := l.load(ctx); failure != nil {
		return nil, failure
	}
	return &Unsettled{ledger: l, own: l.entry, since: time.Now()}, nil
}

// Look reads the entry again. It returns when the last send ended, which is in the
// future while one is at work; or, without ok, that another sender has settled it.
func (u *Unsettled) Look(ctx context.Context) (ended time.Time, ok bool, failure *runtime.Error) {
	if failure = u.ledger.load(ctx); failure != nil {
		return ended, false, failure
	}
	e := u.ledger.entry
	if u.own == nil || !sameCall(e, u.own) || e.State != entry.Unknown {
		return ended, false, nil
	}
	if ended = e.UnclearAt; e.Unclear && ended.IsZero() {
		ended = u.since
	}
	if last := endOfSenders(e); last.After(ended) {
		ended = last
	}
	return ended, true, nil
}

// WantsReceipt reports whether the call is known to have happened, and lacks a
// receipt for another reason than that it was pruned or settled.
func (u *Unsettled) WantsReceipt() bool {
	return u.own != nil && u.own.State == entry.Applied && u.own.Receipt == nil && !u.own.Closed
}

// Free ends the entry as one that had no effect, unless it has changed since Look.
func (u *Unsettled) Free(ctx context.Context) (freed bool, failure *runtime.Error) {
	e := u.ledger.entry.Clone()
	e.Finish(entry.Rejected, time.Now().UTC())
	if failure = u.ledger.store(ctx, e); failure == errOvertaken {
		return false, nil
	}
	return failure == nil, failure
}

// Keep records that the write was found to have happened, and reports whether its
// receipt is stored. found is nil where it must not be.
func (u *Unsettled) Keep(ctx context.Context, found *response.Response) bool {
	if u.own == nil {
		return false
	}
	// While the func was looking, a rival may have sent the request under a new key.
	if u.ledger.load(ctx) == nil && u.ledger.entry != nil && u.ledger.entry.Digest == u.own.Digest {
		u.own = u.ledger.entry
	}
	if found == nil {
		u.ledger.succeed(ctx, u.own, nil)
		return false
	}
	receipt := receiptOf(*found, nil)
	receipt.Confirmed = true
	return u.ledger.keep(ctx, u.own, *found, receipt)
}
