package once

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// ledger is one sender's view of one name in the journal.
type ledger struct {
	client *send.Client
	name   string
	id     string
	sender string
	// content identifies what an upload sends, and is empty for a plain call.
	content string
	// lease is how long a sign of life lasts, or 0 where the sender gives none.
	lease time.Duration

	version string
	entry   *entry.Entry // as last loaded or stored; nil for none
}

// errOvertaken never reaches a caller: the entry is loaded and judged again.
var errOvertaken = fault.New(runtime.KindStorage, runtime.Unknown, runtime.ErrStale)

// A write goes on for a while after the caller's context has ended, since one
// that is broken off leaves the entry in doubt.
const (
	writeGrace   = time.Second
	receiptGrace = 15 * time.Second
	longestWrite = time.Minute
)

// readGrace is how long a cancelled call may take to learn its name's outcome.
const readGrace = 100 * time.Millisecond

// rivalPatience is how long another sender is waited for.
const rivalPatience = 10 * time.Second

func ledgerFor(c *send.Client, name string) *ledger {
	return &ledger{client: c, name: name, id: entry.ID(c.Account, name), sender: rand.Text()}
}

func (l *ledger) newEntry(req *request.Request) *entry.Entry {
	e := &entry.Entry{
		Account: entry.Text(l.client.Account), Name: entry.Text(l.name), State: entry.NotSent,
		Operation: entry.Text(req.Op.ID), Server: entry.Text(req.Server.Base), Key: entry.Text(req.Key), Digest: digest(req, l.content),
	}
	if l.content != "" {
		e.Upload = &entry.Upload{}
	}
	return e
}

func (l *ledger) load(ctx context.Context) *runtime.Error {
	record, err := l.client.Journal.Load(ctx, l.id)
	var e *entry.Entry
	if err == nil && record.Version != "" {
		e, err = entry.Decode(l.id, record.Data)
	}
	if err != nil {
		return journalFailure(ctx, l.id, err)
	}
	l.version, l.entry = record.Version, e
	return nil
}

func (l *ledger) store(ctx context.Context, e *entry.Entry) *runtime.Error {
	data, err := e.Encode()
	if err != nil {
		return journalFailure(ctx, l.id, err)
	}
	version, err := l.client.Journal.Swap(ctx, l.id, l.version, data)
	if errors.Is(err, runtime.ErrStale) {
		return errOvertaken
	}
	if err != nil {
		return journalFailure(ctx, l.id, err)
	}
	l.version, l.entry = version, e
	return nil
}

// journalFailure is Unknown: an entry that cannot be read may say anything.
func journalFailure(ctx context.Context, id string, err error) *runtime.Error {
	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), errSlowJournal) {
		return fault.Cancelled(ctx)
	}
	failure := fault.New(runtime.KindStorage, runtime.Unknown, fmt.Errorf("journal: %w", err))
	if id != "" {
		detail.Of(failure).Cause = fmt.Errorf("journal entry %s: %w", id, err)
	}
	if errors.Is(err, entry.ErrDamaged) {
		failure.Advice = fault.AdviceToSettle
	}
	return failure
}

var errSlowJournal = errors.New("the journal does not answer")

// outlasting returns a context that ends grace later than ctx.
func outlasting(ctx context.Context, grace time.Duration) (context.Context, func()) {
	limited, release := context.WithTimeoutCause(context.WithoutCancel(ctx), longestWrite, errSlowJournal)
	later, cancel := context.WithCancelCause(limited)
	stop := context.AfterFunc(ctx, func() {
		verdict.Sleep(later, grace)
		cancel(fault.ContextError(ctx))
	})
	return later, func() {
		stop()
		release()
	}
}

// update stores what change makes of a copy of the latest entry, which is nil
// where there is none. Nothing is stored if change returns nil.
func (l *ledger) update(ctx context.Context, grace time.Duration, change func(*entry.Entry) *entry.Entry) *runtime.Error {
	ctx, done := outlasting(ctx, grace)
	defer done()
	for {
		next := change(l.entry.Clone())
		if next == nil {
			return nil
		}
		if err := l.store(ctx, next); err != errOvertaken {
			return err
		}
		if err := l.load(ctx); err != nil {
			return err
		}
	}
}

// begin puts e on stable storage with this sender in it.
func (l *ledger) begin(caller context.Context, e *entry.Entry) *runtime.Error {
	ctx, done := outlasting(caller, writeGrace)
	defer done()
	e.Begin(entry.Sender{ID: l.sender, Since: time.Now().UTC(), Until: l.until()})
	failure := l.store(ctx, e)
	if failure == nil || failure == errOvertaken {
		return failure
	}
	// The write may have been made all the same, and Recover would then send a
	// request that the caller takes for unsent.
	if l.load(ctx) != nil {
		return failure
	}
	failure.Outcome = runtime.NotSent
	l.end(ctx, failure)
	return l.explain(failure)
}

// end records this sender's failure. If it cannot, the entry stays Unknown and
// may be sent again, so the failure becomes Unknown too.
func (l *ledger) end(ctx context.Context, failure *runtime.Error) {
	state := map[runtime.Outcome]entry.State{runtime.NotSent: entry.NotSent, runtime.Rejected: entry.Rejected}[failure.Outcome]
	err := l.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if e == nil || !e.HasSender(l.sender) {
			return nil
		}
		e.End(l.sender, cmp.Or(state, entry.Unknown), time.Now().UTC())
		return e
	})
	if err != nil {
		failure.Outcome = runtime.Unknown
		l.warn(ctx, err)
	}
}

// succeed records that the call of own took effect; receipt may be nil. A
// failure is only logged: the call has succeeded, and its entry keeps the key.
func (l *ledger) succeed(ctx context.Context, own *entry.Entry, receipt *entry.Receipt) {
	err := l.update(ctx, receiptGrace, func(e *entry.Entry) *entry.Entry {
		e = cmp.Or(e, own.Clone())
		done := e.State == entry.Applied && (e.Closed || e.Receipt != nil || receipt == nil)
		if done || !sameCall(e, own) {
			return nil
		}
		credential := e.Credential
		e.Finish(entry.Applied, time.Now().UTC())
		if e.Receipt, e.Closed = receipt, false; receipt == nil {
			e.Credential = credential // the key may go again, for the receipt
		}
		return e
	})
	if err != nil {
		l.warn(ctx, err)
	}
}

func (l *ledger) warn(ctx context.Context, err *runtime.Error) {
	cmp.Or(l.client.Logger, slog.Default()).LogAttrs(ctx, slog.LevelWarn,
		"tenaz: the journal did not record how a call ended", slog.String("cause", detail.Of(err).Cause.Error()))
}

// awaitRivals gives other senders a little time, and reports whether the entry
// has come to an end.
func (l *ledger) awaitRivals(ctx context.Context, retry settings.Retry) bool {
	start := time.Now()
	patience := min(rivalPatience, verdict.LimitOf(retry.MaxWait))
	for pause := 5 * time.Millisecond; l.entry != nil && l.entry.State == entry.Unknown; pause = min(2*pause, 200*time.Millisecond) {
		rivals := l.entry.Senders
		if len(rivals) == 0 || time.Since(start) > patience {
			return false
		}
		// A sender of an upload gives no sign of life, and may take long.
		if l.content == "" && time.Now().After(endOfSenders(l.entry)) {
			return false
		}
		if verdict.Sleep(ctx, pause); ctx.Err() != nil || l.load(ctx) != nil {
			return false
		}
	}
	return true
}

func sameCall(e, own *entry.Entry) bool {
	return e != nil && e.Key == own.Key && e.Digest == own.Digest
}

// hasReceiptFor reports whether any sender has got the receipt of own's call.
func (l *ledger) hasReceiptFor(own *entry.Entry) bool {
	return sameCall(l.entry, own) && l.entry.Receipt != nil
}

// withAllSenders gives one sender's failure the outcome of all of them.
func (l *ledger) withAllSenders(own *entry.Entry, failure *runtime.Error) *runtime.Error {
	// After a refusal, another sender may have made the same request under a new key.
	if l.entry != nil && l.entry.Digest == own.Digest {
		failure.Outcome = verdict.Then(failure.Outcome, l.entry.Outcome())
		l.report()
	}
	return failure
}

// explain gives a failure that sent nothing the key and outcome of the entry.
func (l *ledger) explain(failure *runtime.Error) *runtime.Error {
	if e := l.entry; e != nil && !hadNoEffect(e) {
		failure.Key, failure.Outcome = string(e.Key), e.Outcome()
		l.report()
	}
	return failure
}

// report lets the client know the past of the key that an error gives out.
func (l *ledger) report() {
	if e := l.entry; e.Key != "" && !hadNoEffect(e) {
		past := pastOf(e)
		past.Dated, past.Partial = e.FirstSent.Format(http.TimeFormat), true // other senders may go on
		l.client.Reported.Remember(string(e.Operation), string(e.Key), past)
	}
}

// recaller returns explain for a failure that came before the entry was read,
// be it the end of caller.
func (l *ledger) recaller(caller context.Context) func(*runtime.Error) {
	return func(failure *runtime.Error) {
		ctx, done := outlasting(caller, readGrace)
		defer done()
		if fresh := *l; fresh.load(ctx) == nil {
			_ = fresh.explain(failure)
		} else {
			failure.Outcome = runtime.Unknown
		}
	}
}

// Recaller returns what a client's Recaller field is to hold.
func Recaller(c *send.Client) func(context.Context, string) func(*runtime.Error) {
	return func(ctx context.Context, name string) func(*runtime.Error) { return ledgerFor(c, name).recaller(ctx) }
}
