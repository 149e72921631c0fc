package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

type typeAndFormat struct{ name, format string }

// typeNames holds JSON Schema's types, and what other languages call them.
var typeNames = map[string]typeAndFormat{
	"string": {"string", ""}, "str": {"string", ""}, "text": {"string", ""},
	"date": {"string", "date"}, "datetime": {"string", "date-time"}, "date-time": {"string", "date-time"},
	"uuid": {"string", "uuid"}, "guid": {"string", "uuid"}, "url": {"string", "uri"}, "uri": {"string", "uri"},
	"file": {"string", "binary"}, "binary": {"string", "binary"},
	"integer": {"integer", ""}, "int": {"integer", ""}, "int32": {"integer", "int32"},
	"int64": {"integer", "int64"}, "long": {"integer", "int64"}, "uint64": {"integer", "uint64"},
	"number": {"number", ""}, "float": {"number", ""}, "double": {"number", ""}, "float64": {"number", ""},
	"boolean": {"boolean", ""}, "bool": {"boolean", ""},
	"object": {"object", ""}, "dict": {"object", ""}, "map": {"object", ""}, "hash": {"object", ""},
	"array": {"array", ""}, "list": {"array", ""},
	"null": {"null", ""},
}

func namesType(n *tree.Node) bool {
	_, ok := typeNames[strings.ToLower(n.Str())]
	return ok
}

// readType sets the type of s from n, with null turned into Nullable.
func (b *schemaBuilder) readType(s *openapi3.Schema, n *tree.Node) {
	if n == nil || n.Is(tree.Null) && n.Text == "" {
		return
	}
	names := []*tree.Node{n}
	if n.Is(tree.List) {
		names = n.Kids
	}
	var types openapi3.Types
	null := false
	for _, name := range names {
		known, ok := typeNames[strings.ToLower(strings.TrimSpace(name.Str()))]
		switch {
		case name.Is(tree.Null) || known.name == openapi3.TypeNull:
			null = true
			continue
		case !name.Scalar():
			b.wrongType(name, "the name of a type", "ignored")
			return
		case !ok:
			b.warn(name, "unknown type", "there is no type %q; ignored", name.Text)
			return
		case name.Text != known.name && (name.Text != "file" || !b.swagger):
			b.warn(name, "unknown type", "there is no type %q; read as %s", name.Text, known.name)
		}
		if s.Format = cmp.Or(s.Format, known.format); known.format == "binary" {
			s.Format = known.format
		}
		if !slices.Contains(types, known.name) {
			types = append(types, known.name)
		}
	}
	if s.Format == "file" && (types.Is(openapi3.TypeObject) || types.Is(openapi3.TypeString)) { // AutoRest's spelling
		types, s.Format = openapi3.Types{openapi3.TypeString}, "binary"
	}
	// Some generators write "type": null for a type that they do not know.
	if n.Is(tree.Null) && (!n.File.YAML || n.Parent.Get("properties") != nil || n.Parent.Get("items") != nil) {
		b.wrongType(n, "the name of a type", "ignored")
		return
	}
	s.Nullable = s.Nullable || null
	if null && len(types) == 0 {
		types = openapi3.Types{openapi3.TypeNull}
	}
	if len(types) > 0 {
		s.Type = &types
	}
}
