package runtime

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// What reflection and parsing find out about descriptors is worked out once.
var (
	templates   cache[*Operation, *template]
	structPlans cache[reflect.Type, *structPlan]
)

type cache[K comparable, V any] struct{ entries sync.Map }

func (c *cache[K, V]) get(key K, build func(K) V) V {
	entry, ok := c.entries.Load(key)
	if !ok {
		entry, _ = c.entries.LoadOrStore(key, build(key))
	}
	return entry.(V)
}

// template is an operation's path, taken apart.
type template struct {
	names       []string // in the order of the path values
	styles      []wire.Style
	path, query []piece
}

// piece is escaped text, followed by a path value unless that index is negative.
type piece struct {
	text  string
	value int
}

func parseTemplate(op *Operation) *template {
	t := &template{}
	// Some documents tell operations on one path apart by a fragment.
	rest, _, _ := strings.Cut(op.Path, "#")
	path, query, _ := strings.Cut(rest, "?")
	if path != "" && path[0] != '/' {
		path = "/" + path
	}
	t.path = t.split(path, wire.PathLiteral)
	t.query = t.split(query, wire.QueryLiteral)
	for i := range t.names {
		var tag string
		if i < len(op.PathStyles) {
			tag = op.PathStyles[i]
		}
		t.styles = append(t.styles, wire.ParseStyle(tag, false))
	}
	return t
}

func (t *template) split(text string, escape func(string) string) []piece {
	var pieces []piece
	for text != "" {
		before, opened, _ := strings.Cut(text, "{")
		name, after, closed := strings.Cut(opened, "}")
		if !closed {
			return append(pieces, piece{escape(text), -1})
		}
		if !slices.Contains(t.names, name) {
			t.names = append(t.names, name)
		}
		pieces, text = append(pieces, piece{escape(before), slices.Index(t.names, name)}), after
	}
	return pieces
}

// structPlan describes a params or result struct.
type structPlan struct {
	fields map[string]int
	params []param
}

type param struct {
	field int
	at    Place
	style wire.Style
}

var paramTags = map[string]Location{"query": InQuery, "header": InHeader, "cookie": InCookie}

func planStruct(t reflect.Type) *structPlan {
	plan := &structPlan{fields: map[string]int{}}
	for field := range t.Fields() {
		plan.fields[field.Name] = field.Index[0]
		for tag, in := range paramTags {
			if name, ok := field.Tag.Lookup(tag); ok {
				plan.params = append(plan.params, newParam(field.Index[0], Place{in, name}, field.Tag.Get("style")))
			}
		}
	}
	return plan
}

func newParam(field int, at Place, tag string) param {
	style := wire.ParseStyle(tag, at.In != InHeader)
	style.Secret = style.Secret || strings.EqualFold(at.Name, "Authorization") || strings.EqualFold(at.Name, "Proxy-Authorization")
	if at.In == InHeader {
		at.Name = http.CanonicalHeaderKey(at.Name)
	}
	return param{field, at, style}
}

// fieldOf returns a field of a params or result struct, or the zero Value.
func fieldOf(parent reflect.Value, name string) reflect.Value {
	if parent.IsValid() {
		if index, ok := structPlans.get(parent.Type(), planStruct).fields[name]; ok {
			return parent.Field(index)
		}
	}
	return reflect.Value{}
}

// isUnset reports whether a field of a params struct is left out.
func isUnset(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return v.IsNil()
	case reflect.Struct:
		switch value := v.Addr().Interface().(type) {
		case interface{ IsSet() bool }:
			return !value.IsSet()
		case *File:
			return value.Open == nil
		}
	}
	return false
}
