// Package models gives schemas their Go types. Asking for a type declares its
// model, [Decider.Fill] adds the fields and variants, and [Decider.Finish] settles
// the names last, so that they do not depend on the order of the asking.
package models

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
)

// Decider declares the Go types of schemas as they are asked for.
type Decider struct {
	doc     *document.Document
	schemas *schemas.Reader
	names   *goname.Scope // of the package

	all        []*contract.Model
	Types      map[*schemas.Written]*contract.Type
	unfilled   []func() // models whose fields or variants are still to come
	afterNames []func() // work that needs the final names of the models
	enumNames  map[*schemas.Merged][]string
	// ParameterNames maps the pointer of a parameter to one that holds its name.
	ParameterNames map[string]string
}

// New starts with no models.
func New(doc *document.Document, reader *schemas.Reader, names *goname.Scope) *Decider {
	return &Decider{doc: doc, schemas: reader, names: names, Types: map[*schemas.Written]*contract.Type{}, enumNames: map[*schemas.Merged][]string{}, ParameterNames: map[string]string{}}
}

// ValueType returns the Go type for a schema, able to hold null if the schema allows it.
func (d *Decider) ValueType(w *schemas.Written) *contract.Type {
	t := d.TypeOf(w)
	if d.schemas.Resolved(w).Nullable && t.Kind != contract.Raw {
		return &contract.Type{Kind: contract.Nullable, Elem: t}
	}
	return t
}

// TypeOf returns the Go type for a schema's values other than null. It declares
// the models that it meets; Fill completes them.
func (d *Decider) TypeOf(w *schemas.Written) *contract.Type {
	return d.typeOfResolved(d.schemas.Resolved(w))
}

func (d *Decider) typeOfResolved(f *schemas.Resolved) *contract.Type {
	w, s := f.Written, f.Merged
	if d.Types[w] != nil {
		return d.Types[w]
	}
	d.Types[w] = &contract.Type{} // what a nameless slice that holds itself comes to
	var elem func() *contract.Type
	switch {
	case f.Unusable != "":
		d.doc.Warn(w.Pointer, "raw JSON", "this schema stays raw JSON because %s", f.Unusable)
	case s.External != nil:
		d.Types[w] = s.External
	case f.Variants != nil:
		d.declareModel(w, contract.Union, func(m *contract.Model) { d.fillUnion(m, f) })
	case f.IsStruct():
		d.declareModel(w, contract.Struct, func(m *contract.Model) { d.fillStruct(m, f) })
	case f.IsEnum():
		d.declareModel(w, contract.Enum, func(m *contract.Model) { d.fillEnum(m, f) })
	case s.Types == schemas.TypeArray:
		elem = func() *contract.Type { return &contract.Type{Kind: contract.Slice, Elem: d.elemType(s.Items)} }
	case s.Types == schemas.TypeObject && s.Extra != nil && !d.schemas.Merged(s.Extra).SaysNothing():
		elem = func() *contract.Type { return &contract.Type{Kind: contract.Map, Elem: d.elemType(s.Extra)} }
	default:
		d.Types[w] = &contract.Type{Kind: scalarKind(s)}
	}
	if elem != nil && w.Component != "" {
		d.declareModel(w, contract.Defined, func(m *contract.Model) { m.Base = elem() })
	} else if elem != nil {
		d.Types[w] = elem()
	}
	return d.Types[w]
}

func (d *Decider) elemType(w *schemas.Written) *contract.Type {
	if w == nil {
		return &contract.Type{}
	}
	return d.ValueType(w)
}

func scalarKind(s *schemas.Merged) contract.Kind {
	switch s.Types {
	case schemas.TypeString:
		return cmp.Or(map[string]contract.Kind{"date-time": contract.Time, "date": contract.Date, "binary": contract.File}[s.Format], contract.String)
	case schemas.TypeInteger:
		if s.Format == "uint64" || s.Format == "uint" {
			return contract.Uint
		}
		return contract.Int
	case schemas.TypeNumber:
		return schemas.NumberKind(s.Format)
	case schemas.TypeBoolean:
		return contract.Bool
	}
	return contract.Raw
}

// DeclareComponent makes sure that a schema under components has a type of its name.
func (d *Decider) DeclareComponent(w *schemas.Written) {
	if t := d.TypeOf(w); t.Kind != contract.Named || d.schemas.Resolved(w).Written != w {
		if t.Kind != contract.Named {
			t = d.ValueType(w)
		}
		d.all = append(d.all, &contract.Model{Name: w.Label.Word, Kind: contract.Alias, Base: t, Doc: w.Schema.Description})
	}
}

func (d *Decider) declareModel(w *schemas.Written, kind contract.ModelKind, fill func(*contract.Model)) {
	m := &contract.Model{Name: w.Label.Word, Kind: kind}
	if !w.Property {
		m.Doc = d.schemas.Merged(w).Doc
	}
	if w.Component != "" {
		m.Deprecated = w.Schema.Deprecated
	} else {
		want := goname.Export(w.Label.Text())
		if m.Inline = w.Schema == nil || w.Property || schemas.ChosenName(w.Schema.Extensions) == ""; !m.Inline {
			want = schemas.ChosenName(w.Schema.Extensions)
		}
		// Order.status yields to a schema named OrderStatus.
		suffix := map[contract.ModelKind]string{contract.Struct: "Object", contract.Enum: "Enum", contract.Union: "Union"}[kind]
		d.names.Add(goname.Claim{Name: &m.Name, Want: want, Else: want + suffix, Rank: w.Label.Depth(), Source: d.unordered(w.Pointer)})
	}
	d.Types[w] = &contract.Type{Kind: contract.Named, Model: m}
	d.all = append(d.all, m)
	d.unfilled = append(d.unfilled, func() { fill(m) })
}

// Fill completes every model declared so far, and those that they lead to.
func (d *Decider) Fill() {
	for len(d.unfilled) > 0 {
		fill := d.unfilled[0]
		d.unfilled = d.unfilled[1:]
		fill()
	}
}

// Finish gives models, and then their constants and constructors, their final names.
// Called again, it does so for the models that were declared since.
func (d *Decider) Finish() []*contract.Model {
	d.Fill()
	d.names.Settle()
	for _, work := range d.afterNames {
		work()
	}
	d.afterNames = nil
	d.names.Settle()
	// These come last, so that they take no name from a type, a constant or a variant.
	for _, m := range d.all {
		if m.Kind == contract.Union && m.Of == "" {
			d.names.Add(goname.Claim{Name: &m.Of, Want: m.Name + "Of", Else: m.Name + "OfVariant", Source: m.Name})
		}
	}
	d.names.Settle()
	slices.SortFunc(d.all, func(x, y *contract.Model) int { return cmp.Compare(x.Name, y.Name) })
	for _, m := range d.all {
		slices.SortFunc(m.Values, func(x, y *contract.Constant) int { return cmp.Compare(x.Name, y.Name) })
	}
	breakValueCycles(d.all)
	return d.all
}

// NameClaim asks for prefix and the words of text, spelling out its symbols on a clash.
func NameClaim(name *string, prefix, text string) goname.Claim {
	return goname.Claim{
		Name: name, Rank: 1, Source: text,
		Want: goname.Export(prefix + goname.Words(text)), Else: goname.Export(prefix + goname.Spelled(text)),
	}
}

func WithChosenName(claim goname.Claim, extensions map[string]any) goname.Claim {
	if chosen := schemas.ChosenName(extensions); chosen != "" {
		claim.Want, claim.Rank = chosen, 0
	}
	return claim
}

func (d *Decider) fillEnum(m *contract.Model, f *schemas.Resolved) {
	s := f.Merged
	m.Base = &contract.Type{Kind: scalarKind(&schemas.Merged{Types: s.Types})}
	if kind := scalarKind(s); kind == contract.Int || kind == contract.Uint || kind == contract.Decimal {
		m.Base.Kind = kind
	}
	if !d.schemas.Grow(f.Written, len(s.Enum)) {
		return
	}
	for _, value := range s.Enum {
		constant := &contract.Constant{Literal: goLiteral(m.Base.Kind, value.JSON), Doc: value.Doc}
		if constant.Literal == "" {
			continue
		}
		m.Values = append(m.Values, constant)
		d.afterNames = append(d.afterNames, func() {
			text := document.ValueText(value.JSON)
			if s.Types == schemas.TypeNumber {
				text = strings.ReplaceAll(text, ".", " point ")
			}
			claim := NameClaim(&constant.Name, m.Name, cmp.Or(value.Name, text))
			claim.Want = m.Name + goname.Words(opening(claim.Source))
			d.names.Add(claim)
		})
	}
}

// goLiteral writes a JSON value as a Go constant, or returns "" if the kind cannot hold it.
func goLiteral(kind contract.Kind, value string) string {
	var err error
	switch kind {
	case contract.String:
		return strconv.Quote(document.ValueText(value))
	case contract.Int:
		_, err = strconv.ParseInt(value, 10, 64)
	case contract.Uint:
		_, err = strconv.ParseUint(value, 10, 64)
	default:
		if _, err = strconv.ParseFloat(value, 64); schemas.TypeOfValue(value)&(schemas.TypeInteger|schemas.TypeNumber) == 0 {
			return ""
		}
	}
	if err != nil {
		return ""
	}
	if kind == contract.Decimal {
		return strconv.Quote(value)
	}
	return value
}

func Optional(t *contract.Type) *contract.Type {
	if t.CanBeNil() || t.Kind == contract.Nullable {
		return t
	}
	return &contract.Type{Kind: contract.Pointer, Elem: t}
}

var parameterPointer = regexp.MustCompile(`^/paths/[^/]*/\w+/parameters/\d+`)

// unordered returns a pointer with a parameter's name in place of its index, so
// that moving a parameter decides no clash of names.
func (d *Decider) unordered(pointer string) string {
	prefix := parameterPointer.FindString(pointer)
	return d.ParameterNames[prefix] + pointer[len(prefix):]
}

// opening returns as much of a sentence as suits a name.
func opening(text string) string {
	words := strings.SplitAfterN(text, " ", 7)
	return strings.Join(words[:min(len(words), 6)], "")
}
