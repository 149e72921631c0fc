package uploads

import (
	"context"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/once"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
)

// noReceipt marks a stored part where the server gives nothing for one.
var noReceipt = runtime.RawJSON("true")

func isBlank(receipt runtime.RawJSON) bool {
	return receipt == nil || string(receipt) == `""` || string(receipt) == "{}"
}

// A journal rewrites an entry whole. So that this does not come to the square of
// the parts, receipts past cheapEntry bytes are written only after contentPerByte
// times as much content. With parts of 8 MiB that is still after each, up to 1 MiB of receipts.
const (
	cheapEntry     = 64 << 10
	contentPerByte = 8
)

// receipts says which parts are stored, and what the server gave for each.
type receipts struct {
	journal *once.Upload // or nil
	saving  sync.Mutex   // parts that end meanwhile share the next write

	mu      sync.Mutex
	all     map[int64]runtime.RawJSON
	size    int64 // of all, roughly as stored
	unsaved map[int64]entry.Text
	atRisk  int64 // bytes of the unsaved parts
}

// gatherReceipts starts with what status and the journal know.
func (u *partsUpload) gatherReceipts(held holding) {
	r := &u.receipts
	r.all = map[int64]runtime.RawJSON{}
	if u.named != nil && u.keepsReceipts() {
		r.journal = u.named
		for n, receipt := range u.named.Receipts {
			// Status has the last word on what is there.
			_, stored := held.parts[n]
			if n >= 0 && n < u.division.count() && (stored || held.published || u.Status.Operation == nil) {
				r.put(n, runtime.RawJSON(receipt))
			}
		}
	}
	for n, stored := range held.parts {
		if stored.receipt != nil {
			r.put(n, stored.receipt)
		}
	}
}

func (r *receipts) put(n int64, receipt runtime.RawJSON) {
	const framing = 16
	r.all[n] = receipt
	r.size += int64(len(receipt)) + framing
}

func (r *receipts) of(n int64) runtime.RawJSON {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.all[n]
}

// add notes a stored part. A receipt that echoes what was secret in its request
// stays out of the journal.
func (r *receipts) add(ctx context.Context, p *part, receipt runtime.RawJSON, sent []secrets.Secret) error {
	r.mu.Lock()
	r.put(p.n, receipt)
	if r.journal != nil && !secrets.AnyIn(string(receipt), sent) {
		if r.unsaved == nil {
			r.unsaved = map[int64]entry.Text{}
		}
		r.unsaved[p.n] = entry.Text(receipt)
		r.atRisk += p.end - p.offset
	}
	due := r.size <= cheapEntry || r.atRisk >= contentPerByte*r.size
	r.mu.Unlock()
	if !due {
		return nil
	}
	return r.save(ctx)
}

// save returns once the journal has every receipt so far.
func (r *receipts) save(ctx context.Context) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.mu.Lock()
	batch := r.unsaved
	r.unsaved, r.atRisk = nil, 0
	r.mu.Unlock()
	if batch == nil {
		return nil
	}
	return r.journal.Keep(ctx, batch)
}
