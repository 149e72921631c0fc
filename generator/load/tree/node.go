// Package tree reads JSON and YAML into one kind of tree, in which every
// value knows where it was written.
package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/problem"
)

// A Kind is one of the six sorts of JSON value.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// A File is one parsed source.
type File struct {
	Name    string // as messages show it
	Root    *Node
	YAML    bool // so an unquoted 1.0 or true may be meant as text
	Overlay bool // the user's own file, not part of the document
	Profile bool // one of tenaz's own overlays, which gives way to all else
	Nodes   int  // how many values were written, before aliases are expanded
}

// A Node is a value. Key, Parent and File say where it was written, which an
// overlay or a merge does not change. Methods that only read accept nil, as an
// absent value.
type Node struct {
	Key    string  // name in an object, or index in a list
	Text   string  // a scalar as written, without quotes and escapes
	Kids   []*Node // read only; Set, Append and Remove change it
	Parent *Node
	File   *File
	index  map[string]int

	line, column int32
	Kind         Kind
}

// indexAbove is the size beyond which an object is searched through a map.
const indexAbove = 16

// Is reports whether n is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Absent reports whether n is missing or null.
func (n *Node) Absent() bool { return n == nil || n.Kind == Null }

// Scalar reports whether n is a boolean, a number or a string.
func (n *Node) Scalar() bool { return n != nil && n.Kind >= Bool && n.Kind <= String }

// Str returns the text of a scalar, and "" for anything else.
func (n *Node) Str() string {
	if !n.Scalar() {
		return ""
	}
	return n.Text
}

// True reports whether n is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && strings.EqualFold(n.Text, "true") }

// Members returns the members of an object, and nil for anything else.
func (n *Node) Members() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Kids
}

// Get returns the member of an object with that name, or nil.
func (n *Node) Get(key string) *Node {
	if !n.Is(Map) {
		return nil
	}
	if i := n.find(key); i >= 0 {
		return n.Kids[i]
	}
	return nil
}

func (n *Node) find(key string) int {
	if n.index == nil {
		return slices.IndexFunc(n.Kids, func(kid *Node) bool { return kid.Key == key })
	}
	if i, ok := n.index[key]; ok {
		return i
	}
	return -1
}

// Step follows one token of a JSON pointer into an object or a list.
func (n *Node) Step(token string) *Node {
	if !n.Is(List) {
		return n.Get(token)
	}
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.Kids) {
		return n.Kids[i]
	}
	return nil
}

// Set adds a member to an object, or replaces the one with the same key.
func (n *Node) Set(member *Node) {
	if i := n.find(member.Key); i >= 0 {
		n.Kids[i] = member
		return
	}
	n.Kids = append(n.Kids, member)
	if n.index != nil {
		n.index[member.Key] = len(n.Kids) - 1
	} else {
		n.reindex()
	}
}

// Append adds an item to a list.
func (n *Node) Append(item *Node) { n.Kids = append(n.Kids, item) }

// Remove deletes the members or items for which unwanted is true.
func (n *Node) Remove(unwanted func(*Node) bool) {
	n.Kids = slices.DeleteFunc(n.Kids, unwanted)
	n.reindex()
}

func (n *Node) reindex() {
	n.index = nil
	if n.Kind != Map || len(n.Kids) <= indexAbove {
		return
	}
	n.index = make(map[string]int, len(n.Kids))
	for i, kid := range n.Kids {
		n.index[kid.Key] = i
	}
}

// Copy returns a node in the same place that shares n's children, but not the
// list of them.
func (n *Node) Copy() *Node {
	c := *n
	c.Kids = slices.Clone(n.Kids)
	c.reindex()
	return &c
}

// Clone returns a copy that shares nothing with n.
func (n *Node) Clone() *Node {
	c := n.Copy()
	for i, kid := range c.Kids {
		c.Kids[i] = kid.Clone()
	}
	return c
}

// Become gives n the value of other, and leaves n in its place.
func (n *Node) Become(other *Node) {
	n.Kind, n.Text, n.Kids, n.index = other.Kind, other.Text, other.Kids, other.index
}

// Size counts n and everything beneath it.
func (n *Node) Size() int {
	size := 1
	for _, kid := range n.Kids {
		size += kid.Size()
	}
	return size
}

// Path returns the nodes that lead from the root of n's file, which is left
// out, down to n.
func (n *Node) Path() []*Node {
	var path []*Node
	for ; n.Parent != nil; n = n.Parent {
		path = append(path, n)
	}
	slices.Reverse(path)
	return path
}

// Escape returns key as a token of a JSON pointer.
func Escape(key string) string { return string(jsontext.Pointer("").AppendToken(key)[1:]) }

// Place says where n was written. For a member, that is where its key stands.
func (n *Node) Place() problem.Place {
	var pointer strings.Builder
	for _, step := range n.Path() {
		pointer.WriteByte('/')
		pointer.WriteString(Escape(step.Key))
	}
	return problem.Place{File: n.File.Name, Line: int(n.line), Column: int(n.column), Pointer: pointer.String()}
}

// Problem returns a problem of that kind at n's place.
func (n *Node) Problem(kind, format string, args ...any) problem.Problem {
	return problem.Problem{Place: n.Place(), Kind: kind, Message: fmt.Sprintf(format, args...)}
}
