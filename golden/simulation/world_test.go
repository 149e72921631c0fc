package simulation

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// deed names the scenario's one logical call, in the ledger and in the journal.
const deed = "deed"

// world is one scenario as it runs.
type world struct {
	scenario
	seed    uint64
	start   time.Time
	server  *Server
	journal memoryJournal
	content []byte
	// random is for the caller's goroutine alone, which keeps its draws in order.
	random *rand.Rand
	// landing counts the requests that the server has yet to finish.
	landing sync.WaitGroup

	mu                          sync.Mutex
	underWay                    int // as landing
	token, asks, steps, written int
	looked                      int
	calls                       []*call
	exchanges                   []*exchange
	events                      []event
	violations                  []violation
}

type event struct {
	at     time.Duration
	format string
	args   []any
}

func newWorld(seed uint64, draw family) *world {
	w := &world{seed: seed, start: time.Now(), random: rand.New(rand.NewPCG(seed, 0)), journal: memoryJournal{}}
	w.scenario = draw(w.random)
	return w
}

// run plays the scenario, within a synctest bubble, and judges it.
func (w *world) run() {
	w.content = []byte("abcdefghijkl")[:w.Plan.Size]
	w.server = NewServer(w.Traits, func(r *http.Request) Mishap { return r.Context().Value(mishapKey{}).(Mishap) })
	w.server.Refuse(deed, w.Plan.Refusal, w.start.Add(w.Plan.RefusedFor))
	(&caller{world: w, named: w.Plan.Named, free: true, persistent: w.Plan.Persistent}).pursue()
	w.landing.Wait()
	w.judge()
}

func (w *world) locked(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

// note adds a line to the trace. Its arguments are formatted only if that is printed.
func (w *world) note(format string, args ...any) {
	w.locked(func() { w.events = append(w.events, event{time.Since(w.start), format, args}) })
}

func (w *world) currentToken() (token string) {
	w.locked(func() { token = "token-" + strconv.Itoa(w.token) })
	return token
}

func (w *world) rotate() {
	old := w.currentToken()
	w.locked(func() { w.token++ })
	if w.Plan.Revokes {
		w.server.Revoke(old)
	}
	w.note("the token is rotated")
}

// reaches counts an event, and reports whether it is the given one.
func (w *world) reaches(counter *int, at int) (reached bool) {
	w.locked(func() { *counter++; reached = *counter == at })
	return reached
}

func (w *world) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "seed %d\nserver   %+v\ndeclared %+v\ncaller   %+v\n", w.seed, w.Traits, w.Declared, w.Plan)
	for _, e := range w.events {
		fmt.Fprintf(&b, "%12v  %s\n", e.at.Round(time.Millisecond), fmt.Sprintf(e.format, e.args...))
	}
	for _, e := range w.server.Effects(deed) {
		fmt.Fprintf(&b, "ledger: an effect at %v, by request %s\n", e.At.Sub(w.start).Round(time.Millisecond), e.RequestID)
	}
	return b.String()
}
