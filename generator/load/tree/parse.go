package tree

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenaz-go/tenaz/generator/problem"
)

// The limits on what is read.
const (
	MaxBytes  = 256 << 20 // of input, over all files
	MaxDepth  = 1000      // levels of nesting
	MaxGrowth = 100       // times the size as written, once aliases are expanded
)

// Parse reads JSON or YAML, in UTF-8 or, after a byte order mark, UTF-16. The
// error is a [problem.Problem].
func Parse(name string, data []byte) (file *File, warnings problem.List, err error) {
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, nil, failure(problem.Place{File: name}, "the text cannot be decoded: %v", err)
	}
	if offset := firstNonText(data); offset >= 0 {
		return nil, nil, failure(placeAt(name, data, offset), "byte %#02x is not UTF-8 text; save the file as UTF-8", data[offset])
	}

	p := &parser{file: &File{Name: name}}
	var commented error
	if opensJSON.Match(data) {
		// YAML parsers refuse some valid JSON, and misread some that is broken.
		err = p.readJSON(data)
		if extension := strings.ToLower(filepath.Ext(name)); err == nil || extension != ".yaml" && extension != ".yml" {
			return p.file, p.warnings, err
		}
		if p.hasSlashComment {
			commented = err
		}
	}
	p = &parser{file: &File{Name: name, YAML: true}}
	if err = p.readYAML(data); commented != nil && (err != nil || hasCommentAsKey(p.file.Root)) {
		err = commented
	}
	return p.file, p.warnings, err
}

// opensJSON matches the start of JSON, also behind the comments of JSONC.
var opensJSON = regexp.MustCompile(`^\s*(?:(?://[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)\s*)*[{\[]`)

// hasCommentAsKey reports whether YAML has made a name of a comment and what follows it.
func hasCommentAsKey(n *Node) bool {
	return n != nil && (strings.HasPrefix(n.Key, "// ") || strings.HasPrefix(n.Key, "/* ") || slices.ContainsFunc(n.Kids, hasCommentAsKey))
}

func firstNonText(data []byte) int {
	if utf8.Valid(data) {
		return bytes.IndexByte(data, 0)
	}
	for offset := 0; ; {
		char, size := utf8.DecodeRune(data[offset:])
		if char == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

func placeAt(name string, data []byte, offset int) problem.Place {
	c := cursor{data: data, line: 1, column: 1}
	c.advance(min(offset, len(data)))
	return problem.Place{File: name, Line: int(c.line), Column: int(c.column)}
}

// A cursor turns rising byte offsets into lines and columns.
type cursor struct {
	data         []byte
	offset       int
	line, column int32
}

func (c *cursor) advance(offset int) {
	passed := c.data[c.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		c.line += int32(bytes.Count(passed, []byte("\n")))
		c.column = 1
		passed = passed[last+1:]
	}
	c.column += int32(utf8.RuneCount(passed))
	c.offset = offset
}

func failure(place problem.Place, format string, args ...any) error {
	return problem.Problem{Place: place, Kind: "unreadable file", Message: fmt.Sprintf(format, args...)}
}

// slips are the usual reasons for a syntax error, which parsers word obscurely.
var slips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`(?m)^(<<<<<<<|>>>>>>>) `), "the file has an unresolved merge conflict"},
	{regexp.MustCompile(`(?m)(^\s*|,\s+)(//|/\*)`), "// and /* comments are not allowed"},
	{regexp.MustCompile(`,\s*\n\s*[}\]]`), "remove the comma after the last value"},
	{regexp.MustCompile(`(?m)(^ *|:)\x{A0}`), "replace the no-break space near here with a plain one"},
	{regexp.MustCompile(`(?m)^ *\t+[^"\s{}\[\]]`), "YAML is indented with spaces, not tabs"},
}

// likelyCause returns the end of a message about a syntax error on that line.
func likelyCause(data []byte, line int) string {
	const context = 2 // lines before, and one after
	var near []byte
	number := 0
	for text := range bytes.Lines(data) {
		if number++; number > line+1 {
			break
		}
		if number >= line-context {
			near = append(near, text[:min(len(text), 1024)]...)
		}
	}
	for _, slip := range slips {
		if slip.pattern.Match(near) {
			return "; " + slip.cause
		}
	}
	return ""
}

func tooDeep(place problem.Place) error {
	place.Pointer = "" // it would be a thousand tokens long
	return problem.Problem{Place: place, Kind: "limit", Message: fmt.Sprintf("values are nested more than %d levels deep", MaxDepth)}
}

type parser struct {
	file     *File
	warnings problem.List
	spare    []Node

	hasSlashComment bool // which is why it is not JSON
}

// node hands out nodes from blocks, which costs less than one allocation each.
func (p *parser) node(parent *Node, key string, line, column int32) *Node {
	if len(p.spare) == 0 {
		p.spare = make([]Node, min(8+p.file.Nodes/4, 512))
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	p.file.Nodes++
	*n = Node{Key: key, Parent: parent, File: p.file, line: line, column: column}
	return n
}

// add puts a member into an object. Of two with one key the last counts, as in
// most parsers, unless that would lose an operation or a part of its contract.
func (p *parser) add(object, member *Node) error {
	earlier := object.Get(member.Key)
	switch {
	case earlier == nil:
		object.Set(member)
	case Equal(earlier, member):
		p.repeated(member, earlier, "the values are equal")
	case earlier.Is(Map) && member.Is(Map) && isSection(member):
		p.repeated(member, earlier, "the two are merged")
		for _, kid := range member.Kids {
			if err := p.add(earlier, kid); err != nil {
				return err
			}
		}
	case essential(member):
		return member.Problem("repeated key", "%q is also on line %d, with another value; remove one", member.Key, earlier.line)
	default:
		p.repeated(member, earlier, "the last one counts")
		object.Set(member)
	}
	return nil
}

func (p *parser) repeated(member, earlier *Node, outcome string) {
	p.warnings = append(p.warnings, member.Problem("repeated key", "%q is also on line %d; %s", member.Key, earlier.line, outcome))
}

// isSection reports whether n is a list of operations or components by name.
func isSection(n *Node) bool {
	path := n.Path()
	return len(path) <= 2 && (path[0].Key == "paths" || path[0].Key == "components") || len(path) == 1 && n.Key == "definitions"
}

func essential(n *Node) bool {
	path := n.Path()
	for _, step := range path {
		if strings.HasPrefix(step.Key, "x-tenaz-") {
			return true
		}
	}
	if n.Key == "summary" || n.Key == "description" || n.Key == "tags" || strings.HasPrefix(n.Key, "x-") {
		return false
	}
	return len(path) == 1 || len(path) <= 4 && path[0].Key == "paths"
}
