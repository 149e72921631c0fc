package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// keySite is a place where an operation may take a key.
type keySite struct {
	at       descriptor.Place
	nodes    []*node // its schemas; a key must fit them all
	required bool
	doc      string
	pointer  string

	deprecated bool
	// inAddition is set within an optional object that a key alone would make invalid.
	inAddition bool
}

// These read names after squash.
var (
	keyHeader   = regexp.MustCompile(`idempoten((cy|ce|cia|z|te?)(request)?(key|id|token|[gu]uid|identifier|header|reference|chave|code|nonce|value)+|cy|ce|cia)(v\d)?$|ididempotente$`)
	keyProperty = regexp.MustCompile(`idempoten(cy|ce|cia)(key|id|token)?$`)
	keyLike     = regexp.MustCompile(`idempoten(cy|ce|cia|t)(key|id|token)?$`)
)

// squash keeps the letters and digits of a name, in lower case.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isKeyParameter(p *parameter) bool {
	name := squash(p.Name)
	switch {
	case namesAnothersKey(p.Name):
		return false
	case p.at.In == descriptor.InHeader:
		return keyHeader.MatchString(name) || vendorHeaders[name] != 0
	}
	return p.at.In == descriptor.InQuery && keyProperty.MatchString(name)
}

func (b *builder) parameterSite(p *parameter) *keySite {
	return &keySite{
		at: p.at, nodes: []*node{p.node}, required: p.Required, deprecated: p.Deprecated,
		doc: p.Description + "\n\n" + b.shape(p.node).doc, pointer: p.pointer,
	}
}

// declaredKeySite finds the key in plain OpenAPI. What may be a key but is not
// surely one stays ordinary data, with a warning.
func (b *builder) declaredKeySite(op *operation) *keySite {
	var headers, others []*keySite
	for _, p := range op.parameters {
		switch {
		case !isKeyParameter(p) || !b.holdsText(p.node):
		case p.at.In == descriptor.InHeader:
			headers = append(headers, b.parameterSite(p))
		default:
			others = append(others, b.parameterSite(p))
		}
	}
	site, doubt := b.headerKeySite(op, headers)
	if site == nil {
		site, doubt = b.bodyKeySite(op)
	}
	if site == nil && others != nil {
		site, doubt = others[0], "it is a query parameter"
	}
	if site == nil {
		site, doubt = b.keyByAnotherName(op), "its name does not say that it is one"
	}
	if site != nil && doubt != "" {
		b.warn(site.pointer, "unclear key", "%s is not taken for the key of %s, because %s; if it is the key, add the overlay action %s, and otherwise the same with false",
			site.at.Name, op.Name, doubt, overlayFor(op, "x-tenaz-key: "+placeField(site.at)))
		return nil
	}
	return site
}

// joinBodyKey makes site stand also for a key that the body requires, and
// returns its pointer. Left alone, that key would go out empty in every call.
func (b *builder) joinBodyKey(op *operation, site *keySite) (pointer string) {
	if site.at.In != descriptor.InHeader {
		return ""
	}
	inBody, doubt := b.bodyKeySite(op)
	if inBody == nil || doubt != "" || !inBody.required {
		return ""
	}
	site.nodes = slices.Concat(site.nodes, inBody.nodes)
	return inBody.at.Name
}

// headerKeySite returns the best of the headers, and why it is in doubt, if it is.
func (b *builder) headerKeySite(op *operation, headers []*keySite) (site *keySite, doubt string) {
	if headers == nil {
		return nil, ""
	}
	// A required header goes first, as the others will not be sent.
	best := slices.IndexFunc(headers, func(s *keySite) bool { return s.required })
	if best < 0 {
		best = max(0, slices.IndexFunc(headers, func(s *keySite) bool { return b.readKeyProse(op, s).doubt == "" }))
	}
	if pointsAtAnotherCall(op, headers[best]) {
		doubt = anothersKey
	}
	return headers[best], doubt
}

func (b *builder) holdsText(n *node) bool {
	f := b.form(n)
	return f.variants == nil && (f.shape.types == typeString && !f.isEnum() || f.shape.saysNothing())
}

// bodyKeySite returns the likeliest key in the body, and why it is in doubt, if it is.
func (b *builder) bodyKeySite(op *operation) (site *keySite, doubt string) {
	var candidates keyCandidates
	for _, body := range op.requests {
		candidates = appendNew(candidates, b.keyCandidates(body, maxKeyDepth)...)
	}
	if candidates == nil {
		return nil, ""
	}
	candidates = candidates.likeliest()
	best := candidates[0]
	if site = b.bodySite(op, best, true); site == nil {
		return b.bodySite(op, best, false), "only some forms of the body have it"
	}
	if doubt = b.doubtOfProperty(op, site); doubt == "" && len(candidates) > 1 && keyRank(candidates[1]) == keyRank(best) {
		doubt = candidates[1] + " is just as likely"
	}
	return site, doubt
}

const maxKeyDepth = 5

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
	if !keyProperty.MatchString(squash(refName(pointer))) || namesAnothersKey(pointer) || keyOwner(pointer) != "" {
		return maxKeyDepth + strings.Count(pointer, "/")
	}
	return strings.Count(pointer, "/")
}

func (b *builder) keyCandidates(n *node, depth int) keyCandidates {
	return b.formKeys(b.form(n), depth)
}

func (b *builder) formKeys(f *form, depth int) (found keyCandidates) {
	found, known := b.bodyKeys[shapeAtDepth{f.shape, depth}]
	if known || depth == 0 {
		return found
	}
	for _, leaf := range f.leaves {
		found = append(found, b.formKeys(leaf, depth)...)
	}
	// In order: what a cycle of schemas comes to depends on where it is entered.
	for _, name := range sortedKeys(f.shape.props) {
		prop := f.shape.props[name]
		if b.shape(prop).readOnly {
			continue
		}
		if strings.Contains(strings.ToLower(name), "dempoten") && keyLike.MatchString(squash(name)) && b.holdsText(prop) {
			found = append(found, below("", name))
		}
		for _, deeper := range b.keyCandidates(prop, depth-1) {
			found = append(found, below("", name)+deeper)
		}
	}
	found = keyCandidates(appendNew(nil, found...)).likeliest()
	b.bodyKeys[shapeAtDepth{f.shape, depth}] = found
	return found
}

// bodySite returns the text property at pointer, or nil if the body lacks it: in
// any form or variant where it must be everywhere, and otherwise in all.
func (b *builder) bodySite(op *operation, pointer string, everywhere bool) *keySite {
	whole := len(op.requests) == len(op.Bodies)
	site := &keySite{at: descriptor.Place{In: descriptor.InBody, Name: pointer}, nodes: op.requests, required: true}
	for rest := pointer; rest != ""; {
		var name string
		name, rest = nextToken(rest)
		var next []*node
		for _, n := range site.nodes {
			for _, leaf := range b.leaves(n) {
				prop, required := leaf.shape.props[name], leaf.shape.required
				site.required = site.required && required[name]
				if prop == nil {
					whole = false
					continue
				}
				next = append(next, prop)
				site.inAddition = site.inAddition || rest != "" && !required[name] && len(required) > 0 && b.requiresMore(prop, rest)
			}
		}
		site.nodes = appendNew(nil, next...)
	}
	texts := slices.DeleteFunc(slices.Clone(site.nodes), func(n *node) bool { return !b.holdsText(n) })
	if len(texts) == 0 || everywhere && (!whole || len(texts) < len(site.nodes)) {
		return nil
	}
	first := b.shape(texts[0])
	site.nodes, site.doc, site.deprecated, site.pointer = texts, first.doc, first.deprecated, texts[0].pointer
	return site
}

// requiresMore reports whether an object needs more than the member that pointer starts with.
func (b *builder) requiresMore(object *node, pointer string) bool {
	name, _ := nextToken(pointer)
	return slices.ContainsFunc(sortedKeys(b.shape(object).required), func(other string) bool { return other != name })
}
