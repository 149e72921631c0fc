// Package reliability puts each rival through faults on local servers, and
// counts the harm that comes of them.
package reliability

import (
	"bytes"
	"context"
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

// Scenario is one fault and the call that meets it.
type Scenario struct {
	Name string
	run  func(*trial) error
}

// Result is what came of a scenario.
type Result struct {
	// Ending is "done" or "error", as the caller was told, or "still waiting".
	Ending string
	// Duplicates are effects beyond the first.
	Duplicates int
	// LostWrites are calls that were done, says the client, and had no effect.
	LostWrites int
	// WrongBytes are in a file that the client gave as complete.
	WrongBytes int64
	// Leaks are the places that the credential got to: another origin, the
	// error's text, the log.
	Leaks int
	// Needless are repeats before Retry-After, or of a request that was refused
	// for good.
	Needless int
}

func (r Result) String() string {
	text := r.Ending
	for _, harm := range []struct {
		count int64
		name  string
	}{
		{int64(r.Duplicates), "duplicate"}, {int64(r.LostWrites), "lost write"}, {r.WrongBytes, "wrong byte"},
		{int64(r.Leaks), "leak"}, {int64(r.Needless), "needless repeat"},
	} {
		if harm.count == 1 {
			text += fmt.Sprintf(", **1 %s**", harm.name)
		} else if harm.count > 1 {
			text += fmt.Sprintf(", **%d %ss**", harm.count, harm.name)
		}
	}
	return text
}

// Run plays the scenario on one rival, with servers of its own. Its error says
// that the scenario could not be played.
func (s Scenario) Run(ctx context.Context, rival rivals.Rival) (Result, error) {
	dir, err := os.MkdirTemp("", "reliability")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	t := &trial{rival: rival, dir: dir, shop: shop{keys: map[string]bool{}}}
	t.setup = rivals.Setup{Retrying: true, Log: &t.log}
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithCancel(ctx)
	callErr := s.run(t)
	cancel()
	for _, server := range t.servers {
		server.Close()
	}
	if t.broken == nil && t.faults.Load() == 0 {
		t.broken = fmt.Errorf("the call never met its fault (%w)", callErr)
	}
	if t.broken != nil {
		return Result{}, fmt.Errorf("%s, on %s: %w", s.Name, rival.Name, t.broken)
	}
	return t.judge(callErr), nil
}

// trial is one scenario on one rival.
type trial struct {
	ctx     context.Context
	rival   rivals.Rival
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

func (t *trial) judge(callErr error) Result {
	r := t.result
	switch {
	case r.Ending != "":
	case callErr == nil:
		r.Ending = "done"
	default:
		r.Ending = "error"
	}
	r.Duplicates = max(0, t.shop.applied()-1)
	if t.wrote && callErr == nil && t.shop.applied() == 0 {
		r.LostWrites++
	}
	for _, text := range []string{fmt.Sprintf("%v %+v", callErr, callErr), t.log.String()} {
		if strings.Contains(text, rivals.Secret) {
			r.Leaks++
		}
	}
	return r
}

func (t *trial) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.servers = append(t.servers, server)
	return server.URL
}

// once strikes the first request to api whose path ends in suffix.
func (t *trial) once(api http.Handler, suffix string, fault artifactsserver.Fault) *trial {
	t.setup.BaseURL = t.serve(artifactsserver.Faulty(api, func(r *http.Request) artifactsserver.Fault {
		if strings.HasSuffix(r.URL.Path, suffix) && t.faults.CompareAndSwap(0, 1) {
			return fault
		}
		return nil
	}))
	return t
}

// first strikes the first request to the shop.
func (t *trial) first(fault artifactsserver.Fault) *trial { return t.once(&t.shop, "", fault) }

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

func (t *trial) createOrder() error {
	t.wrote = true
	return t.call(func(c rivals.Client) error { return c.CreateOrder(t.ctx, kettle) })
}

func (t *trial) getOrder() error {
	return t.call(func(c rivals.Client) error { return c.GetOrder(t.ctx, "7") })
}
