package contract

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// A wrong key makes a write happen twice, and a missed one costs only a repeat.
// So what is named like a key is looked over for signs that it is none.

// These read names in Go's style, where a capital starts each word.
var (
	othersKeyName = regexp.MustCompile(`((Orig|Prev|Prior|Parent|Target|Source|Related|Linked|Old)([A-Z].*)?I|(?i:(original|previous).*i))(?i:dempoten)`)
	searchName    = regexp.MustCompile(`^(Search|List|Find|Look[Uu]p|Get|Query|Retrieve|Fetch|Count)([A-Z]|$)|.(Search|Lookup|Find)$`)
	undoName      = regexp.MustCompile(`Cancel|Void|Revers|Abort|Delete|Status`)
	subjectName   = regexp.MustCompile(`(ID|IDs|Ref|Reference|Number|Token|Code|Name)$`)
	ownPrefix     = regexp.MustCompile(`^(x|client|request|api|unique|operation|call|merchant|partner|caller|external)*$`)
	dataHolder    = regexp.MustCompile(`(?i)/(filters?|query|where|criteria|search|metadata|labels|tags)/`)
)

// These read descriptions for whose key a value is. Whether a key is honoured is for package keywording.
var (
	undoneText    = regexp.MustCompile(`(?i)\b(to be|to) (cancel|void|revers)`)
	othersKeyText = regexp.MustCompile(`(?i)\b(to be|to) (look|retriev|fetch|find|search)|\bfilter|` +
		`\b(of|from|for|in|with|by|on) (the|a|an) (original|previous|earlier|prior|existing)\b|\b(that )?(was|were) (used|sent|given|provided|supplied)\b|` +
		`\b(used|sent|given|provided|supplied|chose) (when|at|during) (the \w+ was )?creat|\byou (used|sent|chose|provided)\b|` +
		`\bkey (of|for) .*\b(to|to be|being) (refund|captur|confirm|delet|updat)`)
	settingText = regexp.MustCompile(`(?i)\bname of the (\w+ )?(header|field|property)|\b(expression|template|json ?path)\b`)
	ownKeyText  = regexp.MustCompile(`(?i)unique|\bretr(y|ie[sd])|duplicate|\bonce\b`)
	onlyStored  = regexp.MustCompile(`(?i)\b` + bookkeeping + `( purposes)? only|\b(only|solely|purely) (\w+ ){0,2}for (\w+ ){0,2}` + bookkeeping + `|\bstored (as.is|verbatim)`)
	sentenceEnd = regexp.MustCompile(`[.;!](\s+|$)|\n\s*[\n*-]`)
)

const bookkeeping = `(logging|tracing|correlation|audit\w*|information\w*|reference|debugging|display|reconciliation)`

func firstSentence(text string) string {
	return strings.Join(strings.Fields(sentenceEnd.Split(strings.TrimSpace(text), 2)[0]), " ")
}

// keyOwner returns the word that says whose key a property holds, as in
// payment_idempotency_key, or "" if it is plainly the request's.
func keyOwner(pointer string) string {
	if owner, _, _ := strings.Cut(squash(refName(pointer)), "idempoten"); !ownPrefix.MatchString(owner) {
		return owner
	}
	return ""
}

func namesAnothersKey(name string) bool { return othersKeyName.MatchString(goname.Words(name)) }

const anothersKey = "it seems to name the key of another call"

// pointsAtAnotherCall reports whether op plainly acts on the call that the key names.
func pointsAtAnotherCall(op *operation, site *keySite) bool {
	return namesAnothersKey(site.at.Name) || undoneText.MatchString(firstSentence(site.doc)) || strings.Contains(squash(op.ID+op.Path), "byidempoten")
}

// doubtOfProperty says why a property that is named like a key may be none, or returns "".
func (b *builder) doubtOfProperty(op *operation, site *keySite) string {
	first, undescribed := firstSentence(site.doc), !ownKeyText.MatchString(site.doc)
	switch pointer := site.at.Name; {
	case pointsAtAnotherCall(op, site), othersKeyText.MatchString(first),
		!strings.HasPrefix(squash(path.Base(op.Template)), keyOwner(pointer)),
		undescribed && (searchName.MatchString(op.Name) || undoName.MatchString(op.Name) && !b.namesItsSubject(op)):
		return anothersKey
	case !keyProperty.MatchString(squash(refName(pointer))), onlyStored.MatchString(site.doc), settingText.MatchString(first),
		undescribed && (dataHolder.MatchString(pointer) || b.writesBack(op, site)):
		return "it may be data that the server stores"
	case site.inAddition:
		return "it belongs to an optional part of the body"
	}
	return ""
}

// namesItsSubject reports whether something but a key can say what op acts on.
func (b *builder) namesItsSubject(op *operation) bool {
	for _, leaf := range b.leaves(op.requests[0]) {
		for name, prop := range leaf.shape.props {
			if !keyLike.MatchString(squash(name)) && (subjectName.MatchString(goname.Words(name)) || b.form(prop).shape.types&typeScalar == 0) {
				return true
			}
		}
	}
	return strings.Contains(op.Template, "{")
}

// writesBack reports whether op updates a resource that has the key among its
// own properties. One that was read would hold the key of its creation.
func (b *builder) writesBack(op *operation, site *keySite) bool {
	return op.Method != http.MethodPost && !site.required && slices.ContainsFunc(op.successes, func(n *node) bool {
		return slices.ContainsFunc(op.requests, func(body *node) bool { return b.form(body).node == b.form(n).node })
	})
}

var tokenName = regexp.MustCompile(`(token|nonce|(request|deduplication|dedup|unique)(id|key))$`)

func (b *builder) namedLikeTokens(s *shape) []string {
	names, known := b.tokenNames[s]
	if !known {
		names = slices.DeleteFunc(sortedKeys(s.props), func(name string) bool { return !tokenName.MatchString(squash(name)) })
		b.tokenNames[s] = names
	}
	return names
}

// keyByAnotherName returns a value that is not named as a key, but may be one.
func (b *builder) keyByAnotherName(op *operation) *keySite {
	var sites []*keySite
	for _, p := range op.parameters {
		if (p.at.In == descriptor.InHeader || p.at.In == descriptor.InQuery) && b.holdsText(p.node) {
			sites = append(sites, b.parameterSite(p))
		}
	}
	for _, body := range op.requests {
		for _, name := range b.namedLikeTokens(b.form(body).shape) {
			sites = append(sites, b.bodySite(op, below("", name), true))
		}
	}
	for _, site := range sites {
		if site == nil {
			continue
		}
		if name := squash(site.at.Name); strings.Contains(name, "idempoten") || tokenName.MatchString(name) && strings.Contains(strings.ToLower(site.doc), "idempoten") {
			return site
		}
	}
	return nil
}
