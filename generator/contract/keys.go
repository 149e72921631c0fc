package contract

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const (
	// defaultLifetime is below the shortest that any vendor is known to document.
	defaultLifetime = 5 * time.Minute
	fewestKeyBits   = 8
)

var (
	// vendorHeaders are keys under other names, with the shortest time for which each is known to be kept.
	vendorHeaders = map[string]time.Duration{
		"paypalrequestid": 3 * time.Hour, "xlineretrykey": 24 * time.Hour, "repeatabilityrequestid": defaultLifetime,
	}
	inFlightCode = regexp.MustCompile(`(?i)idempot.*(in.?flight|in.?progress|in.?use)`)
	headerName   = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
)

// decideKey settles the key of op, and with it whether op repeats.
func (b *builder) decideKey(op *operation) {
	own := op.extensions.key
	honoured := false
	switch {
	case !op.IsWrite():
		op.Retry = descriptor.RetryRead
		if own.value != nil {
			b.fail(own.pointer, "extension", "only a write can have a key, and this is a %s", op.Method)
		}
	case !own.isOff(b.defaults.key):
		honoured = b.findKey(op)
	}
	switch {
	case op.extensions.retry == "never":
		op.Retry, op.Never = descriptor.RetryNever, true
	case honoured:
		op.Retry = descriptor.RetryKeyed
	case op.extensions.retry == "safe":
		op.Retry = descriptor.RetrySafe
	}
}

// findKey sets op.Key, and reports whether the server is known to honour it.
func (b *builder) findKey(op *operation) (honoured bool) {
	own, general := op.extensions.key, b.defaults.key
	site, named := b.namedKeySite(op, own)
	if !named {
		site, named = b.namedKeySite(op, general)
	}
	if !named {
		site = b.declaredKeySite(op)
	}
	if site == nil {
		if own.value != nil && !named {
			b.fail(own.pointer, "extension", "the operation declares no key, so x-tenaz-key must name a header or a place in the body")
		}
		return false
	}
	for _, p := range op.parameters {
		p.managed = p.managed || SamePlace(p.at, site.at) || isKeyParameter(p)
	}
	copyTo := b.joinBodyKey(op, site)
	key := b.declaredKey(op, site)
	key.CopyTo = copyTo
	prose := b.readKeyProse(op, site)
	if prose.lifetime > 0 {
		key.Lifetime = min(key.Lifetime, prose.lifetime)
	}
	general.value.adjust(key)
	own.value.adjust(key)
	if admitsOnlyUUID7(key) {
		key.Format = "uuid7"
	}
	b.planKey(op, key, site)
	op.Key = key

	if !named && !own.value.tellsOfConduct() && op.extensions.retry == "" && prose.doubt != "" {
		b.warn(site.pointer, "conditional key", "the document leaves it open whether this key is honoured (%s), so %s is not repeated; if your server honours it, add the overlay action %s",
			prose.doubt, op.Name, overlayFor(op, "x-tenaz-key: "+placeField(site.at)))
		return false
	}
	return true
}

// namedKeySite returns the place that an extension names, if it names one. The
// site is nil where op has no such place.
func (b *builder) namedKeySite(op *operation, s setting[keyExtension]) (site *keySite, named bool) {
	if s.value == nil {
		return nil, false
	}
	places := slices.DeleteFunc([]descriptor.Place{
		{In: descriptor.InHeader, Name: s.value.Header}, {In: descriptor.InQuery, Name: s.value.Query}, {In: descriptor.InBody, Name: s.value.Body},
	}, func(at descriptor.Place) bool { return at.Name == "" })
	if len(places) == 0 {
		return nil, false
	}
	switch at := places[0]; {
	case len(places) > 1:
		b.fail(s.pointer, "extension", "a key has one place: header, query or body")
	case at.In == descriptor.InHeader && !headerName.MatchString(at.Name):
		b.fail(s.pointer+"/header", "extension", "%q cannot be the name of a header", at.Name)
	case at.In == descriptor.InBody && at.Name[0] != '/':
		b.fail(s.pointer+"/body", "extension", "body must be a JSON pointer, such as /idempotency_key")
	case at.In == descriptor.InBody:
		// Only the operation's own extension can vouch for the forms that lack the place.
		site = b.bodySite(op, at.Name, s.pointer != op.extensions.key.pointer)
		b.notePlace(s.pointer+"/body", site != nil)
		return site, site != nil || s.pointer == op.extensions.key.pointer
	case op.parameter(at) != nil:
		return b.parameterSite(op.parameter(at)), true
	default:
		return &keySite{at: at, pointer: s.pointer}, true
	}
	return nil, true
}

var mentionsUUID7 = regexp.MustCompile(`(?i)\buuid[ -]?(v|version )?7\b`)

// declaredKey returns the key as the document's own schemas describe it.
func (b *builder) declaredKey(op *operation, site *keySite) *Key {
	key := &Key{Required: site.required}
	key.At, key.Lifetime = site.at, cmp.Or(vendorHeaders[squash(site.at.Name)], defaultLifetime)
	for _, n := range site.nodes {
		for _, s := range []*shape{b.shape(n), b.form(n).shape} {
			key.Min, key.Max = max(key.Min, s.minLength), tighterMax(key.Max, s.maxLength)
			key.Patterns = appendNew(key.Patterns, s.patterns...)
			if format := squash(s.format); strings.HasPrefix(format, "uuid") || format == "guid" {
				key.Format = "uuid"
				if strings.HasSuffix(format, "7") || mentionsUUID7.MatchString(site.doc) {
					key.Format = "uuid7"
				}
			}
		}
	}
	for _, code := range op.Codes {
		if inFlightCode.MatchString(code) {
			key.InFlight = append(key.InFlight, descriptor.Answer{Code: code})
		}
	}
	return key
}

// Grammar returns the grammar as declared.
func (k *Key) Grammar() keygrammar.Spec {
	return keygrammar.Spec{Min: k.Min, Max: k.Max, Patterns: k.Patterns, Format: k.Format}
}

// admitsOnlyUUID7 reports whether the patterns spell out a version 7 UUID. Drawn
// from their shape it would have a random time, by which a server may expire it.
func admitsOnlyUUID7(key *Key) bool {
	if key.Format == "uuid7" || !slices.ContainsFunc(key.Patterns, func(pattern string) bool { return strings.Contains(pattern, "7") }) {
		return false
	}
	timed := key.Grammar()
	timed.Format = "uuid7"
	plan, err := keygrammar.Compile(timed)
	return err == nil && plan.Shape == nil && !keygrammar.Tightens(key.Grammar(), timed)
}

// planKey works out how to draw and check keys.
func (b *builder) planKey(op *operation, key *Key, site *keySite) {
	grammar := fmt.Sprintf("%#v", key.Grammar())
	plan, known := b.keyPlans[grammar]
	if !known {
		var err error
		if plan, err = keygrammar.Compile(key.Grammar()); err == nil && plan.Bits < fewestKeyBits {
			err = errors.New("the grammar leaves so few keys that different calls would share one")
		}
		if err != nil {
			b.fail(site.pointer, "key grammar", "no key can be made for %s: %v; state the grammar with an overlay action such as %s",
				op.Name, err, overlayFor(op, `x-tenaz-key: {pattern: "^[A-Za-z0-9-]+$", minLength: 16, maxLength: 64, format: ""}`))
			return
		}
		b.keyPlans[grammar] = plan
	}
	if plan.Bits < 64 {
		b.warn(site.pointer, "weak key", "this grammar leaves a key only %.0f random bits, so two calls may draw the same one", plan.Bits)
	}
	key.Must, key.MustNot = plan.Must, plan.MustNot
	for _, run := range plan.Shape {
		key.Shape = append(key.Shape, descriptor.KeyRun(run))
	}
}

// placeField writes the x-tenaz-key that names a place.
func placeField(at descriptor.Place) string {
	field := map[descriptor.Location]string{descriptor.InHeader: "header", descriptor.InQuery: "query", descriptor.InBody: "body"}[at.In]
	return fmt.Sprintf("{%s: %s}", field, jsonString(at.Name))
}
