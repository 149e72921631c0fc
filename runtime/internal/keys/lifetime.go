package keys

import (
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
)

// This file says how long a key may go again (K7).

// outlived reports whether the server may have forgotten a key by the time that
// a request sent now arrives.
func outlived(k *descriptor.Key, firstSent time.Time) bool {
	transit := min(k.Lifetime/20, 10*time.Second)
	now := time.Now()
	// The monotonic clock stands still while a machine sleeps, and the wall clock may be set back.
	age := max(now.Sub(firstSent), now.Round(0).Sub(firstSent))
	// The clocks of machines that share a journal differ a little.
	return age >= k.Lifetime-transit || age < -min(transit, time.Second)
}

// Obstacle says why the key must not be sent after a wait, if so.
func (g *Guard) Obstacle(wait time.Duration) *runtime.Error {
	switch {
	case g.Op == nil || !g.Unclear:
		return nil
	case g.Op.Retry == descriptor.RetryNever:
		return fault.Barred(ErrSentOnce)
	case outlived(g.Op.Key, g.FirstSent), outlived(g.Op.Key, g.FirstSent.Add(-wait)):
		return fault.Barred(ErrExpired)
	}
	return nil
}

// Expired says that a request with this Try.KeySince must not go any more, if so.
func Expired(op *descriptor.Operation, keySince time.Time) *runtime.Error {
	if keySince.IsZero() || !outlived(op.Key, keySince) {
		return nil
	}
	return fault.Barred(ErrExpired)
}
