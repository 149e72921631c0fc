package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// Entry describes one named call. It holds no part of a request or response.
type Entry struct {
	// ID is where the journal keeps the entry; in a folder, the file ID.entry.
	ID        string
	Account   string
	Name      string
	Operation string
	Server    string
	Key       string
	// UploadID is set where the name is that of an upload that has been opened.
	// For tus it is a URL, which may be all that is needed to write to it.
	UploadID string
	Outcome  runtime.Outcome
	// Status is that of the receipt, or 0 where none is kept.
	Status    int
	FirstSent time.Time
	// Expires is when the server may have forgotten Key. A call that is still
	// Unknown by then is not sent again, and waits for [Settle].
	Expires time.Time
	// Ended is zero while Outcome is Unknown.
	Ended time.Time
}

// List yields the entries of every account, in no particular order. One that
// cannot be read yields an error and an Entry with only its ID, and the list
// goes on. Webhook deliveries are not listed.
func List(ctx context.Context, j runtime.Journal) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for record, err := range j.Scan(ctx, "") {
			if entry.IsDelivery(record.ID) {
				continue
			}
			listed := Entry{ID: record.ID}
			e, err := decode(record, err)
			if err == nil {
				listed = describe(record.ID, e)
			}
			if !yield(listed, err) {
				return
			}
		}
	}
}

func describe(id string, e *entry.Entry) Entry {
	described := Entry{
		ID: id, Account: string(e.Account), Name: string(e.Name),
		Operation: string(e.Operation), Server: string(e.Server), Key: string(e.Key),
		Outcome: e.Outcome(), FirstSent: e.FirstSent, Expires: e.Expires, Ended: e.Ended,
	}
	if e.Upload != nil {
		described.UploadID = string(e.Upload.ID)
	}
	if e.Receipt != nil {
		described.Status = e.Receipt.Status
	}
	return described
}

// Settle records what a person has found out about a call that is Unknown, or
// whose entry is damaged. After runtime.Applied the name is done, and nothing is
// sent for it again. After runtime.Rejected it is free, and its next call gets a
// new key.
//
// Settling an entry as it already ended changes nothing, and settling it
// otherwise is an error. So is a name without an entry.
func Settle(ctx context.Context, j runtime.Journal, account, name string, outcome runtime.Outcome) error {
	state, ok := map[runtime.Outcome]entry.State{runtime.Applied: entry.Applied, runtime.Rejected: entry.Rejected}[outcome]
	if !ok {
		return errors.New("journal: an entry is settled as Applied or as Rejected")
	}
	id := entry.ID(account, name)
	for {
		record, err := j.Load(ctx, id)
		if err == nil && record.Version == "" {
			return fmt.Errorf("journal: account %q has no entry named %q", account, name)
		}
		e, err := decode(record, err)
		switch {
		case errors.Is(err, entry.ErrDamaged) || errors.Is(err, errUnsealable):
			e = &entry.Entry{Account: entry.Text(account), Name: entry.Text(name)}
		case err != nil:
			return err
		case e.State == state || e.State == entry.NotSent && state == entry.Rejected:
			return nil
		case e.State != entry.Unknown:
			return fmt.Errorf("journal: %q has already ended as %s", name, e.State)
		}
		e.Finish(state, time.Now().UTC())
		e.Closed = true
		if err := store(ctx, j, record, e); !errors.Is(err, runtime.ErrStale) {
			return err
		}
	}
}

// Prune drops the receipts of the calls that succeeded before the given time,
// and returns how many. Their names stay done: a call under one sends nothing,
// and fails with the outcome Applied. No other call is touched.
//
// It also prunes, and counts, the webhook deliveries from before that time. One that
// is older than 30 days is forgotten; a younger one stays handled, and loses its id.
//
// Prune goes on past an entry that it cannot read, and then returns the first such error.
func Prune(ctx context.Context, j runtime.Journal, before time.Time) (int, error) {
	var pruned int
	var unreadable error
	for record, err := range j.Scan(ctx, "") {
		var tried bool
		if err == nil {
			tried, err = prune(ctx, j, record, before)
		} else {
			err = withID(record.ID, err)
		}
		switch {
		case !tried:
			unreadable = cmp.Or(unreadable, err)
		case err == nil:
			pruned++
		case !errors.Is(err, runtime.ErrStale):
			return pruned, err
		}
	}
	return pruned, unreadable
}

// prune reports whether it changed the record, or tried to.
func prune(ctx context.Context, j runtime.Journal, record runtime.Record, before time.Time) (bool, error) {
	if entry.IsDelivery(record.ID) {
		d, err := entry.DecodeDelivery(record.ID, record.Data)
		if err != nil {
			return false, withID(record.ID, err)
		}
		return pruneDelivery(ctx, j, record, d, before)
	}
	e, err := decode(record, nil)
	if err != nil || e.State != entry.Applied || e.Closed || !e.Ended.Before(before) {
		return false, err
	}
	e.Receipt, e.Closed = nil, true
	return true, store(ctx, j, record, e)
}

// decode takes the results of a Load or Scan.
func decode(record runtime.Record, err error) (*entry.Entry, error) {
	var e *entry.Entry
	if err == nil {
		e, err = entry.Decode(record.ID, record.Data)
	}
	return e, withID(record.ID, err)
}

func store(ctx context.Context, j runtime.Journal, old runtime.Record, e *entry.Entry) error {
	data, err := e.Encode()
	if err == nil {
		_, err = j.Swap(ctx, old.ID, old.Version, data)
	}
	return withID(old.ID, err)
}

func withID(id string, err error) error {
	switch {
	case err == nil:
		return nil
	case id == "":
		return fmt.Errorf("journal: %w", err)
	}
	return fmt.Errorf("journal: %s: %w", id, err)
}
