// Package settings holds what the options of package runtime set. An option is a
// func over these structs, so that users cannot write one of their own.
package settings

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"time"
)

// Credential is how a client gets the token of a scheme.
type Credential struct {
	// Ask is a func also for a fixed token, so that printing a client shows nothing.
	Ask   func(context.Context) (string, error)
	Fixed bool
}

const defaultUserAgent = "tenaz"

// Key is a key that the caller chose.
type Key struct {
	Text    string
	Set     bool
	Resumed bool   // it may have been sent before
	Kept    string // the journal's, which serves in place of a fresh one
}

// Client is what the options of a client set.
type Client struct {
	Shared
	HTTP         *http.Client
	OtherOrigins *http.Client // for other origins
	Logger       *slog.Logger
	Servers      map[string]string     // actual URLs by declared URL
	Credentials  map[string]Credential // by the scheme's name
	Variables    map[string]string     // of the servers
	Observer     any                   // a runtime.Observer, or nil
	Journal      any                   // a runtime.Journal, or nil
	Account      string
	// Signer and Verifier are each a func(context.Context, *runtime.Message) error, or nil.
	Signer, Verifier any
	ShowMessages     bool
}

// Call is what the options of a call set, over those of its client.
type Call struct {
	Shared
	Key         Key
	Once        *string // the call's name, or nil
	IfMatch     *string
	IfNoneMatch *string
	Transfer    Transfer
	Confirm     *Confirm // or nil
}

// Confirm holds the argument of runtime.Confirm.
type Confirm struct {
	Result reflect.Type // a pointer type
	// Ask returns nil for "no". It is nil where the caller gave no func.
	Ask func(context.Context) (any, error)
}

// Shared are what a call inherits from its client.
type Shared struct {
	Retry       Retry
	MaxResponse int64
	MaxEvent    int64
	UserAgent   string
	Headers     []extraHeader

	WithoutReadOnly bool
}

var defaultSettings = Shared{Retry: defaultRetry, MaxResponse: 256 << 20, MaxEvent: 16 << 20, UserAgent: defaultUserAgent}

// Retry is runtime.Retry, which explains each field.
type Retry struct {
	Attempts, Budget                           int
	BaseDelay, MaxDelay, MaxWait, Stall, Quiet time.Duration
	Reads, Refused                             bool
}

var defaultRetry = Retry{
	Attempts:  4,
	Budget:    20,
	BaseDelay: 250 * time.Millisecond,
	MaxDelay:  8 * time.Second,
	MaxWait:   time.Minute,
	Stall:     time.Minute,
	Quiet:     time.Minute,
}

// Over returns r with its zero fields inherited.
func (r Retry) Over(inherited Retry) Retry {
	return Retry{
		Attempts:  cmp.Or(r.Attempts, inherited.Attempts),
		Budget:    cmp.Or(r.Budget, inherited.Budget),
		BaseDelay: cmp.Or(r.BaseDelay, inherited.BaseDelay),
		MaxDelay:  cmp.Or(r.MaxDelay, inherited.MaxDelay),
		MaxWait:   cmp.Or(r.MaxWait, inherited.MaxWait),
		Stall:     cmp.Or(r.Stall, inherited.Stall),
		Quiet:     cmp.Or(r.Quiet, inherited.Quiet),
		Refused:   r.Refused || inherited.Refused,
		Reads:     r.Reads || inherited.Reads,
	}
}

// Transfer are what WithProgress, Parallel, BlockSize and Expect set.
type Transfer struct {
	Progress  func(done, total int64) // or nil
	Parallel  int                     // 0 is unset
	BlockSize int64                   // 0 is unset
	Expect    *Expectation            // or nil
}

// Expectation holds the arguments of Expect, unchecked.
type Expectation struct {
	Size   int64
	SHA256 string
}
