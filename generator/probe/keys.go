package probe

import "net/http"

// keyTrial is what the checks of a key have seen.
type keyTrial struct {
	ifMatch string // what the first request had
	// first and again are under one key. control, under another, came between them.
	first, again, control *answer
	// oneOfTwins says that twins made one effect, whether or not they met.
	oneOfTwins bool
	// inFlight is an answer to a twin that the client should wait on, and does not; or nil.
	inFlight *answer
}

const wantsReceipts = "an operation whose answer names what it made would settle it"

// keyReplay sends the keys A, B, B, A. In that order neither a clock nor servers that
// take turns can make the answers to one key agree, and differ from the other's.
func (e *exam) keyReplay() Finding {
	r, spoilt := e.write(e.bodies[0])
	if spoilt != nil {
		return *spoilt
	}
	k := &e.keys
	k.ifMatch, k.first = r.ifMatch, e.ask(r)
	if k.first.refused() {
		return unclear("the first request was refused with %s; give a --body and values that the server accepts", k.first)
	}
	if finding, ok := troubled(k.first); ok {
		return finding
	}
	if k.control = e.ask(r); k.control.trouble != "" {
		return unclear("%s", k.control.trouble)
	}
	controlAgain := e.ask(r.under(k.control.key))
	again := e.ask(r.under(k.first.key))
	if finding, ok := troubled(controlAgain, again); ok {
		return finding
	}
	k.again = again
	switch {
	case again.refused() || k.control.accepted() && controlAgain.refused():
		return e.refusedRepeat(r, controlAgain)
	case k.control.refused() && controlAgain.accepted():
		return unclear("a new key was refused with %s, and then accepted; probe again when the server is steady", k.control)
	case k.control.refused():
		if l := compare(e.op, k.first, again, k.control, true); l.two >= reference {
			return fails("one key gave two receipts: %s differs", l.twoFrom)
		}
		return holds("one key was accepted twice, while a new key was refused with %s", k.control)
	}
	one, other := compare(e.op, k.first, again, k.control, true), compare(e.op, k.control, controlAgain, k.first, true)
	switch {
	case one.isOne() && other.isOne():
		return holds("%s gave one receipt twice, and a new key another, by %s", e.keyName(), one.oneFrom)
	case one.isTwo() && (one.two >= reference || other.isTwo()):
		return fails("%s gave two receipts: %s differs", e.keyName(), one.twoFrom)
	case other.isTwo() && other.two >= reference:
		return fails("%s gave two receipts: %s differs", e.keyName(), other.twoFrom)
	case one.two > nothing:
		return unclear("under one key %s differs, and that may or may not mean a second effect; count the effects on the server", one.twoFrom)
	}
	return unclear("nothing tells the answer to a new key from that to a repeat, as where the body decides or nothing is made; %s", wantsReceipts)
}

func (e *exam) keyName() string {
	if e.op.Key == nil {
		return "one " + triedKey.At.Name
	}
	return "one key"
}

func (r request) under(key string) request {
	r.key = key
	return r
}

// refusedRepeat judges a server that refuses the key of a success, which is safe if it is the key that it refuses.
func (e *exam) refusedRepeat(r request, controlAgain *answer) Finding {
	k := &e.keys
	control := k.control
	if control.accepted() {
		if !k.again.refusedLike(controlAgain) {
			return unclear("two repeats were answered with %s and %s; probe again when the server is steady", controlAgain, k.again)
		}
		// The two effects may have used something up.
		if control = e.ask(r); control.trouble != "" {
			return unclear("%s", control.trouble)
		}
	}
	switch {
	case k.again.refusedLike(control) && k.again.fits(e.key.Applied) == control.fits(e.key.Applied):
		return unclear("a repeat and a new key were both refused with %s; give a --body that the server accepts more than once", control)
	case k.again.fits(e.key.Applied):
		return holds("a repeat got %s, which is listed as applied, and a new key got %s", k.again, control)
	}
	return holds("a repeat was refused with %s, and a new key got %s; if that answer always means an earlier success, list it as applied", k.again, control)
}

// withoutTrial is the finding of a check that needs a key which was accepted and repeated.
func withoutTrial() Finding { return unclear("key-replay did not get far enough; settle that first") }

// withoutReplay is the finding of a refusal under a key that the server was seen to ignore.
func withoutReplay(refusal *answer) Finding {
	return unclear("the key gives no replay, so the %s may have another cause, such as a lock on the resource; settle key-replay first", refusal)
}

func (e *exam) keyScope() Finding {
	k := &e.keys
	if k.again == nil || e.result(KeyReplay) == Unclear {
		return withoutTrial()
	}
	if e.result(KeyReplay) == Fails {
		return fails("not even the first credential gets a replay")
	}
	second := e.ask(request{body: e.bodies[0], key: k.first.key, ifMatch: k.ifMatch, second: true})
	switch {
	case second.trouble != "":
		return unclear("%s", second.trouble)
	case second.refusedLike(k.again):
		return holds("the second credential got %s, as a repeat does", second)
	case second.refusedLike(k.control):
		return fails("the second credential got %s, as a new key does", second)
	case second.refused():
		return unclear("the second credential was refused with %s; give another of the same account", second)
	}
	switch l := compare(e.op, k.first, second, k.control, true); {
	case l.isTwo():
		return fails("the second credential got another receipt: %s differs", l.twoFrom)
	case k.again.refused():
		return fails("the second credential was accepted, where a repeat gets %s", k.again)
	case l.isOne():
		return holds("the second credential got the first receipt, by %s", l.oneFrom)
	case k.again.replayed && !second.replayed:
		return fails("the second credential's answer is not marked as a replay, and a repeat's is")
	case k.control.refused() && l.two == nothing && hasID(e.op, second):
		return holds("the second credential got the first receipt, while a new key is refused with %s", k.control)
	}
	return unclear("the second credential's answer may or may not be the first receipt; %s", wantsReceipts)
}

func (e *exam) keyConflict() Finding {
	k := &e.keys
	if k.again == nil {
		return withoutTrial()
	}
	wantsBody := "give a second --body that the server accepts"
	if len(e.bodies) < 2 {
		return unclear("the body has no value that probe may change; %s", wantsBody)
	}
	r, spoilt := e.write(e.bodies[1])
	if spoilt != nil {
		return *spoilt
	}
	other := e.ask(r.under(k.first.key))
	switch {
	case other.trouble != "":
		return unclear("%s", other.trouble)
	case other.accepted():
		return fails("another body under the key was answered with %s", other)
	case other.fits(e.key.Applied) && !k.control.fits(e.key.Applied):
		return fails("another body under the key got %s, which says that it was applied", other)
	case e.result(KeyReplay) == Fails:
		return withoutReplay(other)
	}
	// One refusal may be chance. The control comes last, as it may spend the body.
	switch again := e.ask(r.under(k.first.key)); {
	case again.trouble != "":
		return unclear("%s", again.trouble)
	case !again.refusedLike(other):
		return unclear("another body under the key got %s, and then %s; probe again when the server is steady", other, again)
	}
	control := e.ask(r)
	switch {
	case control.trouble != "":
		return unclear("%s", control.trouble)
	case other.refusedLike(control):
		return unclear("the other body is refused with %s under a new key too; %s", control, wantsBody)
	case other.refusedLike(k.again):
		return unclear("another body gets %s, as the same body does; a code for each would settle it", other)
	case other.status == http.StatusConflict && k.again.refusedLike(k.control):
		return unclear("another body gets %s, which may only say that the key was applied; give a --body that the server accepts more than once", other)
	}
	return holds("another body was refused with %s, and got %s under a new key", other, control)
}
