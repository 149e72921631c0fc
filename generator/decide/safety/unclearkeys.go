package safety

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// A wrong key makes a write happen twice, and a missed one costs only a repeat.
// So what is named like a key is taken for one only if no rule here objects.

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
	if owner, _, _ := strings.Cut(document.Squash(jsonptr.Last(pointer)), "idempoten"); !ownPrefix.MatchString(owner) {
		return owner
	}
	return ""
}

func namesAnothersKey(name string) bool { return othersKeyName.MatchString(goname.Words(name)) }

// An objection is a rule by which something named like a key is not taken for one. The zero value is none.
type objection struct{ rule, why string }

var (
	anothersKey  = objection{"key-of-another-call", "it seems to name the key of another call"}
	storedData   = objection{"stored-data", "it may be data that the server stores"}
	optionalPart = objection{"optional-part", "it belongs to an optional part of the body"}
	someForms    = objection{"only-some-forms", "only some forms of the body have it"}
	inQuery      = objection{"query-parameter", "it is a query parameter"}
	otherName    = objection{"other-name", "its name does not say that it is one"}
)

// pointsAtAnotherCall reports whether op plainly acts on the call that the key names.
func pointsAtAnotherCall(op *operations.Operation, site *keySite) bool {
	return namesAnothersKey(site.at.Name) || undoneText.MatchString(firstSentence(site.doc)) || strings.Contains(document.Squash(op.ID+op.Path), "byidempoten")
}

// objectionToProperty says why a property that is named like a key may be none.
func (d *Decider) objectionToProperty(op *operations.Operation, site *keySite) objection {
	first, undescribed := firstSentence(site.doc), !ownKeyText.MatchString(site.doc)
	switch pointer := site.at.Name; {
	case pointsAtAnotherCall(op, site), othersKeyText.MatchString(first),
		!strings.HasPrefix(document.Squash(path.Base(op.Template)), keyOwner(pointer)),
		undescribed && (searchName.MatchString(op.Name) || undoName.MatchString(op.Name) && !d.namesItsSubject(op)):
		return anothersKey
	case !keyProperty.MatchString(document.Squash(jsonptr.Last(pointer))), onlyStored.MatchString(site.doc), settingText.MatchString(first),
		undescribed && (dataHolder.MatchString(pointer) || d.writesBack(op, site)):
		return storedData
	case site.inAddition:
		return optionalPart
	}
	return objection{}
}

// namesItsSubject reports whether something but a key can say what op acts on.
func (d *Decider) namesItsSubject(op *operations.Operation) bool {
	for _, leaf := range d.schemas.Leaves(op.Requests[0]) {
		for name, prop := range leaf.Merged.Props {
			if !keyLike.MatchString(document.Squash(name)) && (subjectName.MatchString(goname.Words(name)) || d.schemas.Resolved(prop).Merged.Types&schemas.TypeScalar == 0) {
				return true
			}
		}
	}
	return strings.Contains(op.Template, "{")
}

// writesBack reports whether op updates a resource that has the key among its
// own properties. One that was read would hold the key of its creation.
func (d *Decider) writesBack(op *operations.Operation, site *keySite) bool {
	return op.Method != http.MethodPost && !site.required && slices.ContainsFunc(op.Successes, func(w *schemas.Written) bool {
		return slices.ContainsFunc(op.Requests, func(body *schemas.Written) bool {
			return d.schemas.Resolved(body).Written == d.schemas.Resolved(w).Written
		})
	})
}

var tokenName = regexp.MustCompile(`(token|nonce|(request|deduplication|dedup|unique)(id|key))$`)

func (d *Decider) namedLikeTokens(s *schemas.Merged) []string {
	names, known := d.tokenNames[s]
	if !known {
		names = slices.DeleteFunc(ordered.Keys(s.Props), func(name string) bool { return !tokenName.MatchString(document.Squash(name)) })
		d.tokenNames[s] = names
	}
	return names
}

// keyByAnotherName returns a value that is not named as a key, but may be one.
func (d *Decider) keyByAnotherName(op *operations.Operation) *keySite {
	var sites []*keySite
	for _, p := range op.Parameters {
		if (p.At.In == descriptor.InHeader || p.At.In == descriptor.InQuery) && d.holdsText(p.Written) {
			sites = append(sites, d.parameterSite(p))
		}
	}
	for _, body := range op.Requests {
		for _, name := range d.namedLikeTokens(d.schemas.Resolved(body).Merged) {
			sites = append(sites, d.bodySite(op, jsonptr.Below("", name), true))
		}
	}
	for _, site := range sites {
		if site == nil {
			continue
		}
		if name := document.Squash(site.at.Name); strings.Contains(name, "idempoten") || tokenName.MatchString(name) && strings.Contains(strings.ToLower(site.doc), "idempoten") {
			return site
		}
	}
	return nil
}
