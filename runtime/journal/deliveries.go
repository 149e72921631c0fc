package journal

import (
	"context"
	"errors"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// deliveriesStay is how long a delivery stays handled however it is pruned. A
// short age for receipts must not let a sender's repeat be handled again.
const deliveriesStay = 30 * 24 * time.Hour

// Remover is a journal from which [Prune] can delete old webhook deliveries. The
// journals of this package are. In any other, a small record of each stays.
type Remover interface {
	// Remove deletes the record under id if it still has the given version, and
	// otherwise returns runtime.ErrStale. It may return errors.ErrUnsupported.
	Remove(ctx context.Context, id, version string) error
}

var errNoDelivery = errors.New("only a delivery's record may be removed")

func remove(ctx context.Context, j runtime.Journal, id, version string) error {
	if remover, ok := j.(Remover); ok {
		return remover.Remove(ctx, id, version)
	}
	return errors.ErrUnsupported
}

// pruneDelivery reports whether it changed the record, or tried to.
func pruneDelivery(ctx context.Context, j runtime.Journal, record runtime.Record, d *entry.Delivery, before time.Time) (bool, error) {
	if !d.Changed.Before(before) {
		return false, nil
	}
	if time.Since(d.Changed) > deliveriesStay {
		if err := remove(ctx, j, record.ID, record.Version); !errors.Is(err, errors.ErrUnsupported) {
			return true, withID(record.ID, err)
		}
	}
	if !d.Handled || d.ID == "" {
		return false, nil
	}
	d.Account, d.ID = "", ""
	data, err := d.Encode(record.ID)
	if err == nil {
		_, err = j.Swap(ctx, record.ID, record.Version, data)
	}
	return true, withID(record.ID, err)
}
