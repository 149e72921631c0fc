package simulation

import (
	"bytes"
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tenaz-go/tenaz/golden/simulation/api"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

// method is how a call goes about the deed.
type method string

const (
	afresh       method = "a fresh call"
	byName       method = "Once"
	byRecover    method = "Recover"
	byResumeKey  method = "ResumeKey"
	byResumingID method = "Resume"
)

// patience is how long a call may take before it counts as hung.
const patience = 12 * time.Hour

var errEndless = errors.New("the call does not end")

// intent is what the caller asks for in one call.
type intent struct {
	method   method
	key      string // for WithKey or ResumeKey
	uploadID string
	revision int64
	timeout  time.Duration
	// prompt says why the caller makes the call.
	prompt string
	// free says that all that the caller has heard so far is that nothing happened.
	free   bool
	racing bool
}

// call is one call of a method of the client.
type call struct {
	intent
	id      int
	process *process
	cancel  context.CancelCauseFunc
	// disturbed says that something went wrong that the client should get over,
	// and hindered that something did that may end the call.
	disturbed, hindered atomic.Bool
	exchanges           []*exchange
	// looked is how often the func of Confirm was asked.
	looked int

	began, ended time.Time
	err          error
	failure      *runtime.Error
	// silent is for a call that crashed, and a Recover with nothing to do.
	silent  bool
	endless bool
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

func (c *call) succeeded() bool { return !c.silent && c.err == nil }

func (c *call) reported(outcome runtime.Outcome) bool {
	return !c.silent && c.failure != nil && c.failure.Outcome == outcome
}

func (c *call) claimsEffect() bool { return c.succeeded() || c.reported(runtime.Applied) }

func (c *call) deniesEffect() bool {
	return c.reported(runtime.Rejected) || c.reported(runtime.NotSent)
}

func (p *process) call(in intent) *call {
	c := &call{intent: in, process: p, began: time.Now()}
	p.locked(func() {
		p.calls = append(p.calls, c)
		c.id = len(p.calls)
		c.disturbed.Store(in.racing || p.underWay > 0)
	})
	p.note("call %d: %s", c.id, in.method)
	ctx, cancel := context.WithCancelCause(context.WithValue(p.ctx, callKey{}, c))
	c.cancel = cancel
	defer cancel(nil)
	defer time.AfterFunc(patience, func() { cancel(errEndless) }).Stop()
	if in.timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, in.timeout)
		defer stop()
		c.hindered.Store(true)
	}

	c.err = p.invoke(ctx, c)
	c.ended, c.endless = time.Now(), errors.Is(context.Cause(ctx), errEndless)
	c.failure, _ = errors.AsType[*runtime.Error](c.err)
	c.silent = c.silent || p.dead.Load()
	switch {
	case c.succeeded():
		p.note("call %d succeeds", c.id)
	case !c.silent && c.failure != nil:
		p.note("call %d fails: %v\n%14sadvice: %s", c.id, c.err, "", c.failure.Advice)
	}
	return c
}

func (p *process) invoke(ctx context.Context, c *call) error {
	var options []runtime.CallOption
	switch {
	case c.method == byRecover:
		for _, err := range p.client.Recover(ctx) {
			return err
		}
		c.silent = true
		return nil
	case c.method == byName:
		options = append(options, runtime.Once(deed))
	case c.method == byResumeKey:
		options = append(options, runtime.ResumeKey(c.key))
	case c.key != "":
		options = append(options, runtime.WithKey(c.key))
	}

	source, metadata := api.Source{Deed: deed}, DeedMetadata(deed)
	if p.Plan.Work == tusUpload {
		options = append(options, runtime.BlockSize(PartSize))
	}
	switch work, keyed := p.Plan.Work, p.Plan.KeyedOpen; {
	case work == partsUpload && keyed:
		return transfer(ctx, c, p.client.OpenKeyedResumable(&api.OpenKeyedParams{Body: source}), options)
	case work == partsUpload:
		return transfer(ctx, c, p.client.OpenUnkeyedResumable(&api.OpenUnkeyedParams{Body: source}), options)
	case work == tusUpload && keyed:
		return transfer(ctx, c, p.client.CreateKeyedResumable(&api.CreateKeyedParams{UploadMetadata: metadata}), options)
	case work == tusUpload:
		return transfer(ctx, c, p.client.CreateUnkeyedResumable(&api.CreateUnkeyedParams{UploadMetadata: metadata}), options)
	case work == unkeyedOrder:
		if p.Plan.StrayKey {
			options = append(options, runtime.WithHeader(keyHeader, deed))
		}
		return order(ctx, c, "unkeyed", options)
	}
	return order(ctx, c, p.Declared.OperationID(), options)
}

func transfer[R any](ctx context.Context, c *call, target *upload.Upload[R], options []runtime.CallOption) (err error) {
	content := c.process.content
	source := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	if c.method == byResumingID {
		_, err = target.Resume(ctx, c.uploadID, source, options...)
	} else {
		_, err = target.Send(ctx, source, options...)
	}
	return err
}

// order finds an operation's method by its name, since each has types of its own.
func order(ctx context.Context, c *call, operationID string, options []runtime.CallOption) error {
	if c.process.Plan.Confirms {
		options = append(options, confirmers[operationID](c))
	}
	method := reflect.ValueOf(c.process.client).MethodByName(strings.ToUpper(operationID[:1]) + operationID[1:])
	params := reflect.New(method.Type().In(1).Elem())
	params.Elem().FieldByName("Body").Set(reflect.ValueOf(api.Order{Deed: deed, Revision: c.revision}))
	err, _ := method.CallSlice([]reflect.Value{reflect.ValueOf(ctx), params, reflect.ValueOf(options)})[1].Interface().(error)
	return err
}
