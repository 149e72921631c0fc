package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/tenaz-go/tenaz/generator/problem"
)

var (
	versionDirective = regexp.MustCompile(`\A(\s*#.*\n)*\s*%YAML +1\.2`)
	surrogatePair    = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
)

func joinSurrogates(pair []byte) []byte {
	char, _ := jsontext.AppendUnquote(nil, `"`+string(pair)+`"`) // the pattern admits only valid pairs
	return fmt.Appendf(nil, `\U%08X`, bytes.Runes(char)[0])
}

func (p *parser) readYAML(data []byte) error {
	// The parser reads YAML 1.2, but not a file that says so, nor JSON's way of
	// escaping an emoji, which Java's writers use.
	if at := versionDirective.FindIndex(data[:min(len(data), 4096)]); at != nil {
		data = slices.Concat(data[:at[1]-1], []byte("1"), data[at[1]:])
	}
	root, err := p.onlyDocument(data)
	if err != nil && surrogatePair.Match(data) {
		root, err = p.onlyDocument(surrogatePair.ReplaceAllFunc(data, joinSurrogates))
	}
	if err != nil {
		return err
	}
	sizes := sizer{anchors: map[*yaml.Node]int64{}}
	expanded := sizes.measure(root)
	if sizes.loop != nil {
		return failure(p.placeOf(sizes.loop), "the alias *%s is inside its own anchor; use $ref for a recursive schema", sizes.loop.Value)
	}
	if limit := min(MaxGrowth*sizes.written, sizes.written+MaxBytes); expanded > limit {
		growth := fmt.Sprintf("more than %d times its size", MaxGrowth)
		if expanded <= MaxGrowth*sizes.written {
			growth = fmt.Sprintf("more than %d MiB", MaxBytes>>20)
		}
		return problem.Problem{Place: p.placeOf(sizes.largest), Kind: "limit", Message: "aliases expand the file to " + growth}
	}
	p.file.Root = p.node(nil, "", int32(root.Line), int32(root.Column))
	err = p.convert(p.file.Root, root, 1)
	p.file.Nodes = sizes.nodes
	return err
}

func (p *parser) placeOf(n *yaml.Node) problem.Place {
	return problem.Place{File: p.file.Name, Line: n.Line, Column: n.Column}
}

// onlyDocument returns the one document of a stream that is not empty.
func (p *parser) onlyDocument(data []byte) (*yaml.Node, error) {
	deep := false
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if deep = depth > MaxDepth; deep {
			return errors.New("too deep")
		}
		return nil
	}))
	loader, err := yaml.NewLoader(bytes.NewReader(data), yaml.WithPlugin(limits))
	var root *yaml.Node
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
			continue
		}
		if root != nil {
			return nil, failure(p.placeOf(document.Content[0]), "a second YAML document starts here; a file may hold only one")
		}
		root = document.Content[0]
	}
	place := problem.Place{File: p.file.Name}
	if errors.Is(err, io.EOF) {
		if root == nil {
			return nil, failure(place, "the file is empty")
		}
		return root, nil
	}
	message := err.Error()
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		place.Line, place.Column, message = syntax.Mark.Line, syntax.Mark.Column, syntax.Message
		if place.Line == 0 && syntax.Mark.Index > 0 {
			place = placeAt(p.file.Name, data, syntax.Mark.Index)
		}
		if syntax.ContextMsg != "" && syntax.ContextMark.Line > 0 {
			message += fmt.Sprintf(" (%s that starts on line %d)", syntax.ContextMsg, syntax.ContextMark.Line)
		}
	}
	if deep {
		return nil, tooDeep(place)
	}
	return nil, failure(place, "invalid YAML: %s%s", message, likelyCause(data, place.Line))
}

// A sizer measures a document with its aliases expanded, without expanding them.
type sizer struct {
	anchors map[*yaml.Node]int64
	written int64
	nodes   int
	largest *yaml.Node // the alias that adds most
	loop    *yaml.Node // an alias within its own anchor
}

func (s *sizer) measure(n *yaml.Node) int64 {
	const perNode, ceiling = 16, 1 << 60
	size := int64(perNode + len(n.Value))
	s.written += size
	s.nodes++
	if n.Kind == yaml.AliasNode {
		target, closed := s.anchors[n.Alias]
		if !closed {
			s.loop = n
		}
		if s.largest == nil || target > s.anchors[s.largest.Alias] {
			s.largest = n
		}
		return target
	}
	for _, child := range n.Content {
		size = min(size+s.measure(child), ceiling)
	}
	if n.Anchor != "" {
		s.anchors[n] = size
	}
	return size
}

func dealias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (p *parser) convert(n *Node, source *yaml.Node, depth int) error {
	source = dealias(source)
	if source.Kind == yaml.ScalarNode {
		n.Kind, n.Text = scalarKind(source), source.Value
		return nil
	}
	if depth > MaxDepth {
		return tooDeep(n.Place())
	}
	if source.Kind == yaml.MappingNode {
		n.Kind, n.Kids = Map, make([]*Node, 0, len(source.Content)/2)
		return p.convertMembers(n, source, depth)
	}
	n.Kind, n.Kids = List, make([]*Node, len(source.Content))
	for i, item := range source.Content {
		n.Kids[i] = p.node(n, strconv.Itoa(i), int32(item.Line), int32(item.Column))
		if err := p.convert(n.Kids[i], item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func scalarKind(n *yaml.Node) Kind {
	switch n.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}

func (p *parser) convertMembers(object *Node, source *yaml.Node, depth int) error {
	var merged []*Node
	for i := 0; i+1 < len(source.Content); i += 2 {
		at, key := source.Content[i], dealias(source.Content[i])
		member := p.node(object, key.Value, int32(at.Line), int32(at.Column))
		if key.Kind != yaml.ScalarNode {
			// An unquoted {{placeholder}} parses as an object used as a key.
			p.warnings = append(p.warnings, member.Problem("wrong type", "a key must be text; this member is left out"))
			continue
		}
		if err := p.convert(member, source.Content[i+1], depth+1); err != nil {
			return err
		}
		switch {
		case key.ShortTag() != "!!merge":
			if err := p.add(object, member); err != nil {
				return err
			}
		case member.Is(List):
			merged = append(merged, member.Kids...)
		default:
			merged = append(merged, member)
		}
	}
	for _, defaults := range merged {
		if !defaults.Is(Map) {
			return failure(defaults.Place(), "invalid YAML: << merges objects, and this is %s", defaults.Kind)
		}
		for _, member := range defaults.Kids {
			if object.Get(member.Key) == nil {
				member.Parent = object
				object.Set(member)
			}
		}
	}
	return nil
}
