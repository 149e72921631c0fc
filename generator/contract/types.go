package contract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/jsonptr"
)

// Kind is the sort of a Go type.
type Kind uint8

// The kinds.
const (
	Raw Kind = iota // free-form JSON
	String
	Int
	Uint
	Float
	Decimal
	Bool
	Time
	Date
	File
	Stream
	Slice
	Map
	Pointer
	Nullable
	Named    // a model
	External // a type that the user's overlay names
)

// IsNumber reports whether values of the kind travel as JSON numbers.
func (k Kind) IsNumber() bool { return k == Int || k == Uint || k == Float || k == Decimal }

// IsScalar reports whether the kind can be one text, number or boolean. No Named one can: see [Type.ValueKind].
func (k Kind) IsScalar() bool {
	return k != Slice && k != Map && k != Named && k != File && k != Stream
}

var kindNames = [...]string{
	Raw: "runtime.RawJSON", String: "string", Int: "int64", Uint: "uint64", Float: "float64", Bool: "bool",
	Decimal: "runtime.Decimal", Time: "runtime.Time", Date: "runtime.Date", File: "runtime.File", Stream: "io.ReadCloser",
}

// Type is a Go type, as a kind and its parts.
type Type struct {
	Kind   Kind
	Elem   *Type  // of a Slice, Map, Pointer or Nullable
	Model  *Model // of a Named type
	Import string // of an External type; empty for one that needs none
	Name   string // of an External type
}

// String writes the type for people.
func (t *Type) String() string {
	return t.Source(func(path string) string { return path[strings.LastIndexByte(path, '/')+1:] })
}

// Source writes the type as Go. The package name of each External type comes
// from qualify.
func (t *Type) Source(qualify func(path string) string) string {
	switch t.Kind {
	case Slice:
		return "[]" + t.Elem.Source(qualify)
	case Map:
		return "map[string]" + t.Elem.Source(qualify)
	case Pointer:
		return "*" + t.Elem.Source(qualify)
	case Nullable:
		return "runtime.Nullable[" + t.Elem.Source(qualify) + "]"
	case Named:
		return t.Model.Name
	case External:
		if t.Import == "" {
			return t.Name
		}
		return qualify(t.Import) + "." + t.Name
	}
	return kindNames[t.Kind]
}

// Equal reports whether two types of one contract are the same.
func (t *Type) Equal(other *Type) bool {
	if t.Elem != nil && other.Elem != nil {
		return t.Kind == other.Kind && t.Elem.Equal(other.Elem)
	}
	return *t == *other
}

// Plain looks through pointers, Nullable and the names of slices and maps.
func (t *Type) Plain() *Type {
	for {
		switch {
		case t.Kind == Pointer, t.Kind == Nullable:
			t = t.Elem
		case t.Kind == Named && t.Model.Kind == Defined:
			return t.Model.Base
		default:
			return t
		}
	}
}

// IsEnum reports whether the plain type is an enum.
func (t *Type) IsEnum() bool { return t.Plain().Kind == Named && t.Plain().Model.Kind == Enum }

// Values returns the members of an enum, and nil for any other type.
func (t *Type) Values() []*Constant {
	if !t.IsEnum() {
		return nil
	}
	return t.Plain().Model.Values
}

// HasValue reports whether the type is an enum with a member of that text.
func (t *Type) HasValue(text string) bool {
	return slices.ContainsFunc(t.Values(), func(c *Constant) bool { return c.Text() == text })
}

// ValueKind returns the kind of the plain type. It looks through an enum, and takes a union for any value.
func (t *Type) ValueKind() Kind {
	switch t = t.Plain(); {
	case t.IsEnum():
		return t.Model.Base.Kind
	case t.Kind == Named && t.Model.Kind == Union:
		return Raw
	}
	return t.Kind
}

// At returns the type that a JSON pointer leads to, or nil if the document has
// nothing there. Anything within a free-form value is Raw, and in a union the
// first variant that has the place counts.
func (t *Type) At(pointer string) *Type { return t.at(pointer, map[modelAtPointer]bool{}) }

type modelAtPointer struct {
	model   *Model
	pointer string
}

// at tries no model twice for one place: a union can hold itself.
func (t *Type) at(pointer string, tried map[modelAtPointer]bool) *Type {
	if pointer == "" {
		return t
	}
	token, rest := jsonptr.Next(pointer)
	switch t = t.Plain(); t.Kind {
	case Raw, External:
		return &Type{}
	case Map:
		return t.Elem.at(rest, tried)
	case Slice:
		if _, err := strconv.ParseUint(token, 10, 31); err == nil {
			return t.Elem.at(rest, tried)
		}
	case Named:
		if tried[modelAtPointer{t.Model, pointer}] {
			return nil
		}
		tried[modelAtPointer{t.Model, pointer}] = true
		for _, field := range t.Model.Fields {
			if field.JSON == token {
				return field.Type.at(rest, tried)
			}
		}
		for _, variant := range t.Model.Variants {
			if found := variant.Type.at(pointer, tried); found != nil {
				return found
			}
		}
	}
	return nil
}

// AllAt is At for every variant of each union on the way. What it returns is
// plain, and no union.
func (t *Type) AllAt(pointer string) []*Type { return t.allAt(pointer, map[modelAtPointer]bool{}) }

func (t *Type) allAt(pointer string, tried map[modelAtPointer]bool) (all []*Type) {
	if t = t.Plain(); t.Kind == Named && t.Model.Kind == Union {
		if !tried[modelAtPointer{t.Model, pointer}] {
			tried[modelAtPointer{t.Model, pointer}] = true
			for _, variant := range t.Model.Variants {
				all = append(all, variant.Type.allAt(pointer, tried)...)
			}
		}
		return all
	}
	if pointer == "" {
		return []*Type{t}
	}
	_, rest := jsonptr.Next(pointer)
	if inner := t.At(strings.TrimSuffix(pointer, rest)); inner != nil {
		return inner.allAt(rest, tried)
	}
	return nil
}

// CanBeNil reports whether nil can stand for "unset" without a pointer.
func (t *Type) CanBeNil() bool {
	switch t.Kind {
	case Raw, Slice, Map, Pointer:
		return true
	}
	return t.Kind == Named && t.Model.Kind == Defined
}

// ModelKind is the sort of a declared type.
type ModelKind uint8

// The model kinds.
const (
	Struct ModelKind = iota
	Enum
	Union
	Defined // a named slice or map
	Alias   // another name for Base; no Type refers to it
)

// Model is a declared type.
type Model struct {
	Name       string
	Kind       ModelKind
	Doc        string
	Deprecated bool
	Inline     bool   // its name comes from its position
	SameAs     *Model // the model of which it is declared as an alias, or nil

	Fields   []*Field    // of a Struct, sorted by JSON name
	Extra    *Type       // of a Struct: the values of the members that it does not list
	Base     *Type       // of an Enum, Defined or Alias
	Values   []*Constant // of an Enum, sorted by name
	Variants []*Variant  // of a Union, sorted by name
	Of       string      // of a Union: the name of the constructor for every variant
}

// Field is a property of a Struct.
type Field struct {
	Name        string
	JSON        string
	Type        *Type
	Required    bool // a request must hold it
	OmitZero    bool
	ReadOnly    bool
	WriteOnly   bool
	Constant    string // the JSON that is sent for the zero value, or ""
	Conditional bool   // a value that does not fit is kept in Extra
	URL         bool   // its format says so
	Limits      Limits
	Doc         string
	Deprecated  bool
}

// Constant is a member of an Enum.
type Constant struct {
	Name    string
	Literal string // in Go
	Doc     string
}

// Text returns the value without Go's quotes.
func (c *Constant) Text() string {
	if text, err := strconv.Unquote(c.Literal); err == nil {
		return text
	}
	return c.Literal
}

// Variant is one of the things that a Union can hold. The fields from Kinds on
// are those of [descriptor.Variant].
type Variant struct {
	Accessor    string
	Constructor string
	Type        *Type

	Kinds    string
	Values   []string
	Tags     []Tag
	Required []string
	Fallback string
	Common   bool
}

// Tag is a property whose values, given as JSON, tell variants apart.
type Tag struct {
	Name    string
	Values  []string
	Default string // the one of several values that a constructor fills in, or ""
}
