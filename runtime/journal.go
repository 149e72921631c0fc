package runtime

import (
	"context"
	"errors"
	"iter"
)

// Journal is the stable storage behind [Once]: a map from ids to opaque
// records that changes only by compare-and-swap. Nothing is held between two
// of its methods, so a process that dies blocks no one.
//
// Package journal has the usual implementations, and tenaztest.TestJournal
// checks any other. An id is at most 80 characters of [0-9a-f-]. All methods
// must be safe for concurrent use, also from several processes.
type Journal interface {
	// Load returns the record under id. Its Version is empty if, and only if,
	// there is none: a record that exists but cannot be read is an error.
	Load(ctx context.Context, id string) (Record, error)

	// Swap stores data under id if the record there still has the given
	// version, which is empty for no record, and returns the new version.
	// Otherwise it returns [ErrStale]. It succeeds only once data would survive
	// a loss of power. After any error the record is either as it was or data,
	// and the caller loads it again to learn which.
	Swap(ctx context.Context, id, version string, data []byte) (string, error)

	// Scan yields the records whose ids start with prefix, in any order. The
	// loop's body may call the other methods. An error that concerns one record
	// comes with that record's ID, and the scan goes on.
	Scan(ctx context.Context, prefix string) iter.Seq2[Record, error]
}

// Record is what a [Journal] holds under one id.
type Record struct {
	ID string
	// Version differs whenever Data does, and means nothing else.
	Version string
	Data    []byte
}

// ErrStale is what [Journal.Swap] returns where another writer came first.
var ErrStale = errors.New("the journal's record has changed")
