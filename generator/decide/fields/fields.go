// Package fields lists the parameters, headers and properties of an operation as
// one type, so that the rules for lists, events and jobs can look for them by name.
package fields

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Field is a parameter, header or property that may have a part in a list, a stream or a job.
type Field struct {
	At           descriptor.Place
	Name, Parent string // squashed
	Depth        int
	Typ          *contract.Type
	Doc          string
	URL          bool // its format says so
}

func (s Field) Exists() bool { return s.At.In != 0 }

func (s Field) Is(kinds ...contract.Kind) bool { return slices.Contains(kinds, s.Typ.Plain().Kind) }

func (s Field) IsNumber() bool { return s.Typ.Plain().Kind.IsNumber() }

// Named returns the first field of the first name that some field has and fits.
func Named(all []Field, fits func(Field) bool, names ...string) Field {
	for _, name := range names {
		for _, s := range all {
			if s.Name == name && fits(s) {
				return s
			}
		}
	}
	return Field{}
}

func IsFlag(s Field) bool { return s.Is(contract.Bool) }

// Properties lists the properties of an object and of those within it, outer ones first.
func Properties(t *contract.Type, deepest int) []Field {
	return PropertiesWithin(t, deepest, func(Field) bool { return true })
}

// PropertiesWithin looks only into the inner objects that it is told to open.
func PropertiesWithin(t *contract.Type, deepest int, open func(Field) bool) []Field {
	all, visits := []Field{{At: descriptor.Place{In: descriptor.InBody}, Typ: t}}, map[modelAtDepth]int{}
	for i := 0; i < len(all) && all[i].Depth < deepest; i++ {
		outer := all[i]
		plain := outer.Typ.Plain()
		if plain.Kind != contract.Named || i > 0 && !open(outer) {
			continue
		}
		if visits[modelAtDepth{plain.Model, outer.Depth}]++; visits[modelAtDepth{plain.Model, outer.Depth}] > schemas.MostVisits {
			continue
		}
		for _, field := range plain.Model.Fields {
			at := descriptor.Place{In: descriptor.InBody, Name: jsonptr.Below(outer.At.Name, field.JSON)}
			all = append(all, Field{at, document.Squash(field.JSON), outer.Name, outer.Depth + 1, field.Type, field.Doc, field.URL})
		}
	}
	return all[1:]
}

type modelAtDepth struct {
	model *contract.Model
	depth int
}

// InputsOf lists what the caller of op can set, down to a depth of the body.
func InputsOf(op *operations.Operation, deepest int) []Field {
	return InputsBy(op, deepest, Properties)
}

func InputsBy(op *operations.Operation, deepest int, members func(*contract.Type, int) []Field) (inputs []Field) {
	for _, p := range op.Params {
		switch p.At.In {
		case descriptor.InQuery:
			inputs = append(inputs, Field{At: p.At, Name: document.Squash(p.At.Name), Typ: p.Type, Doc: p.Doc})
		case descriptor.InHeader:
			inputs = append(inputs, Field{At: p.At, Name: HeaderWord(p.At.Name), Typ: p.Type, Doc: p.Doc})
		}
	}
	if len(op.Bodies) > 0 {
		inputs = Joined(inputs, members(op.Bodies[0].Type, deepest))
	}
	return inputs
}

// Joined copies only if there is something to join.
func Joined(x, y []Field) []Field {
	switch {
	case len(x) == 0:
		return y
	case len(y) == 0:
		return x
	}
	return slices.Concat(x, y)
}

func HeaderWord(name string) string {
	return document.Squash(strings.TrimPrefix(strings.ToLower(name), "x-"))
}
