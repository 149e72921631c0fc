package diff

import (
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// waits compares the <Op>Wait of an operation that has one before and after.
func (c *comparison) waits(say note, before, after *contract.Operation) {
	was, now := before.Wait, after.Wait
	if old, next := was.Shows(before).ResultName, now.Shows(after).ResultName; old != next {
		say(Callers, "method-retyped", "the method now returns %s, not %s", next, old)
	}
	c.bindings(say, withoutStates(was), withoutStates(now))

	states := slices.Concat(was.Done, was.Failed, now.Done, now.Failed)
	slices.Sort(states)
	for _, state := range slices.Compact(states) {
		old, next := meaning(was, state), meaning(now, state)
		if old == next {
			continue
		}
		say(Deployed, "wait-state-changed", "programs take a job in the state %s for %s, and it is now %s", state, old, next)
		if old != stillRunning && next != stillRunning {
			say(Safety, "wait-state-changed", "a job in the state %s is now %s, not %s", state, next, old)
		}
	}
}

// withoutStates leaves out the lists, whose order means nothing.
func withoutStates(w *contract.Wait) *explain.ExtraMethod {
	rest := *w
	rest.Done, rest.Failed = nil, nil
	return &explain.ExtraMethod{Kind: "wait", Binding: rest.Binding(), Settings: &rest}
}

const stillRunning = "still running"

func meaning(w *contract.Wait, state string) string {
	switch {
	case slices.Contains(w.Done, state):
		return "done"
	case slices.Contains(w.Failed, state):
		return "failed"
	}
	return stillRunning
}
