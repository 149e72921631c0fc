package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/goname"
)

// valueType returns the Go type for a schema, able to hold null if the schema allows it.
func (b *builder) valueType(n *node) *Type {
	t := b.typeOf(n)
	if b.form(n).nullable && t.Kind != Raw {
		return &Type{Kind: Nullable, Elem: t}
	}
	return t
}

// typeOf returns the Go type for a schema's values other than null. It declares
// the models that it meets; fillModels completes them.
func (b *builder) typeOf(n *node) *Type { return b.typeOfForm(b.form(n)) }

func (b *builder) typeOfForm(f *form) *Type {
	n, s := f.node, f.shape
	if n.typ != nil {
		return n.typ
	}
	n.typ = &Type{} // what a nameless slice that holds itself comes to
	var elem func() *Type
	switch {
	case f.unusable != "":
		b.warn(n.pointer, "raw JSON", "this schema stays raw JSON because %s", f.unusable)
	case s.external != nil:
		n.typ = s.external
	case f.variants != nil:
		b.declareModel(n, Union, func(m *Model) { b.fillUnion(m, f) })
	case f.isStruct():
		b.declareModel(n, Struct, func(m *Model) { b.fillStruct(m, f) })
	case f.isEnum():
		b.declareModel(n, Enum, func(m *Model) { b.fillEnum(m, f) })
	case s.types == typeArray:
		elem = func() *Type { return &Type{Kind: Slice, Elem: b.elemType(s.items)} }
	case s.types == typeObject && s.extra != nil && !b.shape(s.extra).saysNothing():
		elem = func() *Type { return &Type{Kind: Map, Elem: b.elemType(s.extra)} }
	default:
		n.typ = &Type{Kind: scalarKind(s)}
	}
	if elem != nil && n.component != "" {
		b.declareModel(n, Defined, func(m *Model) { m.Base = elem() })
	} else if elem != nil {
		n.typ = elem()
	}
	return n.typ
}

func (b *builder) elemType(n *node) *Type {
	if n == nil {
		return &Type{}
	}
	return b.valueType(n)
}

func scalarKind(s *shape) Kind {
	switch s.types {
	case typeString:
		return cmp.Or(map[string]Kind{"date-time": Time, "date": Date, "binary": File}[s.format], String)
	case typeInteger:
		if s.format == "uint64" || s.format == "uint" {
			return Uint
		}
		return Int
	case typeNumber:
		return Float
	case typeBoolean:
		return Bool
	}
	return Raw
}

// declareComponent makes sure that a schema under components has a type of its name.
func (b *builder) declareComponent(n *node) {
	if t := b.typeOf(n); t.Kind != Named || b.form(n).node != n {
		if t.Kind != Named {
			t = b.valueType(n)
		}
		b.api.Models = append(b.api.Models, &Model{Name: n.label.word, Kind: Alias, Base: t, Doc: n.schema.Description})
	}
}

func (b *builder) declareModel(n *node, kind ModelKind, fill func(*Model)) {
	m := &Model{Name: n.label.word, Kind: kind}
	if !n.property {
		m.Doc = b.shape(n).doc
	}
	if n.component != "" {
		m.Deprecated = n.schema.Deprecated
	} else {
		want := goname.Export(n.label.text())
		if n.schema != nil && !n.property {
			want = cmp.Or(chosenName(n.schema.Extensions), want)
		}
		// Order.status yields to a schema named OrderStatus.
		suffix := map[ModelKind]string{Struct: "Object", Enum: "Enum", Union: "Union"}[kind]
		b.names.Add(goname.Claim{Name: &m.Name, Want: want, Else: want + suffix, Rank: n.label.depth(), Source: b.unordered(n.pointer)})
	}
	n.typ = &Type{Kind: Named, Model: m}
	b.api.Models = append(b.api.Models, m)
	b.unfilled = append(b.unfilled, func() { fill(m) })
}

// fillModels completes every model declared so far, and those that they lead to.
func (b *builder) fillModels() {
	for len(b.unfilled) > 0 {
		fill := b.unfilled[0]
		b.unfilled = b.unfilled[1:]
		fill()
	}
}

// finishModels gives models, and then their constants and constructors, their final names.
func (b *builder) finishModels() {
	b.fillModels()
	b.names.Settle()
	for _, work := range b.afterNames {
		work()
	}
	b.names.Settle()
	slices.SortFunc(b.api.Models, func(x, y *Model) int { return cmp.Compare(x.Name, y.Name) })
	for _, m := range b.api.Models {
		slices.SortFunc(m.Values, func(x, y *Constant) int { return cmp.Compare(x.Name, y.Name) })
	}
	breakValueCycles(b.api.Models)
}

func (b *builder) fillStruct(m *Model, f *form) {
	s := f.shape
	var names goname.Scope
	names.Reserve("Extra", "MarshalJSON", "MarshalJSONTo", "UnmarshalJSON", "UnmarshalJSONFrom")
	m.Extra = b.elemType(s.extra)
	if !b.grow(f.node, len(s.props)) {
		return
	}
	for _, name := range sortedKeys(s.props) {
		prop := s.props[name]
		if name == "" || strings.ContainsAny(name, ",\\'\"`") {
			b.warn(prop.pointer, "raw JSON", "no struct tag can hold the name %q, so this property is kept in the field Extra", name)
			m.Extra = &Type{}
			continue
		}
		field := b.field(name, prop, s.required[name])
		m.Fields = append(m.Fields, field)
		claim := nameClaim(&field.Name, "", name)
		if claim.Else == claim.Want && claim.Want == "Extra" {
			claim.Else = "ExtraField"
		}
		for _, declaration := range b.declarations(prop) {
			if declaration.property && declaration.schema != nil {
				claim = withChosenName(claim, declaration.schema.Extensions)
			}
		}
		names.Add(claim)
	}
	names.Settle()
}

// nameClaim asks for prefix and the words of text, spelling out its symbols on a clash.
func nameClaim(name *string, prefix, text string) goname.Claim {
	return goname.Claim{
		Name: name, Rank: 1, Source: text,
		Want: goname.Export(prefix + goname.Words(text)), Else: goname.Export(prefix + goname.Spelled(text)),
	}
}

func withChosenName(claim goname.Claim, extensions map[string]any) goname.Claim {
	if chosen := chosenName(extensions); chosen != "" {
		claim.Want, claim.Rank = chosen, 0
	}
	return claim
}

func (b *builder) field(name string, prop *node, required bool) *Field {
	s := b.shape(prop)
	field := &Field{JSON: name, Type: b.valueType(prop), Required: required && !s.readOnly, Deprecated: s.deprecated}
	if !required || s.readOnly || s.writeOnly {
		field.Type, field.OmitZero = optional(field.Type), true
	}
	switch t := field.Type; t.Kind {
	case Raw, Nullable, File:
		field.OmitZero = true // their zero value is "unset", and has no JSON
	case Named:
		field.OmitZero = field.OmitZero || t.Model.Kind == Union
	}
	// The description of a named type is not repeated at each use.
	if declared := b.form(prop).node; declared.component == "" || declared.typ.Kind != Named || s.doc != b.shape(declared).doc {
		field.Doc = s.doc
	}
	return field
}

func (b *builder) fillEnum(m *Model, f *form) {
	s := f.shape
	m.Base = &Type{Kind: scalarKind(&shape{types: s.types})}
	if s.types == typeInteger {
		m.Base.Kind = scalarKind(s)
	}
	if !b.grow(f.node, len(s.enum)) {
		return
	}
	for _, value := range s.enum {
		constant := &Constant{Literal: goLiteral(m.Base.Kind, value.json), Doc: value.doc}
		if constant.Literal == "" {
			continue
		}
		m.Values = append(m.Values, constant)
		b.afterNames = append(b.afterNames, func() {
			text := valueText(value.json)
			if s.types == typeNumber {
				text = strings.ReplaceAll(text, ".", " point ")
			}
			claim := nameClaim(&constant.Name, m.Name, cmp.Or(value.name, text))
			claim.Want = m.Name + goname.Words(opening(claim.Source))
			b.names.Add(claim)
		})
	}
}

// goLiteral writes a JSON value as a Go constant, or returns "" if the kind cannot hold it.
func goLiteral(kind Kind, value string) string {
	var err error
	switch kind {
	case String:
		return strconv.Quote(valueText(value))
	case Int:
		_, err = strconv.ParseInt(value, 10, 64)
	case Uint:
		_, err = strconv.ParseUint(value, 10, 64)
	default:
		if _, err = strconv.ParseFloat(value, 64); typeOfValue(value)&(typeInteger|typeNumber) == 0 {
			return ""
		}
	}
	if err != nil {
		return ""
	}
	return value
}

var (
	goTypePattern   = regexp.MustCompile(`^((?:\[\]|\*)*)(?:([\pL_][\pL\d_]*)\.)?([\pL_][\pL\d_]*)$`)
	goImportPattern = regexp.MustCompile(`^[\w.~+-]+(/[\w.~+-]+)*$`)
)

// externalType reads x-go-type, which the loader keeps only where an overlay set it.
func (b *builder) externalType(n *node) *Type {
	value, ok := n.schema.Extensions["x-go-type"]
	if !ok {
		return nil
	}
	text, _ := value.(string)
	match := goTypePattern.FindStringSubmatch(text)
	if match == nil {
		b.fail(n.pointer+"/x-go-type", "extension", "x-go-type must name a type, such as int32 or decimal.Decimal")
		return nil
	}
	t := &Type{Kind: External, Name: match[3]}
	if match[2] != "" {
		imported, _ := n.schema.Extensions["x-go-type-import"].(map[string]any)
		path, _ := imported["path"].(string)
		t.Import = cmp.Or(path, map[string]string{"time": "time", "json": "encoding/json"}[match[2]])
		if !goImportPattern.MatchString(t.Import) {
			b.fail(n.pointer+"/x-go-type", "extension", "%s needs x-go-type-import: {path: IMPORT-PATH} beside it", text)
			return nil
		}
	}
	for _, mark := range slices.Backward([]byte(match[1])) {
		switch mark {
		case '*':
			t = &Type{Kind: Pointer, Elem: t}
		case '[':
			t = &Type{Kind: Slice, Elem: t}
		}
	}
	return t
}
