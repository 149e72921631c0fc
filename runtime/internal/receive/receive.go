// Package receive serves webhooks: it verifies a request, finds its event, decodes
// its body, and runs the handler once for each id.
package receive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// Settings is what the options of package webhook set.
type Settings struct {
	Journaled bool // a journal was given, though it may be nil
	Journal   runtime.Journal
	Account   string
	Memory    int
	MaxBody   int64
	Logger    *slog.Logger
	Dedicated bool
	IDPointer string // the verifier's, which cannot read a body that is not plain JSON
	Unpacked  bool   // the verifier wants the body with its gzip undone
}

// Defaults returns the settings before any option.
func Defaults() Settings { return Settings{Memory: 100_000, MaxBody: 25 << 20} }

// Handler is a func of the user's, with its type hidden.
type Handler struct {
	NewBody func() any // a pointer to decode into
	Run     func(ctx context.Context, d *Delivery, body any) error
}

// Verify is the method of a webhook.Verifier.
type Verify func(r *http.Request, body []byte) (id string, err error)

type endpoint struct {
	Settings
	api     descriptor.Webhooks
	other   *Handler
	verify  Verify
	methods []string
	memory  *memory
}

// New returns the http.Handler of an endpoint.
func New(api descriptor.Webhooks, other *Handler, verify Verify, s Settings) (http.Handler, error) {
	switch {
	case s.Journaled && s.Journal == nil:
		return nil, errors.New("the journal is nil")
	case s.Memory < 1, s.MaxBody < 1:
		return nil, errors.New("WithMemory and WithMaxBodyBytes take a number above zero")
	}
	if err := checkHandlers(api.Events, s.Dedicated); err != nil {
		return nil, err
	}
	e := &endpoint{s, api, other, verify, []string{http.MethodPost}, newMemory(s.Memory)}
	for _, event := range api.Events {
		if !slices.Contains(e.methods, methodOf(&event)) {
			e.methods = append(e.methods, event.Method)
		}
	}
	return e, nil
}

// A refusal is why a request gets no 2xx. It is logged, and the sender gets only the status.
type refusal struct {
	status int
	what   string
	cause  error // holds nothing of the body, unless the user's code put it there
}

// Some senders drop a delivery after any 4xx, so whatever they should keep gets a 5xx.
func twin() *refusal {
	return &refusal{http.StatusServiceUnavailable, "webhook is being handled already", nil}
}

func storageFailure(err error) *refusal {
	return &refusal{http.StatusServiceUnavailable, "webhook journal failed", err}
}

func tooLarge(err *http.MaxBytesError) *refusal {
	return &refusal{http.StatusRequestEntityTooLarge, "webhook is too large", fmt.Errorf("the limit is %d bytes", err.Limit)}
}

func unverified(err error) *refusal {
	return &refusal{http.StatusUnauthorized, "webhook is not verified", err}
}

func misfit(err error) *refusal {
	return &refusal{http.StatusInternalServerError, "webhook body does not fit its type", err}
}

// guarded turns a panic in the user's code into a refusal.
func guarded(what string, run func() *refusal) (refused *refusal) {
	defer func() {
		if value := recover(); value != nil {
			refused = &refusal{http.StatusInternalServerError, what, fmt.Errorf("%v\n%s", value, debug.Stack())}
		}
	}()
	return run()
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d := &Delivery{Header: r.Header}
	refused := e.admit(w, r, d)
	if refused == nil {
		refused = e.deliver(r, d)
	}
	if refused == nil {
		w.WriteHeader(http.StatusOK) // some senders take no other 2xx
		return
	}
	level := slog.LevelWarn
	switch {
	case refused.cause == nil:
		level = slog.LevelDebug
	case refused.status >= http.StatusInternalServerError:
		level = slog.LevelError
	}
	e.log(r.Context(), level, refused.what, d, "status", refused.status, "error", refused.cause)
	switch refused.status {
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", strconv.Itoa(int(lease.Seconds())))
	case http.StatusMethodNotAllowed:
		w.Header()["Allow"] = slices.Clone(e.methods)
	}
	http.Error(w, http.StatusText(refused.status), refused.status)
}

func (e *endpoint) log(ctx context.Context, level slog.Level, message string, d *Delivery, more ...any) {
	const longestID = 128
	attributes := []any{"webhook", d.key, "id", d.ID[:min(len(d.ID), longestID)]}
	cmp.Or(e.Logger, slog.Default()).Log(ctx, level, message, append(attributes, more...)...)
}

// admit reads the body and verifies it.
func (e *endpoint) admit(w http.ResponseWriter, r *http.Request, d *Delivery) *refusal {
	if !slices.Contains(e.methods, r.Method) {
		return &refusal{http.StatusMethodNotAllowed, "webhook has another method", nil}
	}
	var err error = &http.MaxBytesError{Limit: e.MaxBody}
	if r.ContentLength <= e.MaxBody {
		d.Raw, err = io.ReadAll(http.MaxBytesReader(w, cmp.Or[io.ReadCloser](r.Body, http.NoBody), e.MaxBody))
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(large)
	} else if err != nil {
		return &refusal{http.StatusBadRequest, "webhook was not read", errors.New("the body broke off")}
	}
	signed := d.Raw
	if e.Unpacked {
		signed, err = d.content(e.MaxBody)
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(large)
	} else if err != nil {
		return unverified(err)
	}
	return guarded("webhook verifier panicked", func() *refusal {
		id, err := e.verify(r, signed)
		if err != nil {
			return unverified(err)
		}
		d.ID = id
		return nil
	})
}

// deliver takes a verified request to its handler.
func (e *endpoint) deliver(r *http.Request, d *Delivery) *refusal {
	unreadable := d.parse(e.api.Payload, e.MaxBody)
	if large, ok := errors.AsType[*http.MaxBytesError](unreadable); ok {
		return tooLarge(large)
	}
	if d.ID == "" && e.IDPointer != "" {
		d.ID = IDOf(d.find(e.IDPointer))
	}
	// The body is signed, and a header that the verifier does not know may not be.
	if id := d.idAt(e.api.ID); id != "" && (d.ID == "" || e.api.ID.In == descriptor.InBody) {
		d.ID = id
	}
	d.Event, _ = d.at(e.api.Event)
	event, unclear := e.eventOf(r.Method, d)
	if event != nil {
		d.key, d.Event = event.Key, cmp.Or(d.Event, event.Key)
	}
	isTyped := func(event descriptor.Webhook) bool { return !event.Opaque }
	if unreadable != nil && (event != nil && !event.Opaque || event == nil && slices.ContainsFunc(e.api.Events, isTyped)) {
		if d.isForeign() { // the sender is set up wrongly, and a repeat would be the same
			return &refusal{http.StatusUnsupportedMediaType, "webhook has another media type", errors.New("the body is neither JSON nor a URL-encoded form")}
		}
		return misfit(unreadable)
	}
	handler := handlerOf(event)
	if handler == nil {
		if unclear && e.other == nil {
			e.log(r.Context(), slog.LevelWarn, "webhook could be one of several events, and there is no Other to take it", d)
		} else if d.Event == "" && e.api.Event != (descriptor.Place{}) && e.other == nil {
			e.log(r.Context(), slog.LevelWarn, "webhook names no event, and there is no Other to take it", d)
		}
		if handler, event = e.other, (&descriptor.Webhook{Opaque: true}); handler == nil {
			return nil
		}
	}
	body := handler.NewBody()
	if err := d.decode(event, body); err != nil {
		return misfit(err)
	}
	return e.once(r.Context(), d, func(ctx context.Context) *refusal {
		return guarded("webhook handler panicked", func() *refusal {
			if err := handler.Run(ctx, d, body); err != nil {
				return &refusal{http.StatusInternalServerError, "webhook handler failed", err}
			}
			return nil
		})
	})
}

// once calls handle unless the delivery has been handled, or is being handled.
func (e *endpoint) once(ctx context.Context, d *Delivery, handle func(context.Context) *refusal) *refusal {
	if d.ID == "" {
		return handle(ctx)
	}
	id := entry.DeliveryID(e.Account, e.api.Sender, d.ID)
	handled, free := e.memory.take(id)
	if !free {
		return twin()
	}
	defer func() { e.memory.release(id, handled) }()
	run := func(ctx context.Context) (refused *refusal) {
		refused = handle(ctx)
		handled = refused == nil
		return refused
	}
	if e.Journal == nil && handled {
		return nil
	} else if e.Journal == nil {
		return run(ctx)
	}
	c := newClaim(e.Journal, id, entry.Delivery{Account: entry.Text(e.Account), ID: entry.Text(d.ID)})
	if handled {
		return c.finish(ctx) // the journal may have failed to take the news
	}
	return c.around(ctx, run)
}
