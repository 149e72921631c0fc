// Package safety decides which operations may be repeated, with what key, and
// under what precondition.
//
// A key is found by its name or by an extension. Rules may then object that it is
// none, and prose may leave open whether the server honours it, or shorten its
// life. Only an honoured key or x-tenaz-retry lets a write repeat; prose never does.
package safety

import (
	"cmp"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/generator/keywording"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Decider settles keys, preconditions and which operations repeat.
type Decider struct {
	doc     *document.Document
	ext     *extension.Reader
	schemas *schemas.Reader

	defaultKey   extension.Setting[keyExtension]
	defaultMatch extension.Setting[ifMatchExtension]
	defaultRetry extension.Setting[retryExtension]
	ownKeys      map[*operations.Operation]extension.Setting[keyExtension]
	// What CheckKeys may warn of is nothing that only a profile brought in.
	statedAnswers  map[*operations.Operation][]descriptor.Answer
	keyedByProfile map[*operations.Operation]bool

	wording     *keywording.Reader
	tagProse    map[string]description
	keyChapters []description
	grammars    map[string]keygrammar.Recipe
	bodyKeys    map[keySearch]keyCandidates
	tokenNames  map[*schemas.Merged][]string
}

// New reads the defaults and the prose that all operations share.
func New(doc *document.Document, ext *extension.Reader, reader *schemas.Reader) *Decider {
	d := &Decider{
		doc: doc, ext: ext, schemas: reader, ownKeys: map[*operations.Operation]extension.Setting[keyExtension]{},
		grammars: map[string]keygrammar.Recipe{}, bodyKeys: map[keySearch]keyCandidates{}, tokenNames: map[*schemas.Merged][]string{},
		statedAnswers: map[*operations.Operation][]descriptor.Answer{}, keyedByProfile: map[*operations.Operation]bool{},
	}
	d.defaultKey = d.readKeyExtension(doc.API.Extensions, "")
	d.defaultMatch = extension.Read[ifMatchExtension](ext, doc.API.Extensions, "", "x-tenaz-if-match")
	d.defaultRetry = d.readRetryExtension(doc.API.Extensions, "")
	d.collectProse()
	return d
}

// Decide settles the key and the precondition of op, and whether it repeats.
// The codes of op must be known.
func (d *Decider) Decide(op *operations.Operation) {
	own := d.readKeyExtension(op.Spec.Extensions, op.Pointer)
	d.ownKeys[op] = own
	honoured := false
	switch {
	case !op.IsWrite():
		if own.Value != nil {
			d.doc.Fail(own.Pointer, "extension", "only a write can have a key, and this is a %s", op.Method)
		}
	case own.IsOff(d.defaultKey):
		op.Record("no-key", "x-tenaz-key", cmp.Or(own.Pointer, d.defaultKey.Pointer))
	default:
		honoured = d.findKey(op)
	}
	rule, from := "x-tenaz-retry", op.Pointer+"/x-tenaz-retry"
	switch {
	case op.RetryMark() == "never":
		op.Retry, op.Never = descriptor.RetryNever, true
	case honoured:
		op.Retry, rule, from = descriptor.RetryKeyed, "honoured-key", op.Pointer
	case op.RetryMark() == "safe":
		op.Retry = descriptor.RetrySafe
	case !op.IsWrite():
		op.Retry, rule, from = descriptor.RetryRead, "read-method", op.Pointer
	default:
		op.Retry, rule, from = descriptor.RetryNever, "no-honoured-key", op.Pointer
	}
	op.Record("retry", rule, from)
	d.decideRepeats(op)
	d.decidePrecondition(op)
}
