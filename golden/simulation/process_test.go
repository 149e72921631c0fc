package simulation

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/golden/simulation/api"
	"github.com/tenaz-go/tenaz/runtime"
)

// process is one run of the caller's program. After a crash it reaches neither
// the network nor the journal, and nobody hears what its calls return.
type process struct {
	*world
	client     *api.Client
	firstToken string
	ctx        context.Context
	kill       context.CancelFunc
	dead       atomic.Bool
}

func (w *world) startProcess() *process {
	p := &process{world: w, firstToken: w.currentToken()}
	p.ctx, p.kill = context.WithCancel(context.Background())
	options := []runtime.ClientOption{runtime.WithLogger(slog.New(slog.DiscardHandler)), runtime.WithJournal(processJournal{p}, account)}
	options = append(options, runtime.WithRetry(w.Plan.retry()))
	var transport http.RoundTripper = network{p}
	switch w.Plan.Tokens {
	case fromFunc:
		options = append(options, api.WithBearerAuthFunc(w.askToken))
	case fromOption:
		options = append(options, api.WithBearerAuth(p.firstToken))
	case fromTransport:
		transport = tokenTransport{w, transport}
	}
	var err error
	if p.client, err = api.New("http://127.0.0.1", append(options, runtime.WithHTTPClient(&http.Client{Transport: transport}))...); err != nil {
		panic(err)
	}
	return p
}

// step is a point at which the process may crash: there is one in Confirm, and on each side of
// every exchange, and of every write to the journal.
func (p *process) step() {
	if p.reaches(&p.steps, p.Plan.CrashAt) {
		p.dead.Store(true)
		p.kill()
		p.note("a process crashes")
	}
}

func (w *world) askToken(ctx context.Context) (string, error) {
	var ask int
	w.locked(func() { w.asks++; ask = w.asks })
	switch ask {
	case w.Plan.SlowAsk:
		callOf(ctx).disturbed.Store(true)
		w.note("  the credential func takes %v", w.Plan.SlowFor)
		if err := sleep(ctx, w.Plan.SlowFor); err != nil {
			return "", err
		}
	case w.Plan.FailedAsk:
		callOf(ctx).hindered.Store(true)
		w.note("  the credential func fails")
		return "", errors.New("the token server is down")
	}
	return w.currentToken(), nil
}

// tokenTransport adds the credential out of the client's sight, as oauth2.Transport does.
type tokenTransport struct {
	world *world
	next  http.RoundTripper
}

func (t tokenTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+t.world.currentToken())
	return t.next.RoundTrip(req)
}
