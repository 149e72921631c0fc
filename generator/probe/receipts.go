package probe

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// This file tells whether two successes are receipts of one effect. Their bytes cannot: a
// replay may have a new request id or the present state, and two effects may look alike.

// weight is how much a value says of which effect a receipt is for.
type weight int

const (
	nothing weight = iota
	// stamp is a time or a request id. Only a stored answer repeats it, but a new one proves nothing.
	stamp
	// extra is a value that the document does not declare, of which the same holds.
	extra
	declared
	mark      // the header that marks a replay
	reference // an id of something
	identity  // the id of the thing itself, or its Location
)

const locationHeader = "Location"

var (
	gaugeName     = regexp.MustCompile(`\b(took|elapsed|duration|latency|ms|node|host|hostname|server|instance|worker|region|remaining|replayed|cached)\b`)
	stampName     = regexp.MustCompile(`\b(req|trace|correlation|span|debug|log|response|nonce|signature|time|timestamp|ts|date|now|at|created|updated|modified|expires)\b|^(x |api |http )?request ?(id|uuid)?$|^rid$`)
	stampValue    = regexp.MustCompile(`\d\d:\d\d:\d\d`)
	signedQuery   = regexp.MustCompile(`(?i)\?.*\b(sig|signature|expires)=.*`) // it is new each time
	identityName  = regexp.MustCompile(`^(id|uuid|guid|uid|sid)$`)
	idHeader      = regexp.MustCompile(`(?i)\b(message|entity|resource|object|job|task)-?id$`)
	referenceEnds = regexp.MustCompile(`\b(id|uuid|guid|uid|sid|number)$|^id\b`)
)

// receipt returns the values of a success, by JSON pointer or the name of a header.
func (a *answer) receipt() map[string]string {
	values := map[string]string{}
	if value, ok := decode(a.body); ok {
		walk(value, "", nil, func(pointer string, leaf any, _ func(any)) { values[pointer] = fmt.Sprint(leaf) })
	} else if text := bytes.TrimSpace(a.body); len(text) > 0 {
		values[""] = string(text)
	}
	for _, name := range []string{locationHeader, "ETag"} {
		if value := a.header.Get(name); value != "" {
			values[name] = signedQuery.ReplaceAllString(value, "")
		}
	}
	for name := range a.header {
		if idHeader.MatchString(name) {
			values[name] = a.header.Get(name)
		}
	}
	return values
}

// echoesKey reports whether a text holds the key, or the start of a usual digest of it.
// A server can give either without remembering anything.
func echoesKey(text, key string) bool {
	data := []byte(key)
	forms := []string{key, base64.RawStdEncoding.EncodeToString(data)}
	for _, sum := range [][]byte{new(md5.Sum(data))[:], new(sha1.Sum(data))[:], new(sha256.Sum256(data))[:], new(sha512.Sum512(data))[:]} {
		forms = append(forms, hex.EncodeToString(sum[:6]), base64.RawStdEncoding.EncodeToString(sum[:9]))
	}
	text = bare(text)
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, bare(form)) })
}

var punctuation = strings.NewReplacer("-", "", "_", "", "+", "", "/", "")

// bare makes the spellings of a UUID alike, and those of base64.
func bare(text string) string { return strings.ToLower(punctuation.Replace(text)) }

func declares(op *contract.Operation, pointer string) bool {
	return slices.ContainsFunc(op.Results, func(r *contract.Result) bool {
		at := r.Type.At(pointer)
		return at != nil && at.Kind != contract.Raw
	})
}

func weigh(op *contract.Operation, place, value string) weight {
	name := nameAt(place)
	switch isRequestID := op.Errors != nil && slices.Contains(op.Errors.RequestID, descriptor.Place{In: descriptor.InBody, Name: place}); {
	case place == locationHeader:
		return identity
	case place == "ETag", !strings.HasPrefix(place, "/") && idHeader.MatchString(place):
		return extra
	case identityName.MatchString(name) && strings.Count(place, "/") == 1:
		return identity
	case gaugeName.MatchString(name):
		return nothing
	case stampName.MatchString(name), stampValue.MatchString(value), isRequestID:
		return stamp
	case referenceEnds.MatchString(name):
		return reference
	case declares(op, place):
		return declared
	}
	return extra
}

// hasID reports whether a success names something.
func hasID(op *contract.Operation, a *answer) bool {
	for place, value := range a.receipt() {
		if weigh(op, place, value) >= reference {
			return true
		}
	}
	return false
}

// likeness is the weightiest evidence that two successes are of one effect, and that they are of two.
type likeness struct {
	one, two         weight
	oneFrom, twoFrom string // in words
}

func (l likeness) isOne() bool { return l.one > l.two }

func (l likeness) isTwo() bool {
	return l.two > nothing && l.one == nothing || l.two == identity && l.one < reference
}

// compare weighs two successes under one key. A value that they share counts only if the
// control, a success under another key, has another one there.
//
// sameRequest says that nothing but the key set the control's request apart. Otherwise, or where
// answers echo the key, a value may differ in the control merely because its request did.
func compare(op *contract.Operation, first, again, control *answer, sameRequest bool) (l likeness) {
	x, y, other := first.receipt(), again.receipt(), control.receipt()
	if !control.accepted() {
		other = nil // a refusal differs from any receipt
	}
	echoes := !sameRequest || echoesKey(string(first.body), first.key) || hasKeyInBody(op)
	for _, place := range slices.Sorted(maps.Keys(x)) {
		value := x[place]
		repeated, inAgain := y[place]
		another, inControl := other[place]
		if !inAgain || value == repeated && (!inControl || another == value || echoesKey(value, first.key)) {
			continue
		}
		switch w := weigh(op, place, value); {
		case value == repeated && w > l.one && (!echoes || w == stamp || w >= reference):
			l.one, l.oneFrom = w, describe(op, place)
		// What agrees with the control may be the present state.
		case value != repeated && w > l.two && w >= declared && repeated != another && (w > declared || value != another):
			l.two, l.twoFrom = w, describe(op, place)
		}
	}
	if again.replayed && !first.replayed && !control.replayed && l.one < mark {
		l.one, l.oneFrom = mark, "the header that marks a replay"
	}
	return l
}

var plainName = regexp.MustCompile(`^(/(data|result|id|uuid|number))+$`)

// describe names only what the document does, as the name of another member may be data.
func describe(op *contract.Operation, place string) string {
	switch {
	case place == "":
		return "the body"
	case place[0] != '/' && idHeader.MatchString(place):
		return "an id in a header"
	case place[0] != '/':
		return "the " + place + " header"
	case plainName.MatchString(place), declares(op, place) && !inMap(op, place):
		return place
	}
	return "a value in the body"
}

// inMap reports whether a pointer passes through an object whose names are the server's own.
func inMap(op *contract.Operation, pointer string) bool {
	for end := strings.LastIndexByte(pointer, '/'); end >= 0; end = strings.LastIndexByte(pointer[:end], '/') {
		for _, r := range op.Results {
			if at := r.Type.At(pointer[:end]); at != nil && at.Plain().Kind == contract.Map {
				return true
			}
		}
	}
	return false
}
