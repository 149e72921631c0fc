package once

import (
	"context"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// This file lets a sender show that it is still at work (J8). It holds a lease in
// its entry and extends it, so one that was killed is known by its silence.

// leaseFor keeps the wait for a killed sender in proportion to Quiet.
func leaseFor(retry settings.Retry) time.Duration {
	return min(max(retry.Quiet, time.Second), rivalPatience)
}

func (l *ledger) until() time.Time {
	if l.lease == 0 {
		return time.Time{}
	}
	return time.Now().UTC().Add(l.lease)
}

// hasLapsed reports whether this sender's lease, as last seen, is half gone.
func (l *ledger) hasLapsed() bool {
	return l.lease > 0 && l.entry != nil && slices.ContainsFunc(l.entry.Senders, func(s entry.Sender) bool {
		return s.ID == l.sender && time.Until(s.Until) < l.lease/2
	})
}

func (l *ledger) extend(ctx context.Context) *runtime.Error {
	return l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if e == nil || !e.Extend(l.sender, l.until()) {
			return nil
		}
		return e
	})
}

// keepAlive extends the lease until stop returns. Most calls end before its first write.
func (l *ledger) keepAlive(ctx context.Context) (stop func()) {
	view := *l // the call goes on changing its own
	stopped, done := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(l.lease/4, func() {
		defer close(done)
		for {
			_ = view.extend(ctx) // the next may succeed, and the call's own end reports the journal
			select {
			case <-stopped:
				return
			case <-time.After(view.lease / 4):
			}
		}
	})
	return func() {
		if close(stopped); !timer.Stop() {
			<-done
		}
	}
}

// endOfSenders returns when the last sender of an entry may be taken for ended.
func endOfSenders(e *entry.Entry) (end time.Time) {
	for _, sender := range e.Senders {
		until := sender.Until
		if until.IsZero() {
			until = sender.Since.Add(rivalPatience) // format 1 has no leases
		}
		if until.After(end) {
			end = until
		}
	}
	return end
}
