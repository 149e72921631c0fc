package codec

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// layout is what the tags of a model's struct say.
type layout struct {
	properties []property // in the struct's order
	byName     map[string]*property
	first      atomic.Pointer[property] // as follower, for the first member
	required   []*property
	constants  []constant
	extra      int // the index of the field for unlisted members, or -1
	lacking    int // the index of the Lacking field, or -1

	// plain has the model's fields and no methods, so that json/v2 does not call back.
	plain reflect.Type
	// sparse is plain with an any for each required field, so that it can be left out.
	sparse func() reflect.Type
}

type property struct {
	name   string
	field  int
	rank   int // among the required ones, or -1
	scalar reflect.Kind
	// follower is the property that came next when last read. A server keeps its
	// order, and trying that first is quicker than the map.
	follower *atomic.Pointer[property]
}

var layouts sync.Map

func layoutOf(model reflect.Type) *layout {
	if known, ok := layouts.Load(model); ok {
		return known.(*layout)
	}
	l := &layout{byName: map[string]*property{}, extra: -1, lacking: -1}
	fields := slices.Collect(model.Fields())
	for i, field := range fields {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value := field.Tag.Get("const"); value != "" {
			l.constants = append(l.constants, constant{name, i, value})
		}
		// What follows edits the tag, and takes it to have this one key.
		fields[i].Tag = reflect.StructTag("json:" + strconv.Quote(field.Tag.Get("json")))
		switch {
		case field.Type == reflect.TypeFor[Lacking]():
			l.lacking = i
		case name == "" && options == "embed":
			// Under GOEXPERIMENT=jsonv2 the library is the toolchain's, and Go 1.26
			// calls this option inline. Each ignores the other's word.
			l.extra, fields[i].Tag = i, `json:",embed,inline"`
		case options == "omitzero":
			l.properties = append(l.properties, property{name, i, -1, scalarKind(field.Type), new(atomic.Pointer[property])})
		default:
			l.properties = append(l.properties, property{name, i, 0, scalarKind(field.Type), new(atomic.Pointer[property])})
		}
	}
	if i := slices.IndexFunc(l.properties, func(p property) bool { return p.name == "-" }); i >= 0 {
		field := &fields[l.properties[i].field]
		field.Tag = dashTag(field.Tag)
	}
	for i := range l.properties {
		p := &l.properties[i]
		if l.byName[p.name] = p; p.rank == 0 {
			p.rank, l.required = len(l.required), append(l.required, p)
		}
	}
	l.plain = reflect.StructOf(fields)
	l.sparse = sync.OnceValue(func() reflect.Type {
		for _, p := range l.required {
			field := &fields[p.field]
			field.Type = reflect.TypeFor[any]()
			field.Tag = field.Tag[:len(field.Tag)-len(`"`)] + `,omitzero"`
		}
		return reflect.StructOf(fields)
	})
	layouts.Store(model, l)
	return l
}

// dashTag returns the tag of a property named "-" as the library at hand takes
// it: Go 1.26's wants the name in quotes, and later ones refuse that.
func dashTag(tag reflect.StructTag) reflect.StructTag {
	trial := reflect.StructOf([]reflect.StructField{{Name: "Dash", Type: reflect.TypeFor[int](), Tag: tag}})
	if _, err := Marshal(reflect.New(trial).Interface()); err == nil {
		return tag
	}
	return reflect.StructTag(strings.Replace(string(tag), "-", "'-'", 1))
}

// Properties yields the names that a model lists.
func Properties(model reflect.Type) iter.Seq[string] { return maps.Keys(layoutOf(model).byName) }

// MemberType returns the type that a model reads a member into, or nil.
func MemberType(model reflect.Type, name string) reflect.Type {
	l := layoutOf(model)
	if p := l.byName[name]; p != nil {
		return model.Field(p.field).Type
	}
	if l.extra < 0 {
		return nil
	}
	return model.Field(l.extra).Type.Elem()
}

// IsModel reports whether t is the struct of a generated model.
func IsModel(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	extra, ok := t.FieldByName("Extra")
	return ok && len(extra.Index) == 1 && extra.Tag == `json:",embed"`
}
