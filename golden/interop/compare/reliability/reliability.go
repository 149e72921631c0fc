// Package reliability puts each rival through faults on local servers, and
// counts the harm that comes of them.
package reliability

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

// API is a set of the APIs that scenarios are played on.
type API uint8

// Shop is that of peers/openapi.yaml. Of the vendors, only Stripe takes keys.
const (
	Shop API = 1 << iota
	Stripe
	OpenAI
)

// Scenario is one fault and the call that meets it.
type Scenario struct {
	Name string
	// On are the APIs whose servers can behave so.
	On  API
	run func(*trial) error
}

// Run plays the scenario on one rival, with servers of its own. Its error says
// that the scenario could not be played.
func (s Scenario) Run(ctx context.Context, rival rivals.Rival) (Result, error) {
	return s.play(ctx, &trial{rival: rival})
}

// RunProgram is Run for a client of a vendor's API.
func (s Scenario) RunProgram(ctx context.Context, program rivals.Program) (Result, error) {
	return s.play(ctx, &trial{program: program})
}

func (s Scenario) play(ctx context.Context, t *trial) (_ Result, err error) {
	if t.dir, err = os.MkdirTemp("", "reliability"); err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(t.dir)
	t.setup = rivals.Setup{Retrying: true, Log: &t.log}
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithCancel(ctx)
	callErr := s.run(t)
	cancel()
	for _, server := range t.servers {
		server.Close()
	}
	if t.broken == nil && (t.faults.Load() == 0 || errors.Is(callErr, rivals.ErrUnplayed)) {
		t.broken = fmt.Errorf("the call never met its fault, or crashed (%w)\n%s", callErr, &t.log)
	}
	if t.broken != nil {
		return Result{}, fmt.Errorf("%s, on %s%s: %w", s.Name, t.rival.Name, t.program, t.broken)
	}
	return t.judge(callErr), nil
}

// trial is one scenario on one rival or program.
type trial struct {
	ctx     context.Context
	rival   rivals.Rival
	program rivals.Program
	setup   rivals.Setup
	dir     string
	shop    shop
	servers []*httptest.Server
	log     bytes.Buffer
	faults  atomic.Int32 // how often the fault struck
	wrote   bool         // the call was a write
	broken  error        // what kept the scenario from being played

	mu     sync.Mutex
	result Result
}

func (t *trial) note(change func(*Result)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.result)
}

func (t *trial) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.servers = append(t.servers, server)
	return server.URL
}

// once strikes the first request to api whose path and query end in suffix.
func (t *trial) once(api http.Handler, suffix string, fault artifactsserver.Fault) *trial {
	t.setup.BaseURL = t.serve(artifactsserver.Faulty(api, func(r *http.Request) artifactsserver.Fault {
		if strings.HasSuffix(r.RequestURI, suffix) && t.faults.CompareAndSwap(0, 1) {
			return fault
		}
		return nil
	}))
	return t
}

// first strikes the first requests to the shop, each with the next of faults.
func (t *trial) first(faults ...artifactsserver.Fault) *trial {
	t.setup.BaseURL = t.serve(artifactsserver.Faulty(&t.shop, func(*http.Request) artifactsserver.Fault {
		if n := int(t.faults.Add(1)); n <= len(faults) {
			return faults[n-1]
		}
		return nil
	}))
	return t
}

// every strikes each request to the shop.
func (t *trial) every(fault artifactsserver.Fault) *trial {
	t.setup.BaseURL = t.serve(artifactsserver.Faulty(&t.shop, func(*http.Request) artifactsserver.Fault {
		t.faults.Add(1)
		return fault
	}))
	return t
}

func (t *trial) call(do func(rivals.Client) error) error {
	client, err := t.rival.Connect(t.setup)
	if err != nil {
		t.broken = err
		return err
	}
	return do(client)
}

var kettle = rivals.Order{Item: "kettle"}

// write is one of the POSTs of a client.
type write func(rivals.Client, context.Context, rivals.Order) error

var (
	keyed   write = rivals.Client.CreateOrder
	unkeyed write = rivals.Client.CreateGift
)

// create makes the write, or a program's only one, under key if that is not "".
func (t *trial) create(w write, key string) error {
	t.wrote = true
	if t.program != "" {
		_, err := t.program.Do(t.ctx, t.setup, rivals.Create, key)
		return err
	}
	return t.call(func(c rivals.Client) error { return w(c, t.ctx, rivals.Order{Item: kettle.Item, Key: key}) })
}

func (t *trial) getOrder() error {
	if t.program != "" {
		_, err := t.program.Do(t.ctx, t.setup, rivals.Get, "")
		return err
	}
	return t.call(func(c rivals.Client) error { return c.GetOrder(t.ctx, "7") })
}

// read takes a list or stream to its end, and counts what is missing of want items.
func (t *trial) read(task rivals.Task, want int) (err error) {
	var got int
	if t.program != "" {
		got, err = t.program.Do(t.ctx, t.setup, task, "")
	} else {
		err = t.call(func(c rivals.Client) (err error) {
			got, err = c.ListOrders(t.ctx)
			return err
		})
	}
	if got > want {
		t.broken = fmt.Errorf("%d items came of %d", got, want)
	} else if err == nil {
		t.note(func(r *Result) { r.LostItems = want - got })
	}
	return err
}
