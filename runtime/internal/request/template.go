package request

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var templates memo.Cache[*descriptor.Operation, *template]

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

// templateOf keeps no operation without a path: a step of an upload makes up one
// for each request to a URL.
func templateOf(op *descriptor.Operation) *template {
	if op.Path == "" {
		return &template{}
	}
	return templates.Get(op, parseTemplate)
}

func parseTemplate(op *descriptor.Operation) *template {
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

// PathNames returns the names of an operation's path values, in their order.
func PathNames(op *descriptor.Operation) []string { return templateOf(op).names }
