package simulation

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/golden/simulation/api"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

const (
	maxRounds = 40
	// maxFruitless is how many untroubled calls may fail before the caller stops
	// following advice and looks for itself.
	maxFruitless = 3
)

// caller is a person with a program, who wants the deed done once.
type caller struct {
	*world
	process               *process
	named, free           bool
	persistent, fruitless int
	revision              int64
	// keyOwner is the process whose client first had each key.
	keyOwner map[string]*process
}

// pursue makes calls until the deed is done, or is refused for good.
func (c *caller) pursue() {
	c.keyOwner = map[string]*process{}
	c.process = c.startProcess()
	defer func() { c.process.kill() }()
	next := c.anew("the start")
	next.timeout = c.Plan.Timeout
	for round := range maxRounds {
		last := c.round(next, round == 0)
		if last.claimsEffect() {
			c.runAgain()
			return
		}
		if last.endless || last.reported(runtime.Rejected) && c.Plan.RefusedFor == forever && round > 2 {
			return
		}
		c.rest(last)
		var done bool
		if next, done = c.decide(last); done {
			c.runAgain()
			return
		}
	}
	c.violate(neverDone, string(c.Plan.Work))
}

// round makes a call, beside those of any racers, and returns the one to act on.
func (c *caller) round(in intent, first bool) *call {
	if in.method == byName && !first && c.Plan.Recovers {
		recovered := c.process.call(intent{method: byRecover, prompt: "Recover"})
		c.free = c.free && recovered.silent && !c.process.dead.Load() || recovered.deniesEffect()
		c.restartIfNeeded()
	}
	in.free, in.racing = c.free, first && c.Plan.Racers > 0
	calls := make([]*call, 1)
	var racers sync.WaitGroup
	if in.racing {
		calls = make([]*call, 1+c.Plan.Racers)
	}
	for i := 1; i < len(calls); i++ {
		process, delay := c.process, pick(c.random, time.Millisecond, 20*time.Millisecond, 400*time.Millisecond, 15*time.Second)+time.Duration(i)
		if oneIn(c.random, 2) {
			process = c.startProcess()
		}
		racers.Go(func() {
			time.Sleep(delay)
			calls[i] = process.call(in)
		})
	}
	calls[0] = c.process.call(in)
	racers.Wait()

	c.free = !slices.ContainsFunc(calls, func(one *call) bool { return !one.deniesEffect() })
	last := pick(c.random, calls...)
	if key := keyOf(last); c.keyOwner[key] == nil {
		c.keyOwner[key] = last.process
	}
	if !last.disturbed.Load() && !last.hindered.Load() {
		c.fruitless++
	}
	return last
}

// rest lets time pass between two calls.
func (c *caller) rest(last *call) {
	pause := pick(c.random, time.Second, time.Second, 3*time.Second, 20*time.Second, 4*time.Minute, 7*time.Minute, 25*time.Hour)
	if last.failure != nil {
		pause = max(pause, last.failure.RetryAfter)
	}
	if c.selfReliant() && c.fruitless >= maxFruitless {
		// A key that only gets a stored error has to run out.
		pause = max(pause, c.lifetime())
	}
	time.Sleep(pause)
	c.restartIfNeeded()
}

func (c *caller) restartIfNeeded() {
	if c.process.dead.Load() || c.Plan.Tokens == fromOption && c.process.firstToken != c.currentToken() {
		c.process.kill()
		c.process = c.startProcess()
		c.note("the program starts again")
	}
}

// decide returns the next call, unless the caller finds that the deed is done.
func (c *caller) decide(last *call) (next intent, done bool) {
	if last.silent || last.failure == nil {
		return c.resume(last, "a crash")
	}
	advice := last.failure.Advice
	step, known := readAdvice(advice)
	switch {
	case !known:
		c.violate(unknownAdvice, advice)
		return c.look()
	case c.persistent > 0 && last.reported(runtime.Unknown) && (c.named || !c.unpublished()):
		c.persistent--
		return c.resume(last, "Unknown")
	case step == findOut || c.fruitless >= maxFruitless && !c.selfReliant():
		return c.look()
	}

	prompt := "the advice: " + advice
	switch key, id := last.failure.Key, upload.ID(last.err); {
	case step == correct:
		c.revision++
	case step == firstRequest:
		c.revision = max(0, c.revision-1)
	case step == keepKey && c.named, step == sameName:
		// A name keeps its key.
	case (step == keepKey || step == resumeKey) && key != "":
		c.named = false
		return c.resumeKey(key, prompt)
	case step == resumeUpload && id != "":
		c.named = false
		return intent{method: byResumingID, uploadID: id, prompt: prompt}, false
	}
	return c.anew(prompt), false
}

// unpublished reports whether a tus upload is whole and yet unpublished. Resume
// without a name cannot learn that, so only the advice protects its caller.
func (c *caller) unpublished() (found bool) {
	c.locked(func() {
		found = slices.ContainsFunc(c.exchanges, func(x *exchange) bool { return x.code == "UNPUBLISHED" })
	})
	return found
}

// anew makes the call as at the start: under the name if there is one, and else under a new key.
func (c *caller) anew(prompt string) intent {
	in := intent{method: afresh, revision: c.revision, prompt: prompt}
	switch {
	case c.named:
		in.method = byName
	case c.Plan.Work == ownKeyOrder:
		in.key = api.NewKey(c.Declared.OperationID())
	}
	return in
}

// resume does what the docs offer for a call in doubt.
func (c *caller) resume(last *call, prompt string) (next intent, done bool) {
	switch {
	case c.named:
		return c.anew(prompt), false
	case !last.silent && upload.ID(last.err) != "":
		return intent{method: byResumingID, uploadID: upload.ID(last.err), prompt: prompt}, false
	case !c.Plan.uploads() && keyOf(last) != "":
		return c.resumeKey(keyOf(last), prompt)
	}
	return c.look()
}

// resumeKey leaves it to the client to hold back a key that it reported. For
// any other key, the lifetime and the credential are the caller's to mind.
func (c *caller) resumeKey(key, prompt string) (next intent, done bool) {
	in := intent{method: byResumeKey, key: key, revision: c.revision, prompt: prompt}
	if c.keyOwner[key] != c.process {
		in.timeout = time.Until(c.start.Add(c.lifetime()))
		if in.timeout <= 0 || c.Plan.RotateAfter > 0 && !c.Declared.AccountScope {
			return c.look()
		}
	}
	return in, false
}

// keyOf returns the key that the caller has of a call.
func keyOf(c *call) string {
	if !c.silent && c.failure != nil && c.failure.Key != "" {
		return c.failure.Key
	}
	return c.key
}

// selfReliant reports whether the program has to finish with no person to look or settle.
func (c *caller) selfReliant() bool { return c.named && c.Plan.Confirms }

// look reads the ledger once every request has landed, and settles the name.
func (c *caller) look() (next intent, done bool) {
	if c.selfReliant() {
		return c.anew("Confirm"), false
	}
	c.landing.Wait()
	outcome := runtime.Rejected
	if done = len(c.server.Effects(deed)) > 0; done {
		outcome = runtime.Applied
	}
	c.note("the caller looks: %v", outcome)
	if c.named {
		// An entry that is absent or has ended cannot be settled. If it ended wrongly, the next call shows it.
		if err := journal.Settle(context.Background(), &c.journal, account, deed, outcome); err != nil {
			c.note("settling fails: %v", err)
		}
	}
	c.free, c.fruitless = !done, 0
	return c.anew("looking"), done
}

// runAgain runs a finished program once more, which a name must make harmless.
func (c *caller) runAgain() {
	if c.named && oneIn(c.random, 2) {
		c.rest(&call{})
		c.process.call(c.anew("a finished name"))
	}
}
