package contract

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// A schema becomes a type in three steps. A node is the schema with the name
// that its position gives it; its shape has every allOf merged; its form has
// oneOf and anyOf decided too.

// schemas is the builder's knowledge of the document's schemas.
type schemas struct {
	components  map[string]*node
	inline      map[*openapi3.Schema]*node
	merges      map[string]*node
	mergedPairs map[[2]*node]*node
	subtypes    map[*node][]*node // the components that extend a component
	unfilled    []func()          // models whose fields or variants are still to come
	afterNames  []func()          // work that needs the final names of the models
	bodyKeys    map[shapeAtDepth]keyCandidates
	errorParts  map[errorSource]*errorBody
	members     map[modelAtDepth][]slot
	enumValues  map[nodeAtPointer][]string
	enums       map[enumID]*enumIndex
	enumNames   map[*shape][]string
	mappings    map[*openapi3.Discriminator]map[string][]string // the values for each component
	tokenNames  map[*shape][]string
	codeLists   map[string]codeList
	expected    map[expectedID]*descriptor.Expected
	growth      growth
	// parameterNames maps the pointer of a parameter to one that holds its name.
	parameterNames map[string]string
}

// A label is the name that a type takes from its position: its parent's, and a word.
type label struct {
	parent *label
	word   string
	inForm bool // the position is within a body that only travels as a form
}

func (l *label) child(word string) *label { return &label{parent: l, word: word, inForm: l.inForm} }

func (l *label) text() string {
	var words []string
	for ; l != nil; l = l.parent {
		words = append(words, l.word)
	}
	slices.Reverse(words)
	return strings.Join(words, "")
}

func (l *label) depth() (depth int) {
	for ; l != nil; l = l.parent {
		if l.word != "" {
			depth++
		}
	}
	return depth
}

func (l *label) root() *label {
	for l.parent != nil {
		l = l.parent
	}
	return l
}

type node struct {
	schema    *openapi3.Schema // nil for a node that the contract made up
	parts     []*node          // what a made-up node merges
	label     *label
	pointer   string
	component string // the name in components/schemas, if it is one
	property  bool   // a field carries its description
	flatten   bool   // its alternatives are to share one struct

	shape *shape
	form  *form
	typ   *Type
}

// declareComponents names the schemas under components.
func (b *builder) declareComponents() {
	b.schemas = schemas{
		components:  map[string]*node{},
		inline:      map[*openapi3.Schema]*node{},
		merges:      map[string]*node{},
		subtypes:    map[*node][]*node{},
		bodyKeys:    map[shapeAtDepth]keyCandidates{},
		errorParts:  map[errorSource]*errorBody{},
		members:     map[modelAtDepth][]slot{},
		enumValues:  map[nodeAtPointer][]string{},
		tokenNames:  map[*shape][]string{},
		codeLists:   map[string]codeList{},
		enums:       map[enumID]*enumIndex{},
		enumNames:   map[*shape][]string{},
		mappings:    map[*openapi3.Discriminator]map[string][]string{},
		mergedPairs: map[[2]*node]*node{},
		expected:    map[expectedID]*descriptor.Expected{},

		parameterNames: map[string]string{},
	}
	declared := b.doc.API.Components.Schemas
	for name, ref := range declared {
		n := &node{schema: ref.Value, label: &label{}, pointer: below("/components/schemas", name), component: name}
		if ref.Ref != "" {
			n.schema = &openapi3.Schema{AllOf: openapi3.SchemaRefs{ref}}
		}
		b.components[name] = n
		want, rank := goname.Type(name), 1
		if chosen := chosenName(n.schema.Extensions); chosen != "" {
			want, rank = chosen, 0
		}
		b.names.Add(goname.Claim{Name: &n.label.word, Want: want, Else: want + "Model", Rank: rank, Source: name})
	}
	b.names.Settle()
	for _, name := range sortedKeys(declared) {
		child := b.components[name]
		for _, part := range child.schema.AllOf {
			if part.Ref != "" && declared[name].Ref == "" {
				parent := b.components[refName(part.Ref)]
				b.subtypes[parent] = append(b.subtypes[parent], child)
			}
		}
	}
}

// chosenName returns what x-go-name asks for, made into an exported name.
func chosenName(extensions map[string]any) string {
	switch name, _ := extensions["x-go-name"].(string); {
	case name == "", goname.IsExported(name):
		return name
	default:
		return goname.Exported(name)
	}
}

// node returns the node of a schema. The label and pointer count only for an
// inline one, and only the first time.
func (b *builder) node(ref *openapi3.SchemaRef, name *label, pointer string) *node {
	if ref == nil || ref.Value == nil {
		return &node{shape: &shape{}, label: name, pointer: pointer}
	}
	if component := b.components[refName(ref.Ref)]; ref.Ref != "" && component != nil {
		return component
	}
	n := b.inline[ref.Value]
	if n == nil {
		n = &node{schema: ref.Value, label: name, pointer: pointer}
		b.inline[ref.Value] = n
	}
	return n
}

// maxMerges ends the making of new types where allOf would multiply them without bound.
const maxMerges = 100_000

// merge returns the node for a value that two declarations describe, the later
// being the more specific. Equal sets of declarations share one node, which is
// what ends recursion, so its name must depend on the set alone.
func (b *builder) merge(earlier, later, owner *node) *node {
	if earlier == nil || earlier == later {
		return later
	}
	pair := [2]*node{earlier, later}
	if b.mergedPairs[pair] == nil {
		b.mergedPairs[pair] = b.mergeAnew(earlier, later, owner)
	}
	return b.mergedPairs[pair]
}

func (b *builder) mergeAnew(earlier, later, owner *node) *node {
	if !b.grow(owner, 1+(len(earlier.parts)+len(later.parts))/4) {
		return later
	}
	parts := appendNew(slices.Clone(b.declarations(earlier)), b.declarations(later)...)
	switch {
	case len(parts) == len(b.declarations(later)), len(b.merges) > maxMerges:
		return later
	case len(parts) == len(b.declarations(earlier)):
		return earlier
	}
	key := make([]byte, 0, 8*len(parts))
	for _, part := range parts {
		key = binary.LittleEndian.AppendUint64(key, uint64(reflect.ValueOf(part).Pointer()))
	}
	merged := b.merges[string(key)]
	if merged == nil {
		last := parts[len(parts)-1]
		merged = &node{parts: parts, label: last.label, pointer: last.pointer, property: last.property}
		if last.component != "" || last.label.root() != owner.label.root() {
			merged.label = parts[0].label.child("And" + last.label.root().word)
		}
		b.merges[string(key)] = merged
	}
	return merged
}

func (b *builder) declarations(n *node) []*node {
	if n.parts != nil {
		return n.parts
	}
	return []*node{n}
}
