package safety

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// keySite is a place where an operation may take a key.
type keySite struct {
	at       descriptor.Place
	written  []*schemas.Written // its schemas; a key must fit them all
	required bool
	doc      string
	pointer  string

	deprecated bool
	// inAddition is set within an optional object that a key alone would make invalid.
	inAddition bool
}

// These match squashed names.
var (
	keyHeader   = regexp.MustCompile(`idempoten((cy|ce|cia|z|te?)(request)?(key|id|token|[gu]uid|identifier|header|reference|chave|code|nonce|value)+|cy|ce|cia)(v\d)?$|ididempotente$`)
	keyProperty = regexp.MustCompile(`idempoten(cy|ce|cia)(key|id|token)?$`)
	keyLike     = regexp.MustCompile(`idempoten(cy|ce|cia|t)(key|id|token)?$`)
)

func isKeyParameter(p *operations.Parameter) bool {
	name := document.Squash(p.Name)
	switch {
	case namesAnothersKey(p.Name):
		return false
	case p.At.In == descriptor.InHeader:
		return keyHeader.MatchString(name) || vendorHeaders[name] != 0
	}
	return p.At.In == descriptor.InQuery && keyProperty.MatchString(name)
}

func (d *Decider) parameterSite(p *operations.Parameter) *keySite {
	return &keySite{
		at: p.At, written: []*schemas.Written{p.Written}, required: p.Required, deprecated: p.Deprecated,
		doc: p.Description + "\n\n" + d.schemas.Merged(p.Written).Doc, pointer: p.Pointer,
	}
}

// declaredKeySite finds the key in plain OpenAPI. What may be a key but is not
// surely one stays ordinary data, with a warning.
func (d *Decider) declaredKeySite(op *operations.Operation) *keySite {
	var headers, others []*keySite
	for _, p := range op.Parameters {
		switch {
		case !isKeyParameter(p) || !d.holdsText(p.Written):
		case p.At.In == descriptor.InHeader:
			headers = append(headers, d.parameterSite(p))
		default:
			others = append(others, d.parameterSite(p))
		}
	}
	site, against := d.headerKeySite(op, headers)
	if site == nil {
		site, against = d.bodyKeySite(op)
	}
	if site == nil && others != nil {
		site, against = others[0], inQuery
	}
	if site == nil {
		site, against = d.keyByAnotherName(op), otherName
	}
	switch {
	case site == nil:
	case against.rule != "":
		op.Record("no-key", against.rule, site.pointer)
		d.doc.Warn(site.pointer, "unclear key", "%s is not taken for the key of %s, because %s; if it is the key, add the overlay action %s, and otherwise the same with false",
			site.at.Name, op.Name, against.why, operations.OverlayFor(op, "x-tenaz-key: "+placeField(site.at)))
		return nil
	case site.at.In == descriptor.InBody:
		op.Record("key", "key-property", site.pointer)
	case keyHeader.MatchString(document.Squash(site.at.Name)):
		op.Record("key", "key-header", site.pointer)
	default:
		op.Record("key", "vendor-header", site.pointer)
	}
	return site
}

// joinBodyKey makes site stand also for a key that the body requires, and
// returns its pointer. Left alone, that key would go out empty in every call.
func (d *Decider) joinBodyKey(op *operations.Operation, site *keySite) (pointer string) {
	if site.at.In != descriptor.InHeader {
		return ""
	}
	inBody, against := d.bodyKeySite(op)
	if inBody == nil || against.rule != "" || !inBody.required {
		return ""
	}
	op.Record("key", "copy-to-body", inBody.pointer)
	site.written = slices.Concat(site.written, inBody.written)
	return inBody.at.Name
}

// headerKeySite returns the best of the headers, and what speaks against it.
func (d *Decider) headerKeySite(op *operations.Operation, headers []*keySite) (site *keySite, against objection) {
	if headers == nil {
		return nil, objection{}
	}
	// A required header goes first, as the others will not be sent.
	best := slices.IndexFunc(headers, func(s *keySite) bool { return s.required })
	if best < 0 {
		best = max(0, slices.IndexFunc(headers, func(s *keySite) bool { return d.readKeyProse(op, s).objection == "" }))
	}
	if pointsAtAnotherCall(op, headers[best]) {
		against = anothersKey
	}
	return headers[best], against
}

func (d *Decider) holdsText(w *schemas.Written) bool {
	f := d.schemas.Resolved(w)
	return f.Variants == nil && (f.Merged.Types == schemas.TypeString && !f.IsEnum() || f.Merged.SaysNothing())
}

// bodyKeySite returns the likeliest key in the body, and what speaks against it.
func (d *Decider) bodyKeySite(op *operations.Operation) (site *keySite, against objection) {
	var candidates keyCandidates
	for _, body := range op.Requests {
		candidates = ordered.Add(candidates, d.keyCandidates(body, maxKeyDepth)...)
	}
	if candidates == nil {
		return nil, objection{}
	}
	candidates = candidates.likeliest()
	best := candidates[0]
	if site = d.bodySite(op, best, true); site == nil {
		return d.bodySite(op, best, false), someForms
	}
	if against = d.objectionToProperty(op, site); against.rule == "" && len(candidates) > 1 && keyRank(candidates[1]) == keyRank(best) {
		against = objection{"two-candidates", candidates[1] + " is just as likely"}
	}
	return site, against
}

const maxKeyDepth = 5

type keySearch struct {
	within *schemas.Merged
	depth  int
}

// keyCandidates are the JSON pointers of properties that are named like a key.
type keyCandidates []string

// likeliest returns the best two, which is enough to see a tie. Where schemas
// refer to each other, all the ways to a key are too many to list.
func (c keyCandidates) likeliest() keyCandidates {
	ranks := make(map[string]int, len(c))
	for _, pointer := range c {
		ranks[pointer] = keyRank(pointer)
	}
	slices.SortFunc(c, func(x, y string) int { return cmp.Or(cmp.Compare(ranks[x], ranks[y]), cmp.Compare(x, y)) })
	return c[:min(len(c), 2)]
}

func keyRank(pointer string) int {
	if !keyProperty.MatchString(document.Squash(jsonptr.Last(pointer))) || namesAnothersKey(pointer) || keyOwner(pointer) != "" {
		return maxKeyDepth + strings.Count(pointer, "/")
	}
	return strings.Count(pointer, "/")
}

func (d *Decider) keyCandidates(w *schemas.Written, depth int) keyCandidates {
	return d.resolvedKeys(d.schemas.Resolved(w), depth)
}

func (d *Decider) resolvedKeys(f *schemas.Resolved, depth int) (found keyCandidates) {
	found, known := d.bodyKeys[keySearch{f.Merged, depth}]
	if known || depth == 0 {
		return found
	}
	for _, leaf := range f.Leaves {
		found = append(found, d.resolvedKeys(leaf, depth)...)
	}
	// In order: what a cycle of schemas comes to depends on where it is entered.
	for _, name := range ordered.Keys(f.Merged.Props) {
		prop := f.Merged.Props[name]
		if d.schemas.Merged(prop).ReadOnly {
			continue
		}
		if strings.Contains(strings.ToLower(name), "dempoten") && keyLike.MatchString(document.Squash(name)) && d.holdsText(prop) {
			found = append(found, jsonptr.Below("", name))
		}
		for _, deeper := range d.keyCandidates(prop, depth-1) {
			found = append(found, jsonptr.Below("", name)+deeper)
		}
	}
	found = keyCandidates(ordered.Add(nil, found...)).likeliest()
	d.bodyKeys[keySearch{f.Merged, depth}] = found
	return found
}

// bodySite returns the text property at pointer, or nil if the body lacks it: in
// any form or variant where it must be everywhere, and otherwise in all.
func (d *Decider) bodySite(op *operations.Operation, pointer string, everywhere bool) *keySite {
	whole := len(op.Requests) == len(op.Bodies)
	site := &keySite{at: descriptor.Place{In: descriptor.InBody, Name: pointer}, written: op.Requests, required: true}
	for rest := pointer; rest != ""; {
		var name string
		name, rest = jsonptr.Next(rest)
		var next []*schemas.Written
		for _, w := range site.written {
			for _, leaf := range d.schemas.Leaves(w) {
				prop, required := leaf.Merged.Props[name], leaf.Merged.Required
				site.required = site.required && required[name]
				if prop == nil {
					whole = false
					continue
				}
				next = append(next, prop)
				site.inAddition = site.inAddition || rest != "" && !required[name] && len(required) > 0 && d.requiresMore(prop, rest)
			}
		}
		site.written = ordered.Add(nil, next...)
	}
	texts := slices.DeleteFunc(slices.Clone(site.written), func(w *schemas.Written) bool { return !d.holdsText(w) })
	if len(texts) == 0 || everywhere && (!whole || len(texts) < len(site.written)) {
		return nil
	}
	first := d.schemas.Merged(texts[0])
	site.written, site.doc, site.deprecated, site.pointer = texts, first.Doc, first.Deprecated, texts[0].Pointer
	return site
}

// requiresMore reports whether an object needs more than the member that pointer starts with.
func (d *Decider) requiresMore(object *schemas.Written, pointer string) bool {
	name, _ := jsonptr.Next(pointer)
	return slices.ContainsFunc(ordered.Keys(d.schemas.Merged(object).Required), func(other string) bool { return other != name })
}
