package runtime

import (
	"context"
	"errors"
	"iter"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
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

// WithJournal gives the client a journal for the calls that [Once] names.
// Entries belong to account, a label for whoever the server takes the caller to
// be. It is no credential, and must stay the same when credentials are rotated.
func WithJournal(journal Journal, account string) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Journal, c.Account = journal, account })
}

// Once names a write or an upload, so that it takes effect at most once however
// often the program runs. Any string is a name.
//
// The journal has the call's key and request before they are first sent. A later
// call of that name returns the first's receipt, without sending, if it succeeded.
// If the first has no known end, it sends them again; where there is no key to
// protect that, it fails with [ErrUnsettled], unless [Confirm] can tell.
func Once(name string) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Once = &name })
}

// ErrNameReused matches the error of a call whose name, given to [Once], belongs
// to another request. The error's Key and Outcome are that other request's.
var ErrNameReused = errors.New("the name belongs to another request")

// Recovered is an unfinished call that Recover took up. Beside an error it has
// only Name and Operation, and not even those where the entry cannot be read.
type Recovered struct {
	Name      string
	Operation string
	Meta      Meta
	// Body is the response's body, not decoded.
	Body []byte
}
