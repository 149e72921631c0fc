package receive

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

const (
	// lease is how long a process that has fallen silent still holds a delivery.
	lease = 10 * time.Second
	// wildClock is how far ahead a lease must end to be no live holder's.
	wildClock = 5 * time.Minute
	// writeLimit bounds a write that goes on after the sender has hung up.
	writeLimit = 15 * time.Second
	// newsLimit is how long a process goes on trying to record a handled delivery.
	newsLimit = time.Hour
)

var errOvertaken = errors.New("another process has taken over the delivery")

// A claim is one process's hold on a delivery in the journal. The holder extends
// it while its handler runs, so one that was killed is known by its silence.
type claim struct {
	journal runtime.Journal
	id      string
	holder  string
	blank   entry.Delivery
}

func newClaim(journal runtime.Journal, id string, blank entry.Delivery) *claim {
	return &claim{journal, id, rand.Text(), blank}
}

// around runs handle under the claim, unless the delivery is handled or held.
func (c *claim) around(ctx context.Context, handle func(context.Context) *refusal) *refusal {
	now, err := c.update(ctx, func(d *entry.Delivery) bool {
		if left := time.Until(d.Until); d.Handled || left > 0 && left < wildClock {
			return false
		}
		d.Holder, d.Until = c.holder, time.Now().UTC().Add(lease)
		return true
	})
	switch {
	case err != nil:
		return storageFailure(err)
	case now.Handled:
		return nil
	case now.Holder != c.holder:
		return twin()
	}
	if refused := c.holding(ctx, handle); refused != nil {
		// Should this fail, the lease runs out.
		_, _ = c.update(ctx, func(d *entry.Delivery) bool {
			held := d.Holder == c.holder
			d.Holder, d.Until = "", time.Time{}
			return held
		})
		return refused
	}
	refused := c.finish(ctx)
	if refused != nil {
		c.finishLater(context.WithoutCancel(ctx), time.Now().Add(newsLimit))
	}
	return refused
}

// finishLater tries again until the journal has the news. The sender's repeat may
// go to another process, which would take this one for dead.
func (c *claim) finishLater(ctx context.Context, deadline time.Time) {
	time.AfterFunc(time.Second, func() {
		if c.finish(ctx) != nil && time.Now().Before(deadline) {
			c.finishLater(ctx, deadline)
		}
	})
}

// holding extends the lease while handle runs, and cancels it if the lease is lost.
func (c *claim) holding(ctx context.Context, handle func(context.Context) *refusal) *refusal {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stop, stopped := make(chan struct{}), make(chan struct{})
	defer func() {
		close(stop)
		<-stopped
	}()
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(lease / 4):
			}
			now, err := c.update(ctx, func(d *entry.Delivery) bool {
				d.Until = time.Now().UTC().Add(lease)
				return d.Holder == c.holder
			})
			if err == nil && now.Holder != c.holder {
				cancel(errOvertaken)
				return
			}
		}
	}()
	return handle(ctx)
}

// finish records that the delivery was handled, whoever holds it by now.
func (c *claim) finish(ctx context.Context) *refusal {
	_, err := c.update(ctx, func(d *entry.Delivery) bool {
		news := !d.Handled
		d.Handled, d.Holder, d.Until = true, "", time.Time{}
		return news
	})
	if err != nil {
		return storageFailure(err)
	}
	return nil
}

// update stores the record as change leaves it, if that reports true.
func (c *claim) update(ctx context.Context, change func(*entry.Delivery) bool) (*entry.Delivery, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeLimit)
	defer cancel()
	for {
		d, err := c.try(ctx, change)
		if err == nil {
			return d, nil
		}
		if !errors.Is(err, runtime.ErrStale) || ctx.Err() != nil {
			return nil, fmt.Errorf("%s: %w", c.id, err)
		}
	}
}

func (c *claim) try(ctx context.Context, change func(*entry.Delivery) bool) (*entry.Delivery, error) {
	d := new(c.blank)
	record, err := c.journal.Load(ctx, c.id)
	if err == nil && record.Version != "" {
		d, err = entry.DecodeDelivery(c.id, record.Data)
	}
	if err != nil || !change(d) {
		return d, err
	}
	d.Changed = time.Now().UTC()
	data, err := d.Encode(c.id)
	if err == nil {
		_, err = c.journal.Swap(ctx, c.id, record.Version, data)
	}
	return d, err
}
