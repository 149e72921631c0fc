package safety

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/keywording"
)

// description is a text of the document, and where it stands.
type description struct{ text, pointer string }

// keyProse is what the descriptions around a key take away from it.
type keyProse struct {
	objection         string // why the key may not be honoured, or ""
	rule, objectionAt string
	lifetime          time.Duration // the shortest that is stated, or 0
	lifetimeAt        string
}

// readKeyProse reads every description that may speak of the key at site, the nearest first.
func (d *Decider) readKeyProse(op *operations.Operation, site *keySite) (prose keyProse) {
	if site.deprecated {
		prose.objection, prose.rule, prose.objectionAt = "it is deprecated", "deprecated-key", site.pointer+"/deprecated"
	}
	read := func(place keywording.Place, texts ...description) {
		for _, said := range texts {
			reading := d.wording.Read(said.text, place, op.Method)
			if found := reading.Objection; found != nil && prose.objection == "" {
				prose.objection = fmt.Sprintf("%s: %.40q in %.160q", found.Rule, found.Words, found.Sentence)
				prose.rule, prose.objectionAt = "wording: "+found.Rule, said.pointer
			}
			if reading.Lifetime > 0 && (prose.lifetime == 0 || reading.Lifetime < prose.lifetime) {
				prose.lifetime, prose.lifetimeAt = reading.Lifetime, said.pointer
			}
		}
	}
	read(keywording.OnKey, description{site.doc, site.pointer + "/description"})
	read(keywording.OnKey, d.descriptions(site.written)...)
	read(keywording.OnOperation, d.operationProse(op, site)...)
	read(keywording.OnAPI, d.apiProse(op)...)
	return prose
}

// descriptions returns what schemas say of themselves, with all that allOf would override.
func (d *Decider) descriptions(list []*schemas.Written) (texts []description) {
	seen := map[*schemas.Written]bool{}
	for list = slices.Clone(list); len(list) > 0; list = list[1:] {
		w := list[0]
		if seen[w] {
			continue
		}
		seen[w] = true
		s := d.schemas.Merged(w)
		if texts = append(texts, description{s.Doc, w.Pointer + "/description"}); strings.Contains(s.Title, " ") {
			texts = append(texts, description{s.Title, w.Pointer + "/title"}) // one of a single word is the name of a type
		}
		if list = append(list, w.Parts...); w.Schema != nil {
			for i, ref := range w.Schema.AllOf {
				list = append(list, d.schemas.Written(ref, w.Label, jsonptr.Below(w.Pointer, "allOf", fmt.Sprint(i))))
			}
		}
	}
	return texts
}

func (d *Decider) operationProse(op *operations.Operation, site *keySite) []description {
	texts := []description{{op.Doc, op.Pointer + "/description"}}
	if item := d.doc.API.Paths.Value(op.Path); item != nil {
		texts = append(texts, description{item.Summary, jsonptr.Below("/paths", op.Path, "summary")}, description{item.Description, jsonptr.Below("/paths", op.Path, "description")})
	}
	if body := op.Spec.RequestBody; body != nil && body.Value != nil {
		texts = append(texts, description{body.Value.Description, op.Pointer + "/requestBody/description"})
	}
	for _, body := range op.Requests {
		texts = append(texts, description{d.schemas.Merged(body).Doc, body.Pointer + "/description"})
	}
	for _, p := range op.Parameters {
		// Another parameter may be what turns the key on. A rival key speaks only for itself.
		if !contract.SamePlace(p.At, site.at) && !keyLike.MatchString(document.Squash(p.Name)) && !isKeyParameter(p) {
			texts = append(texts, description{p.Description, p.Pointer + "/description"})
		}
	}
	return texts
}

// apiProse returns the descriptions of the API, of the tags of op, and of any tag that is a chapter on keys.
func (d *Decider) apiProse(op *operations.Operation) (texts []description) {
	if info := d.doc.API.Info; info != nil {
		texts = append(texts, description{info.Description, "/info/description"})
	}
	for _, name := range op.Spec.Tags {
		texts = append(texts, d.tagProse[name])
	}
	return append(texts, d.keyChapters...)
}

func (d *Decider) collectProse() {
	d.wording, d.tagProse = keywording.NewReader(cmp.Or(d.doc.API.Info, &openapi3.Info{}).Title), map[string]description{}
	for i, tag := range d.doc.API.Tags {
		if tag == nil {
			continue
		}
		at := fmt.Sprint("/tags/", i, "/description")
		if d.tagProse[tag.Name] = (description{tag.Description, at}); strings.Contains(document.Squash(tag.Name), "idempot") {
			d.keyChapters = append(d.keyChapters, description{"# Idempotency\n" + tag.Description, at})
		}
	}
}
