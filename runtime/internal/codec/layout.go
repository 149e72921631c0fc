package codec

import (
	"iter"
	"maps"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
)

// layout is what the tags of a model's struct say.
type layout struct {
	properties  []property // in the struct's order
	byName      map[string]*property
	first       atomic.Pointer[property] // as follower, for the first member
	required    []*property
	conditional []*property
	constants   []constant
	extra       int   // the index of the field for unlisted members
	extraPlan   *plan // of its values
	lacking     int   // the index of the Lacking field, or -1
}

type property struct {
	name        string
	field       int
	rank        int // among the required ones, or -1
	plan        *plan
	zeroer      bool // its type has an IsZero method
	conditional bool // see IsConditional
	// follower is the property that came next when last read. A server keeps its
	// order, and trying that first is quicker than the map.
	follower *atomic.Pointer[property]
}

var layouts sync.Map

func layoutOf(model reflect.Type) *layout {
	if known, ok := layouts.Load(model); ok {
		return known.(*layout)
	}
	l := &layout{byName: map[string]*property{}, lacking: -1}
	for field := range model.Fields() {
		i := field.Index[0]
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value := field.Tag.Get("const"); value != "" {
			l.constants = append(l.constants, constant{name, i, value})
		}
		switch {
		case field.Type == reflect.TypeFor[Lacking]():
			l.lacking = i
		case name == "" && options == "embed":
			l.extra, l.extraPlan = i, planOf(field.Type.Elem())
		default:
			p := property{name, i, 0, planOf(field.Type), field.Type.Implements(reflect.TypeFor[zeroer]()), field.Tag.Get("conditional") != "", new(atomic.Pointer[property])}
			if options == "omitzero" {
				p.rank = -1
			}
			l.properties = append(l.properties, p)
		}
	}
	for i := range l.properties {
		p := &l.properties[i]
		if l.byName[p.name] = p; p.rank == 0 {
			p.rank, l.required = len(l.required), append(l.required, p)
		}
		if p.conditional {
			l.conditional = append(l.conditional, p)
		}
	}
	layouts.Store(model, l)
	return l
}

// Properties yields the names that a model lists.
func Properties(model reflect.Type) iter.Seq[string] { return maps.Keys(layoutOf(model).byName) }

// MemberType returns the type that a model reads a member into, or nil.
func MemberType(model reflect.Type, name string) reflect.Type {
	l := layoutOf(model)
	if p := l.byName[name]; p != nil {
		return model.Field(p.field).Type
	}
	return model.Field(l.extra).Type.Elem()
}
