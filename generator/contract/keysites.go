package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tenaz-go/tenaz/runtime"
)

// keySite is a place where an operation may take a key.
type keySite struct {
	at       runtime.Place
	nodes    []*node // its schemas; a key must fit them all
	required bool
	doc      string
	pointer  string
}

// These read names after squash, and descriptions as they are.
var (
	keyHeader   = regexp.MustCompile(`idempoten(cy|ce|cia|t)(request)?(key|id|token|uuid|identifier|header|reference|chave)?$`)
	keyProperty = regexp.MustCompile(`idempoten(cy|ce|cia)(key|id|token)?$`)
	keyLike     = regexp.MustCompile(`idempoten(cy|ce|cia|t)(key|id|token)?$`)

	othersKeyName = regexp.MustCompile(`(original|orig|previous|prior|parent|target|source|related|linked|old).*idempoten`)
	othersKeyText = regexp.MustCompile(`(?i)\b(to be|to) (cancel|void|revers|look|retriev|fetch|find|search)|` +
		`\b(of|from|for|in|with|by|on) (the|a|an) (original|previous|earlier|prior|existing)\b|\b(that )?(was|were) (used|sent|given|provided|supplied)\b`)
	conditionalKey = regexp.MustCompile(`(?i)\badvertise|\b(if|when|where|unless) (it is |the server |the \w+ )?(is )?(supported|supports|enabled)|` +
		`\b(may|might|can) (be ignored|ignore)|\b(currently|is|are) ignored|\bnot (yet |currently )?(supported|implemented|honou?red|enforced)|` +
		`\bonly (supported|honou?red|effective|applies)|\b(honou?red|supported|effective|applies) only|\bbest.effort|\breserved for future`)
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
	case othersKeyName.MatchString(name), strings.HasSuffix(name, "idempotent"):
		return false
	case p.at.In == runtime.InHeader:
		return keyHeader.MatchString(name) || vendorHeaders[name] != 0
	}
	return p.at.In == runtime.InQuery && keyProperty.MatchString(name)
}

func (b *builder) parameterSite(p *parameter) *keySite {
	return &keySite{at: p.at, nodes: []*node{p.node}, required: p.Required, doc: p.Description + "\n" + b.shape(p.node).doc, pointer: p.pointer}
}

// declaredKeySite finds the key in plain OpenAPI. What may be a key but is not
// surely one stays ordinary data, with a warning.
func (b *builder) declaredKeySite(op *operation) *keySite {
	var headers, others []*keySite
	for _, p := range op.parameters {
		switch {
		case !isKeyParameter(p) || !b.holdsText(p.node):
		case p.at.In == runtime.InHeader:
			headers = append(headers, b.parameterSite(p))
		default:
			others = append(others, b.parameterSite(p))
		}
	}
	if headers != nil {
		// A required header goes first, as the others will not be sent.
		return headers[max(0, slices.IndexFunc(headers, func(s *keySite) bool { return s.required }))]
	}
	site, doubt := b.bodyKeySite(op)
	if site == nil && others != nil {
		site, doubt = others[0], "it is a query parameter"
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
	if site.at.In != runtime.InHeader {
		return ""
	}
	inBody, doubt := b.bodyKeySite(op)
	if inBody == nil || doubt != "" || !inBody.required {
		return ""
	}
	site.nodes = slices.Concat(site.nodes, inBody.nodes)
	return inBody.at.Name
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
	rank := func(pointer string) int {
		if !keyProperty.MatchString(squash(refName(pointer))) || othersKeyName.MatchString(squash(pointer)) {
			return maxKeyDepth + strings.Count(pointer, "/")
		}
		return strings.Count(pointer, "/")
	}
	slices.SortFunc(candidates, func(x, y string) int { return cmp.Or(cmp.Compare(rank(x), rank(y)), cmp.Compare(x, y)) })
	best := candidates[0]
	if site = b.bodySite(op, best); site == nil {
		return &keySite{at: runtime.Place{In: runtime.InBody, Name: best}, pointer: op.pointer + "/requestBody"}, "only some forms of the body have it"
	}
	sentence, _, _ := strings.Cut(strings.TrimSpace(site.doc), ". ")
	sentence, _, _ = strings.Cut(sentence, ".\n")
	switch {
	case othersKeyName.MatchString(squash(best)), othersKeyText.MatchString(sentence), strings.Contains(squash(op.ID+op.Path), "byidempoten"):
		doubt = "it seems to name the key of another call"
	case !keyProperty.MatchString(squash(refName(best))):
		doubt = "it may be data that the server stores"
	case len(candidates) > 1 && rank(candidates[1]) == rank(best):
		doubt = candidates[1] + " is just as likely"
	}
	return site, doubt
}

const maxKeyDepth = 5

// keyCandidates are the JSON pointers of properties that are named like a key.
type keyCandidates []string

type nodeAtDepth struct {
	node  *node
	depth int
}

func (b *builder) keyCandidates(n *node, depth int) (found keyCandidates) {
	found, known := b.bodyKeys[nodeAtDepth{n, depth}]
	if known || depth == 0 {
		return found
	}
	for _, leaf := range b.leaves(n) {
		for name, prop := range leaf.shape.props {
			if b.shape(prop).readOnly {
				continue
			}
			if strings.Contains(strings.ToLower(name), "dempoten") && keyLike.MatchString(squash(name)) && b.holdsText(prop) {
				found = appendNew(found, below("", name))
			}
			for _, deeper := range b.keyCandidates(prop, depth-1) {
				found = appendNew(found, below("", name)+deeper)
			}
		}
	}
	b.bodyKeys[nodeAtDepth{n, depth}] = found
	return found
}

// bodySite returns the text property at pointer, or nil unless every form and
// variant of the body has it.
func (b *builder) bodySite(op *operation, pointer string) *keySite {
	if len(op.requests) == 0 || len(op.requests) < len(op.Bodies) {
		return nil
	}
	site := &keySite{at: runtime.Place{In: runtime.InBody, Name: pointer}, nodes: op.requests, required: true}
	for rest := pointer; rest != ""; {
		var name string
		name, rest = nextToken(rest)
		var next []*node
		for _, n := range site.nodes {
			for _, leaf := range b.leaves(n) {
				if leaf.shape.props[name] == nil {
					return nil
				}
				next = appendNew(next, leaf.shape.props[name])
				site.required = site.required && leaf.shape.required[name]
			}
		}
		site.nodes = next
	}
	if slices.ContainsFunc(site.nodes, func(n *node) bool { return !b.holdsText(n) }) {
		return nil
	}
	site.doc, site.pointer = b.shape(site.nodes[0]).doc, site.nodes[0].pointer
	return site
}
