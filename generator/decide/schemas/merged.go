package schemas

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/load"
)

// Merged is what a schema says once its allOf is merged.
type Merged struct {
	Types    JSONTypes
	Format   string
	Enum     []Member
	Props    map[string]*Written
	Required map[string]bool
	Items    *Written
	Extra    *Written // additionalProperties or unevaluatedProperties
	closed   bool     // one of them is false
	External *contract.Type
	Default  string // as JSON

	// Content is the contentSchema of a string, and ContentMedia the form in which that holds it.
	Content      *Written
	ContentMedia string

	patterned    []*patternedMembers
	unevaluated  bool // Extra or closed is from unevaluatedProperties
	evaluatesAll bool // it has additionalProperties or patternProperties

	// branches apply to some values only: then, else and dependentSchemas.
	branches []*Written
	// In a Resolved, these name the properties that branches gave it, and those that only some alternatives did.
	Conditional, Varying map[string]bool
	// SometimesWritable says that it is readOnly in only some alternatives.
	SometimesWritable bool

	// A Merged shares the maps of its part until it adds to them.
	ownsProps, ownsRequired bool

	choices       []*choice
	discriminator *openapi3.Discriminator

	nullable, ReadOnly, WriteOnly, Deprecated bool
	Doc, Title                                string

	MinLength, MaxLength int
	Patterns             []string
	bounds               []contract.Bound

	// sources are the schemas from elsewhere that it was merged from directly,
	// and ancestors all the components that it was merged from.
	sources   []*Written
	ancestors *lineage
}

// Member is a member of an enum.
type Member struct {
	JSON string
	Name string // if the document gives it one
	Doc  string
}

// choice is one oneOf or anyOf, or the subtypes of a schema with a discriminator.
type choice struct {
	members  []*Written
	subtypes bool
	worded   bool

	// What hasChosen has found.
	isMember map[*Written]bool
	chosenBy map[*lineage]bool
}

// SaysNothing reports whether the schema at most constrains or describes a value.
func (s *Merged) SaysNothing() bool {
	return s.Types == 0 && len(s.choices) == 0 && s.External == nil
}

// Alternatives returns the members of its oneOf and anyOf, as they are written.
func (s *Merged) Alternatives() (all []*Written) {
	for _, c := range s.choices {
		all = append(all, c.members...)
	}
	return all
}

func (r *Reader) Merged(w *Written) *Merged {
	if w.merged != nil {
		return w.merged
	}
	s := &Merged{}
	w.merged = s // a schema that extends itself meets what is known so far

	parts := w.Parts
	if w.Schema != nil {
		for i, ref := range w.Schema.AllOf {
			parts = append(parts, r.Written(ref, w.Label, jsonptr.Below(w.Pointer, "allOf", strconv.Itoa(i))))
		}
	}
	typed, typedAndNullable := 0, 0
	for _, part := range parts {
		from := r.Merged(part)
		if from == s {
			continue
		}
		r.absorb(s, from, w)
		s.ancestors = s.ancestors.with(part, from.ancestors)
		switch {
		case part.Component != "", w.Schema == nil:
			s.sources = append(s.sources, part)
		default:
			s.sources = append(s.sources, from.sources...)
		}
		if from.SaysNothing() || w.Schema == nil {
			s.nullable = s.nullable || from.nullable
		} else if typed++; from.nullable {
			typedAndNullable++
		}
	}
	s.nullable = s.nullable || typed > 0 && typed == typedAndNullable
	// A variant that extends its own union has made that choice.
	s.choices = slices.DeleteFunc(s.choices, func(c *choice) bool { return r.hasChosen(w, c) })
	if w.Schema != nil {
		own := r.ownKeywords(w)
		if own.unevaluated && s.evaluatesAll {
			own.Extra, own.closed, own.unevaluated = nil, false, false
		}
		r.absorb(s, own, w)
		s.nullable = s.nullable || own.nullable
	}
	return s
}

// unwrapped looks through an inline allOf of one reference.
func (r *Reader) unwrapped(w *Written) *Written {
	if w.Component == "" && w.Schema != nil && len(w.Schema.AllOf) == 1 && w.Schema.AllOf[0].Ref != "" {
		return r.Written(w.Schema.AllOf[0], w.Label, w.Pointer)
	}
	return w
}

// ownKeywords reads the keywords of a schema, all but allOf.
func (r *Reader) ownKeywords(w *Written) *Merged {
	schema := w.Schema
	s := &Merged{
		Format: schema.Format, discriminator: schema.Discriminator, External: r.externalType(w),
		nullable: schema.Nullable, ReadOnly: schema.ReadOnly, WriteOnly: schema.WriteOnly, Deprecated: schema.Deprecated,
		Doc: schema.Description, Title: schema.Title, Enum: members(schema),
		MinLength: int(min(schema.MinLength, 1<<30)), bounds: boundsOf(schema),
	}
	if schema.MaxLength != nil {
		s.MaxLength = int(min(*schema.MaxLength, 1<<30))
	}
	// Only a uint64 holds this range. A far larger maximum is a way to say "no limit".
	if schema.Min != nil && *schema.Min >= 0 && schema.Max != nil && *schema.Max > 1<<63 && *schema.Max <= 1<<64 && !schema.Type.Is(openapi3.TypeNumber) {
		s.Format = "uint64"
	}
	if schema.Pattern != "" {
		s.Patterns = []string{schema.Pattern}
	}
	if len(schema.Properties) > 0 {
		s.Props = make(map[string]*Written, len(schema.Properties))
	}
	for name, ref := range schema.Properties {
		s.Props[name] = r.property(w, name, ref)
	}
	for _, name := range schema.Required {
		if s.Required == nil {
			s.Required = map[string]bool{}
		}
		s.Required[name] = true
	}
	if schema.Items != nil {
		s.Items = r.Written(schema.Items, w.Label.Child("Item"), w.Pointer+"/items")
	}
	if schema.ContentSchema != nil {
		s.Content = r.Written(schema.ContentSchema, w.Label.Child(""), w.Pointer+"/contentSchema")
	}
	if schema.ContentEncoding == "" {
		s.ContentMedia = schema.ContentMediaType
	}
	if schema.Default != nil {
		text, _ := json.Marshal(schema.Default)
		s.Default = string(text)
	}
	r.readUnlisted(w, s)
	s.choices, s.branches = r.ownChoices(w), r.ownBranches(w)
	s.Types = declaredTypes(schema, s)
	r.read(len(s.Props) + len(s.Required) + len(s.Enum))
	return s
}

// readUnlisted reads what the schema says of the members that it does not list.
func (r *Reader) readUnlisted(w *Written, s *Merged) {
	extra, keyword := w.Schema.AdditionalProperties, "/additionalProperties"
	s.evaluatesAll = extra.Schema != nil || extra.Has != nil || len(w.Schema.PatternProperties) > 0
	if len(w.Schema.PatternProperties) > 0 {
		s.patterned = r.ownPatterns(w)
		return
	}
	if rest := w.Schema.UnevaluatedProperties; !s.evaluatesAll && (rest.Schema != nil || rest.Has != nil) {
		extra, keyword, s.unevaluated = rest, "/unevaluatedProperties", true
	}
	s.closed = extra.Has != nil && !*extra.Has
	if extra.Schema != nil {
		s.Extra = r.Written(extra.Schema, w.Label.Child("Value"), w.Pointer+keyword)
	}
}

// Constant returns the JSON of the only value that w admits, or "".
func (r *Reader) Constant(w *Written) string {
	switch s := r.Merged(w); {
	case s.Types == TypeNull:
		return "null"
	case len(s.Enum) == 1 && !r.Resolved(w).Nullable:
		return s.Enum[0].JSON
	}
	return ""
}

func (r *Reader) property(owner *Written, name string, ref *openapi3.SchemaRef) *Written {
	if ref == nil || ref.Value == nil || ref.Ref != "" {
		return r.Written(ref, owner.Label, owner.Pointer)
	}
	word := cmp.Or(ChosenName(ref.Value.Extensions), goname.Words(name))
	w := r.Written(ref, owner.Label.Child(word), jsonptr.Below(owner.Pointer, "properties", name))
	w.Property = true
	return w
}

func members(schema *openapi3.Schema) []Member {
	values := load.Enum(schema)
	names, _ := schema.Extensions["x-enum-varnames"].([]any)
	var list []Member
	for i, value := range values {
		m := Member{JSON: string(value)}
		if len(names) == len(values) {
			m.Name, _ = names[i].(string)
		}
		list = append(list, m)
	}
	return list
}

// absorb merges from into s. Where the two contradict each other, from wins:
// people write allOf to mean "extend and override".
func (r *Reader) absorb(s, from *Merged, owner *Written) {
	if from.Types != 0 && s.Types != 0 && commonTypes(s.Types, from.Types) == 0 {
		s.Format, s.Enum = "", nil
	}
	s.Types = cmp.Or(commonTypes(s.Types, from.Types), from.Types, s.Types)
	s.Enum = r.Enums.commonMembers(s.Enum, from.Enum)
	listed := len(s.choices) + len(s.branches) + len(s.Patterns) + len(s.patterned)
	if !r.Grow(owner, 0) {
		return
	}
	copied := mergeMaps(&s.Props, &s.ownsProps, from.Props, &from.ownsProps, func(earlier, later *Written) *Written { return r.merge(earlier, later, owner) })
	copied += mergeMaps(&s.Required, &s.ownsRequired, from.Required, &from.ownsRequired, func(_, later bool) bool { return later })
	if from.Items != nil {
		s.Items = r.merge(s.Items, from.Items, owner)
	}
	if from.Extra != nil {
		s.Extra = r.merge(s.Extra, from.Extra, owner)
	}
	s.choices = ordered.Add(s.choices, from.choices...)
	s.branches = ordered.Add(s.branches, from.branches...)
	s.patterned = ordered.Add(s.patterned, from.patterned...)
	s.Patterns = ordered.Add(s.Patterns, from.Patterns...)
	r.Grow(owner, copied+len(s.choices)+len(s.branches)+len(s.Patterns)+len(s.patterned)-listed)
	s.bounds = contract.Tightest(s.bounds, from.bounds...)
	s.MinLength = max(s.MinLength, from.MinLength)
	s.MaxLength = TighterMax(s.MaxLength, from.MaxLength)
	s.Format, s.Doc, s.Title = cmp.Or(from.Format, s.Format), cmp.Or(from.Doc, s.Doc), cmp.Or(from.Title, s.Title)
	s.External, s.discriminator = cmp.Or(from.External, s.External), cmp.Or(from.discriminator, s.discriminator)
	s.closed, s.Deprecated = s.closed || from.closed, s.Deprecated || from.Deprecated
	s.unevaluated, s.evaluatesAll = s.unevaluated || from.unevaluated, s.evaluatesAll || from.evaluatesAll
	s.Content, s.ContentMedia = cmp.Or(from.Content, s.Content), cmp.Or(from.ContentMedia, s.ContentMedia)
	s.Default = cmp.Or(from.Default, s.Default)
	s.ReadOnly, s.WriteOnly = s.ReadOnly || from.ReadOnly, s.WriteOnly || from.WriteOnly
}

// mergeMaps adds from to *into, and returns how many entries that made. A map
// is copied before the first change by a Merged that does not own it.
func mergeMaps[V comparable](into *map[string]V, owned *bool, from map[string]V, fromOwned *bool, merge func(earlier, later V) V) (made int) {
	if *into == nil || sameMap(*into, from) {
		*into, *owned, *fromOwned = from, false, false
		return 0
	}
	for name, later := range from {
		earlier, held := (*into)[name]
		merged := merge(earlier, later)
		if merged == earlier {
			continue
		}
		if !*owned {
			*into, *owned, made = maps.Clone(*into), true, len(*into)
		}
		if (*into)[name] = merged; !held {
			made++
		}
	}
	return made
}

// sameMap reports whether two maps are one.
func sameMap[V any](x, y map[string]V) bool {
	return reflect.ValueOf(x).UnsafePointer() == reflect.ValueOf(y).UnsafePointer()
}

// TighterMax returns the lower of two bounds, of which 0 is none.
func TighterMax(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
