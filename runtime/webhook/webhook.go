// Package webhook is for receiving what an API sends: with --webhooks, a
// generated package has NewWebhooks, which takes a [Verifier], typed handlers
// and this package's options, and returns an http.Handler.
//
// A delivery is verified on the bytes that were signed before anything in it is parsed. It gets
// a 2xx only once its handler has returned nil, and any later copy of it gets a 2xx
// without being handled. A handler that fails, panics or is killed runs again when
// the sender repeats, so name its writes with runtime.Once and the delivery's ID.
package webhook

import (
	"log/slog"
	"net/http"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/receive"
)

// Delivery is one verified request.
type Delivery[T any] struct {
	// ID is the same in each repeat. It is empty where the sender gives none, and
	// then every copy is handled.
	ID string
	// Event is what the sender calls the event, or else its key in the document.
	Event string
	// Header is as it came. Most of it is not signed.
	Header http.Header
	Raw    []byte
	Body   T
}

// Option sets something for NewWebhooks.
type Option func(*receive.Settings)

// WithJournal records which deliveries were handled, for every process that
// shares the journal. The journal may be the one that clients use.
//
// Ids are kept apart by account and by the title of the API. Two endpoints that
// must both handle the same delivery need an account each.
func WithJournal(journal runtime.Journal, account string) Option {
	return func(s *receive.Settings) { s.Journaled, s.Journal, s.Account = true, journal, account }
}

// WithMemory sets how many of the last handled deliveries the process remembers.
// The default is 100,000.
func WithMemory(deliveries int) Option {
	return func(s *receive.Settings) { s.Memory = deliveries }
}

// WithMaxBodyBytes sets the size past which a body gets 413. The default is 25 MiB.
func WithMaxBodyBytes(limit int64) Option {
	return func(s *receive.Settings) { s.MaxBody = limit }
}

// WithLogger names the logger that gets a line for each delivery that is refused
// or fails. The default is [slog.Default].
func WithLogger(logger *slog.Logger) Option {
	return func(s *receive.Settings) { s.Logger = logger }
}

// Dedicated says that this endpoint is sent no event that could be taken for one
// that has a handler, as where each callback has its own URL. Without it, a handler
// for an event that cannot be told from another is an error.
func Dedicated() Option {
	return func(s *receive.Settings) { s.Dedicated = true }
}
