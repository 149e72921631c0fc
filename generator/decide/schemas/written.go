// Package schemas works out what a schema admits, in three stages:
//
//   - [Written] is the schema where it stands, with the name that this gives it.
//   - [Merged] is what it says once every allOf is merged.
//   - [Resolved] has oneOf and anyOf settled too: it is a union, or one Merged.
//
// A stage is worked out when first asked for, and then shared.
package schemas

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// Reader knows the schemas of one document, and works out each stage of one once.
type Reader struct {
	doc         *document.Document
	Components  map[string]*Written
	Inline      map[*openapi3.Schema]*Written
	merges      map[string]*Written
	mergedPairs map[[2]*Written]*Written
	subtypes    map[*Written][]*Written // the components that extend a component
	Enums       Enums
	mappings    map[*openapi3.Discriminator]map[string][]string // the values for each component
	grown       int                                             // see Grow
	Refusal     problem.List                                    // set once the types have grown too much
}

// A Label is the name that a type takes from its position: its parent's, and a word.
type Label struct {
	parent *Label
	Word   string
	InForm bool // the position is within a body that only travels as a form
}

func (l *Label) Child(word string) *Label { return &Label{parent: l, Word: word, InForm: l.InForm} }

func (l *Label) Text() string {
	var words []string
	for ; l != nil; l = l.parent {
		words = append(words, l.Word)
	}
	slices.Reverse(words)
	return strings.Join(words, "")
}

func (l *Label) Depth() (depth int) {
	for ; l != nil; l = l.parent {
		if l.Word != "" {
			depth++
		}
	}
	return depth
}

func (l *Label) root() *Label {
	for l.parent != nil {
		l = l.parent
	}
	return l
}

// Written is a schema as the document writes it, with the name that its position gives it.
type Written struct {
	Schema    *openapi3.Schema // nil for a schema that the contract made up
	Parts     []*Written       // what a made-up one merges
	Label     *Label
	Pointer   string
	Component string // the name in components/schemas, if it is one
	Property  bool   // a field carries its description
	flatten   bool   // its alternatives are to share one struct

	merged   *Merged
	Resolved *Resolved
}

// NewReader names the schemas under components.
func NewReader(doc *document.Document, names *goname.Scope) *Reader {
	r := &Reader{
		doc:         doc,
		Components:  map[string]*Written{},
		Inline:      map[*openapi3.Schema]*Written{},
		merges:      map[string]*Written{},
		mergedPairs: map[[2]*Written]*Written{},
		subtypes:    map[*Written][]*Written{},
		Enums:       Enums{},
		mappings:    map[*openapi3.Discriminator]map[string][]string{},
	}
	declared := r.doc.API.Components.Schemas
	r.Declare(declared, names)
	for _, name := range ordered.Keys(declared) {
		child := r.Components[name]
		for _, part := range child.Schema.AllOf {
			if part.Ref != "" && declared[name].Ref == "" {
				parent := r.Components[jsonptr.Last(part.Ref)]
				r.subtypes[parent] = append(r.subtypes[parent], child)
			}
		}
	}
	return r
}

// Declare names schemas as components. Those that come after NewReader extend no
// other, as that would change its type.
func (r *Reader) Declare(declared openapi3.Schemas, names *goname.Scope) {
	for name, ref := range declared {
		w := &Written{Schema: ref.Value, Label: &Label{}, Pointer: jsonptr.Below("/components/schemas", name), Component: name}
		if ref.Ref != "" {
			w.Schema = &openapi3.Schema{AllOf: openapi3.SchemaRefs{ref}}
		}
		r.Components[name] = w
		want, rank := goname.Type(name), 1
		if chosen := ChosenName(w.Schema.Extensions); chosen != "" {
			want, rank = chosen, 0
		}
		names.Add(goname.Claim{Name: &w.Label.Word, Want: want, Else: want + "Model", Rank: rank, Source: name})
	}
	names.Settle()
}

// ChosenName returns what x-go-name asks for, made into an exported name.
func ChosenName(extensions map[string]any) string {
	switch name, _ := extensions["x-go-name"].(string); {
	case name == "", goname.IsExported(name):
		return name
	default:
		return goname.Exported(name)
	}
}

// Written returns the one Written of a schema. The label and pointer count only for an
// inline one, and only the first time.
func (r *Reader) Written(ref *openapi3.SchemaRef, name *Label, pointer string) *Written {
	if ref == nil || ref.Value == nil {
		return &Written{merged: &Merged{}, Label: name, Pointer: pointer}
	}
	if component := r.Components[jsonptr.Last(ref.Ref)]; ref.Ref != "" && component != nil {
		return component
	}
	w := r.Inline[ref.Value]
	if w == nil {
		w = &Written{Schema: ref.Value, Label: name, Pointer: pointer}
		r.Inline[ref.Value] = w
	}
	return w
}

// maxMerges ends the making of new types where allOf would multiply them without bound.
const maxMerges = 100_000

// merge returns the schema for a value that two declarations describe, the later
// being the more specific. Equal sets of declarations share one schema, which is
// what ends recursion, so its name must depend on the set alone.
func (r *Reader) merge(earlier, later, owner *Written) *Written {
	if earlier == nil || earlier == later {
		return later
	}
	pair := [2]*Written{earlier, later}
	if r.mergedPairs[pair] == nil {
		r.mergedPairs[pair] = r.mergeAnew(earlier, later, owner)
	}
	return r.mergedPairs[pair]
}

func (r *Reader) mergeAnew(earlier, later, owner *Written) *Written {
	if !r.Grow(owner, 1+(len(earlier.Parts)+len(later.Parts))/4) {
		return later
	}
	parts := ordered.Add(slices.Clone(r.Declarations(earlier)), r.Declarations(later)...)
	switch {
	case len(parts) == len(r.Declarations(later)), len(r.merges) > maxMerges:
		return later
	case len(parts) == len(r.Declarations(earlier)):
		return earlier
	}
	key := make([]byte, 0, 8*len(parts))
	for _, part := range parts {
		key = binary.LittleEndian.AppendUint64(key, uint64(reflect.ValueOf(part).Pointer()))
	}
	merged := r.merges[string(key)]
	if merged == nil {
		last := parts[len(parts)-1]
		merged = &Written{Parts: parts, Label: last.Label, Pointer: last.Pointer, Property: last.Property}
		if last.Component != "" || last.Label.root() != owner.Label.root() {
			merged.Label = parts[0].Label.Child("And" + last.Label.root().Word)
		}
		r.merges[string(key)] = merged
	}
	return merged
}

func (r *Reader) Declarations(w *Written) []*Written {
	if w.Parts != nil {
		return w.Parts
	}
	return []*Written{w}
}
