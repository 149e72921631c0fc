package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const settleFirst = "settle unfinished calls before you deploy"

var retryConsequences = map[descriptor.RetryClass]string{
	descriptor.RetryNever: "a temporary failure now reaches the caller, who must look at Outcome before calling again",
	descriptor.RetryRead:  "it now repeats only with Retry.Reads",
	descriptor.RetryKeyed: "it now repeats by itself, so confirm that the server honours the key",
	descriptor.RetrySafe:  "it now repeats by itself with no key, so confirm that a repeat is harmless",
}

func compareSafety(say note, was, now *contract.Operation) {
	if was.Retry != now.Retry {
		say(Safety, "retry-changed", "the retry class is now %s, not %s; %s", explain.Retry(now.Retry), explain.Retry(was.Retry), retryConsequences[now.Retry])
	}
	if was.Key != nil && wireRoute(was) != wireRoute(now) {
		say(Safety, "route-changed", "the request is now %s %s, not %s %s; a key that was sent to one may not hold for the other, so %s", now.Method, now.Path, was.Method, was.Path, settleFirst)
	}
	if was.ID != now.ID && was.Key != nil && now.Key != nil {
		say(Safety, "id-changed", "the operation's id is now %q, and NewKey and the journal knew it as %q; update calls of NewKey, and %s", now.ID, was.ID, settleFirst)
	}
	compareRepeats(say, was, now)
	compareKeys(say, was.Key, now.Key)
	comparePreconditions(say, was, now)
	compareEnvelopes(say, was.Errors, now.Errors)
	for _, code := range missing(was.Codes, now.Codes) {
		say(Safety, "code-removed", "code %s is no longer listed; a branch on it may never run, so find out what the server sends instead", code)
	}
	for _, code := range missing(now.Codes, was.Codes) {
		say(Compatible, "code-added", "code %s is newly listed", code)
	}
}

// compareRepeats compares what x-tenaz-retry says beyond the class.
func compareRepeats(say note, before, after *contract.Operation) {
	was, now := cmp.Or(before.Repeats, &descriptor.Repeats{}), cmp.Or(after.Repeats, &descriptor.Repeats{})
	switch {
	case before.Retry != after.Retry || before.Never == after.Never:
	case after.Never:
		say(Safety, "never-added", "it is now marked never, so Retry.Refused and a renewed credential no longer repeat it")
	default:
		say(Safety, "never-removed", "it is no longer marked never, so Retry.Refused and a renewed credential can repeat it")
	}
	for _, flag := range []struct {
		field, option string
		was, now      bool
	}{{"reads", "Retry.Reads", was.Reads, now.Reads}, {"refused", "Retry.Refused", was.Refused, now.Refused}} {
		if flag.was && !flag.now {
			say(Safety, flag.field+"-removed", "it no longer repeats as with %s; set that option to keep it so", flag.option)
		} else if flag.now && !flag.was {
			say(Compatible, flag.field+"-added", "it now repeats as with %s", flag.option)
		}
	}
	compareAnswers(say, "throttled", was.Throttled, now.Throttled, "no longer counts as a 429", "now counts as a 429")
	compareAnswers(say, "again", was.Again, now.Again, "is no longer a cause of a repeat", "is now a cause of a repeat")
	// Unlike the other lists, this one takes a repeat away by growing, and allows one by shrinking.
	for _, answer := range answersLacking(was.Final, now.Final) {
		say(Safety, "final-removed", "%s no longer stops a repeat; confirm that the server allows one", answer)
	}
	for _, answer := range answersLacking(now.Final, was.Final) {
		say(Safety, "final-added", "%s now ends the call, with no repeat", answer)
	}
}

func compareKeys(say note, was, now *contract.Key) {
	switch {
	case was == nil && now == nil:
		return
	case was == nil:
		say(Safety, "key-added", "calls now carry a key in %s; a retry loop of your own draws a new one each round, so remove it or pass runtime.WithKey", explain.Place(now.At))
		return
	case now == nil:
		say(Safety, "key-removed", "the key in %s is gone, so a repeat can take effect twice; remove WithKey, ResumeKey and Once, which now fail, and %s", explain.Place(was.At), settleFirst)
		return
	}
	if !contract.SamePlace(was.At, now.At) {
		say(Safety, "key-moved", "the key now travels in %s, not %s; %s", explain.Place(now.At), explain.Place(was.At), settleFirst)
	}
	if was.CopyTo != now.CopyTo {
		say(Safety, "key-copy-changed", "the property of the body that gets a copy of the key is now %s, and was %s; %s",
			cmp.Or(now.CopyTo, "none"), cmp.Or(was.CopyTo, "none"), settleFirst)
	}
	if was.Quoted != now.Quoted {
		say(Safety, "key-quoting-changed", "the key's quoting changed, so the server may take a stored key for a new one; %s", settleFirst)
	}
	switch {
	case keygrammar.Tightens(was.Grammar(), now.Grammar()):
		say(Safety, "key-tightened", "the key grammar tightened from %s to %s; keys that you make or have stored may be refused", explain.Grammar(was), explain.Grammar(now))
	case keygrammar.Tightens(now.Grammar(), was.Grammar()):
		say(Compatible, "key-loosened", "the key grammar widened to %s", explain.Grammar(now))
	}
	switch before, after := explain.Duration(was.Lifetime), explain.Duration(now.Lifetime); {
	case now.Lifetime < was.Lifetime:
		say(Safety, "lifetime-shortened", "a key now lives %s, not %s; recover unfinished calls within that time", after, before)
	case now.Lifetime > was.Lifetime:
		say(Compatible, "lifetime-lengthened", "a key now lives %s, not %s", after, before)
	}
	switch {
	case was.AccountScope && !now.AccountScope:
		say(Safety, "scope-narrowed", "a key now belongs to a credential, not to the account; settle unfinished calls before you change the credential")
	case now.AccountScope && !was.AccountScope:
		say(Compatible, "scope-widened", "a key now belongs to the account, so a call is resumed under another credential too")
	}
	compareAnswers(say, "in-flight", was.InFlight, now.InFlight,
		"no longer means that the first try is still running, and now ends the call", "now makes the call wait and repeat")
	compareAnswers(say, "applied", was.Applied, now.Applied,
		"no longer means that an earlier try took effect, so its outcome is no longer Applied", "now has the outcome Applied")
	compareAnswers(say, "conclusive", was.Conclusive, now.Conclusive,
		"no longer shows that an unclear try had no effect, so the outcome then stays Unknown", "now has the outcome Rejected after an unclear try too")
}

func compareAnswers(say note, list string, was, now []descriptor.Answer, removed, added string) {
	for _, answer := range answersLacking(was, now) {
		say(Safety, list+"-removed", "%s %s", answer, removed)
	}
	for _, answer := range answersLacking(now, was) {
		say(Compatible, list+"-added", "%s %s", answer, added)
	}
}

// answersLacking names the answers of from that in does not have.
func answersLacking(from, in []descriptor.Answer) (names []string) {
	for i, name := range explain.Answers(from) {
		answer := from[i]
		if answer.Status == 0 && answer.Code != "" {
			name = "code " + name
		}
		if !slices.ContainsFunc(in, func(other descriptor.Answer) bool {
			return answer.Status == other.Status && answer.Code == other.Code && answer.Without == other.Without && answer.Wait == other.Wait &&
				strings.EqualFold(answer.Message, other.Message) && strings.EqualFold(answer.Header, other.Header) && strings.EqualFold(answer.Value, other.Value)
		}) {
			names = append(names, name)
		}
	}
	return names
}

func comparePreconditions(say note, before, after *contract.Operation) {
	was, now := before.IfMatch, after.IfMatch
	switch need := explain.IfMatch(now); {
	case need == explain.IfMatch(was):
	case need == "required":
		say(Safety, "if-match-required", "If-Match is now required; read the resource first, and pass runtime.IfMatch with its ETag")
	case need == "none":
		say(Safety, "if-match-removed", "If-Match is no longer taken, so nothing guards against a lost update; remove runtime.IfMatch, which now fails")
	default:
		say(Compatible, "if-match-optional", "If-Match is now optional, and runtime.IfMatch a call option")
	}
	if was != nil && now != nil && narrows(*was, *now) {
		say(Safety, "if-match-tightened", "If-Match takes fewer forms of tag; pass the ETag of a result unchanged")
	}
	switch {
	case !contract.SamePlace(before.ETagFrom, after.ETagFrom) && before.ETagFrom.In != 0:
		say(Safety, "etag-moved", "Meta.ETag no longer comes from %s; check that it is still filled", explain.Place(before.ETagFrom))
	case before.ETag && !after.ETag && after.ETagFrom.In == 0:
		say(Safety, "etag-removed", "the response no longer declares an ETag, so Meta.ETag may be empty; take the tag from another read")
	}
}

func narrows(was, now descriptor.Match) bool {
	if now.Weak && now.Unquoted && now.Star && now.List {
		return false
	}
	return was.Weak && !now.Weak || was.Unquoted && !now.Unquoted || was.Star && !now.Star || was.List && !now.List ||
		was.Pattern != "" && was.Pattern != now.Pattern
}

func compareEnvelopes(say note, before, after *contract.Envelope) {
	parts := explain.EnvelopeParts(after)
	for i, was := range explain.EnvelopeParts(before) {
		now := parts[i]
		switch {
		case len(was.Places) > 0 && len(now.Places) == 0:
			say(Safety, "envelope-removed", "an error's %s is no longer read from %s, and will be empty; x-tenaz-errors can say where it is", was.Name, was.Where())
		case losesPlace(was.Places, now.Places), len(was.Places) > 0 && was.Name == "code" && !contract.SamePlace(was.Places[0], now.Places[0]):
			say(Safety, "envelope-moved", "an error's %s moved from %s to %s; deploy together with the server, or it will be empty", was.Name, was.Where(), now.Where())
		case len(now.Places) > len(was.Places):
			say(Compatible, "envelope-added", "an error's %s is now read from %s", now.Name, now.Where())
		}
	}
}

func losesPlace(was, now []descriptor.Place) bool {
	return slices.ContainsFunc(was, func(at descriptor.Place) bool {
		return !slices.ContainsFunc(now, func(other descriptor.Place) bool { return contract.SamePlace(at, other) })
	})
}
