package contract

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/generator/keywording"
)

// keyProse is what the descriptions around a key take away from it.
type keyProse struct {
	doubt    string        // why the key may not be honoured, or ""
	lifetime time.Duration // the shortest that is stated, or 0
}

// readKeyProse reads every description that may speak of the key at site, the nearest first.
func (b *builder) readKeyProse(op *operation, site *keySite) (prose keyProse) {
	if site.deprecated {
		prose.doubt = "it is deprecated"
	}
	read := func(place keywording.Place, texts ...string) {
		for _, text := range texts {
			reading := b.wording.Read(text, place, op.Method)
			if doubt := reading.Doubt; doubt != nil && prose.doubt == "" {
				prose.doubt = fmt.Sprintf("%s: %.40q in %.160q", doubt.Rule, doubt.Words, doubt.Sentence)
			}
			if reading.Lifetime > 0 && (prose.lifetime == 0 || reading.Lifetime < prose.lifetime) {
				prose.lifetime = reading.Lifetime
			}
		}
	}
	read(keywording.OnKey, site.doc)
	read(keywording.OnKey, b.descriptions(site.nodes)...)
	read(keywording.OnOperation, b.operationProse(op, site)...)
	read(keywording.OnAPI, b.apiProse(op)...)
	return prose
}

// descriptions returns what schemas say of themselves, with all that allOf would override.
func (b *builder) descriptions(nodes []*node) (texts []string) {
	seen := map[*node]bool{}
	for nodes = slices.Clone(nodes); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		s := b.shape(n)
		if texts = append(texts, s.doc); strings.Contains(s.title, " ") {
			texts = append(texts, s.title) // one of a single word is the name of a type
		}
		if nodes = append(nodes, n.parts...); n.schema != nil {
			for i, ref := range n.schema.AllOf {
				nodes = append(nodes, b.node(ref, n.label, below(n.pointer, "allOf", fmt.Sprint(i))))
			}
		}
	}
	return texts
}

func (b *builder) operationProse(op *operation, site *keySite) []string {
	texts := []string{op.Doc}
	if item := b.doc.API.Paths.Value(op.Path); item != nil {
		texts = append(texts, item.Summary, item.Description)
	}
	if body := op.spec.RequestBody; body != nil && body.Value != nil {
		texts = append(texts, body.Value.Description)
	}
	for _, body := range op.requests {
		texts = append(texts, b.shape(body).doc)
	}
	for _, p := range op.parameters {
		// Another parameter may be what turns the key on. A rival key speaks only for itself.
		if !SamePlace(p.at, site.at) && !keyLike.MatchString(squash(p.Name)) && !isKeyParameter(p) {
			texts = append(texts, p.Description)
		}
	}
	return texts
}

// apiProse returns the descriptions of the API, of the tags of op, and of any tag that is a chapter on keys.
func (b *builder) apiProse(op *operation) (texts []string) {
	if info := b.doc.API.Info; info != nil {
		texts = append(texts, info.Description)
	}
	for _, name := range op.spec.Tags {
		texts = append(texts, b.tagProse[name])
	}
	return append(texts, b.keyChapters...)
}

// keyTexts holds the prose that all operations share.
type keyTexts struct {
	wording     *keywording.Reader
	tagProse    map[string]string
	keyChapters []string
}

func (b *builder) collectKeyTexts() {
	b.keyTexts = keyTexts{wording: keywording.NewReader(b.api.Title), tagProse: map[string]string{}}
	for _, tag := range b.doc.API.Tags {
		if tag == nil {
			continue
		}
		if b.tagProse[tag.Name] = tag.Description; strings.Contains(squash(tag.Name), "idempot") {
			b.keyChapters = append(b.keyChapters, "# Idempotency\n"+tag.Description)
		}
	}
}
