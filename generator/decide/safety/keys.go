package safety

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const (
	// defaultLifetime is below the shortest that any vendor is known to document.
	defaultLifetime = 5 * time.Minute
	fewestKeyBits   = 8
	strongKeyBits   = 64
)

var (
	// vendorHeaders are keys under other names, with the shortest time for which each is known to be kept.
	vendorHeaders = map[string]time.Duration{
		"paypalrequestid": 3 * time.Hour, "xlineretrykey": 24 * time.Hour, "repeatabilityrequestid": defaultLifetime,
	}
	inFlightCode = regexp.MustCompile(`(?i)idempot.*(in.?flight|in.?progress|in.?use)`)
	headerName   = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
)

// findKey sets op.Key, and reports whether the server is known to honour it.
func (d *Decider) findKey(op *operations.Operation) (honoured bool) {
	own, general := d.ownKeys[op], d.defaultKey
	site, named := d.namedKeySite(op, own)
	naming := own.Pointer
	if !named {
		site, named = d.namedKeySite(op, general)
		naming = general.Pointer
	}
	if !named {
		site = d.declaredKeySite(op)
	} else if site != nil {
		op.Record("key", "x-tenaz-key", naming+"/"+placeWords[site.at.In])
		d.keyedByProfile[op] = d.doc.FromProfile(naming+"/"+placeWords[site.at.In]) && op.ParameterAt(site.at) == nil
	}
	if site == nil {
		if own.Value != nil && !named && !d.doc.FromProfile(own.Pointer) {
			d.doc.Fail(own.Pointer, "extension", "the operation declares no key, so x-tenaz-key must name a header or a place in the body")
		}
		return false
	}
	for _, p := range op.Parameters {
		p.Managed = p.Managed || contract.SamePlace(p.At, site.at) || isKeyParameter(p)
	}
	copyTo := d.joinBodyKey(op, site)
	key := d.declaredKey(op, site)
	key.CopyTo = copyTo
	prose := d.readKeyProse(op, site)
	rule, from := "default-lifetime", site.pointer
	if known := vendorHeaders[document.Squash(site.at.Name)]; known > 0 {
		key.Lifetime, rule = known, "vendor-header"
	}
	if prose.lifetime > 0 && prose.lifetime <= key.Lifetime {
		key.Lifetime, rule, from = prose.lifetime, "stated-lifetime", prose.lifetimeAt
	}
	inFlightRule, inFlightFrom := "in-flight-code", op.Pointer+"/responses"
	own = d.withinDocument(own, key, prose)
	for _, s := range []extension.Setting[keyExtension]{general, own} {
		s.Value.adjust(key)
		if s.Value != nil && s.Value.lifetime > 0 {
			rule, from = "x-tenaz-key", s.Pointer+"/lifetime"
		}
		if s.Value != nil && s.Value.inFlight != nil {
			inFlightRule, inFlightFrom = "x-tenaz-key", s.Pointer+"/in-flight"
		}
	}
	d.noteKeyAnswers(op, own, general)
	for _, s := range []extension.Setting[keyExtension]{general, own} {
		if s.Value != nil && s.Value.Scope != nil {
			op.Record("scope", "x-tenaz-key", s.Pointer+"/scope")
		}
	}
	if op.Record("lifetime", rule, from); len(key.InFlight) > 0 {
		op.Record("in-flight", inFlightRule, inFlightFrom)
	}
	if admitsOnlyUUID7(key) {
		key.Format = "uuid7"
	}
	d.compileGrammar(op, key, site)
	op.Key = key

	if !named && !d.tellsOfConduct(own) && op.RetryMark() == "" && prose.objection != "" {
		op.Record("retry", prose.rule, prose.objectionAt)
		d.doc.Warn(site.pointer, "conditional key", "the document leaves it open whether this key is honoured (%s), so %s is not repeated; if your server honours it, add the overlay action %s",
			prose.objection, op.Name, operations.OverlayFor(op, "x-tenaz-key: "+placeField(site.at)))
		return false
	}
	return true
}

// namedKeySite returns the place that an extension names, if it names one. The
// site is nil where op has no such place.
func (d *Decider) namedKeySite(op *operations.Operation, s extension.Setting[keyExtension]) (site *keySite, named bool) {
	if s.Value == nil {
		return nil, false
	}
	places := slices.DeleteFunc([]descriptor.Place{
		{In: descriptor.InHeader, Name: s.Value.Header}, {In: descriptor.InQuery, Name: s.Value.Query}, {In: descriptor.InBody, Name: s.Value.Body},
	}, func(at descriptor.Place) bool { return at.Name == "" })
	if len(places) == 0 {
		return nil, false
	}
	switch at := places[0]; {
	case len(places) > 1:
		d.doc.Fail(s.Pointer, "extension", "a key has one place: header, query or body")
	case at.In == descriptor.InHeader && !headerName.MatchString(at.Name):
		d.doc.Fail(s.Pointer+"/header", "extension", "%q cannot be the name of a header", at.Name)
	case at.In == descriptor.InBody && at.Name[0] != '/':
		d.doc.Fail(s.Pointer+"/body", "extension", "body must be a JSON pointer, such as /idempotency_key")
	case at.In == descriptor.InBody:
		// Only the operation's own extension can vouch for the forms that lack the place.
		site = d.bodySite(op, at.Name, s.Pointer != d.ownKeys[op].Pointer)
		d.ext.NotePlace(s.Pointer+"/body", site != nil)
		return site, site != nil || s.Pointer == d.ownKeys[op].Pointer
	case op.ParameterAt(at) != nil:
		return d.parameterSite(op.ParameterAt(at)), true
	default:
		return &keySite{at: at, pointer: s.Pointer}, true
	}
	return nil, true
}

var mentionsUUID7 = regexp.MustCompile(`(?i)\buuid[ -]?(v|version )?7\b`)

// declaredKey returns the key as the document's own schemas describe it.
func (d *Decider) declaredKey(op *operations.Operation, site *keySite) *contract.Key {
	key := &contract.Key{Required: site.required}
	key.At, key.Lifetime = site.at, defaultLifetime
	for _, w := range site.written {
		for _, s := range []*schemas.Merged{d.schemas.Merged(w), d.schemas.Resolved(w).Merged} {
			key.Min, key.Max = max(key.Min, s.MinLength), schemas.TighterMax(key.Max, s.MaxLength)
			key.Patterns = ordered.Add(key.Patterns, s.Patterns...)
			if format := document.Squash(s.Format); strings.HasPrefix(format, "uuid") || format == "guid" {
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

// admitsOnlyUUID7 reports whether the patterns spell out a version 7 UUID. Drawn
// from the patterns it would have a random time, by which a server may expire it.
func admitsOnlyUUID7(key *contract.Key) bool {
	if key.Format == "uuid7" || !slices.ContainsFunc(key.Patterns, func(pattern string) bool { return strings.Contains(pattern, "7") }) {
		return false
	}
	timed := key.Grammar()
	timed.Format = "uuid7"
	recipe, err := keygrammar.Compile(timed)
	return err == nil && recipe.Shape == nil && !keygrammar.Tightens(key.Grammar(), timed)
}

// compileGrammar works out how to draw and check keys.
func (d *Decider) compileGrammar(op *operations.Operation, key *contract.Key, site *keySite) {
	recipe, err := d.recipe(key.Grammar())
	if err != nil {
		d.doc.Fail(site.pointer, "key grammar", "no key can be made for %s: %v; state the grammar with an overlay action such as %s",
			op.Name, err, operations.OverlayFor(op, `x-tenaz-key: {pattern: "^[A-Za-z0-9-]+$", minLength: 16, maxLength: 64, format: ""}`))
		return
	}
	if recipe.Bits < strongKeyBits {
		d.doc.Warn(site.pointer, "weak key", "this grammar leaves a key only %.0f random bits, so two calls may draw the same one", recipe.Bits)
	}
	key.Must, key.MustNot = recipe.Must, recipe.MustNot
	for _, run := range recipe.Shape {
		key.Shape = append(key.Shape, descriptor.KeyRun(run))
	}
}

func (d *Decider) recipe(grammar keygrammar.Spec) (keygrammar.Recipe, error) {
	text := fmt.Sprintf("%#v", grammar)
	if recipe, known := d.grammars[text]; known {
		return recipe, nil
	}
	recipe, err := keygrammar.Compile(grammar)
	if err == nil && recipe.Bits < fewestKeyBits {
		err = errors.New("the grammar leaves so few keys that different calls would share one")
	}
	if err == nil {
		d.grammars[text] = recipe
	}
	return recipe, err
}

var placeWords = map[descriptor.Location]string{descriptor.InHeader: "header", descriptor.InQuery: "query", descriptor.InBody: "body"}

// placeField writes the x-tenaz-key that names a place.
func placeField(at descriptor.Place) string {
	return fmt.Sprintf("{%s: %s}", placeWords[at.In], document.JSONString(at.Name))
}
