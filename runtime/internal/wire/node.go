// Package wire writes values as parameters, forms and multipart bodies, and finds
// and puts values in JSON text.
//
// Every value goes by way of its JSON, so that unions, nullable members and
// unlisted properties mean the same in each encoding.
package wire

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// Kind is the shape of a Node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	Array
	Object
)

// Node is a value taken apart.
type Node struct {
	Kind  Kind
	Name  string // set on the members of an object
	Text  string // a scalar, without quotes
	JSON  []byte
	Items []Node // an array's items, or an object's members sorted by name
}

func (n Node) composite() bool { return n.Kind == Array || n.Kind == Object }

// contains reports whether the value, or anything in it, passes the test.
func (n Node) contains(test func(Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Items, func(item Node) bool { return item.contains(test) })
}

// Value takes v apart for the style.
func (s Style) Value(v reflect.Value) (Node, error) {
	if s.Name != styleJSON {
		switch v := reflect.Indirect(v); v.Kind() {
		case reflect.String:
			// A Decimal is a string that has to be checked.
			if !v.Type().Implements(reflect.TypeFor[json.MarshalerTo]()) {
				return Node{Kind: Scalar, Text: v.String()}, nil
			}
		case reflect.Int, reflect.Int32, reflect.Int64:
			return Node{Kind: Scalar, Text: strconv.FormatInt(v.Int(), 10)}, nil
		}
	}
	if !v.IsValid() {
		return Node{}, nil
	}
	data, err := codec.Marshal(v.Interface())
	if err != nil {
		return Node{}, err
	}
	return Parse(data)
}

// Parse takes a JSON text apart.
func Parse(data []byte) (Node, error) { return parse(newDecoder(data), data) }

// separators can stand between the end of one token and the start of the next.
const separators = ",: \t\r\n"

func newDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func parse(decoder *jsontext.Decoder, data []byte) (Node, error) {
	var node Node
	start := decoder.InputOffset()
	token, err := decoder.ReadToken()
	if err != nil {
		return node, err
	}
	switch token.Kind() {
	case 'n':
	case '[':
		node.Kind = Array
		node.Items, err = parseItems(decoder, data, false)
	case '{':
		node.Kind = Object
		node.Items, err = parseItems(decoder, data, true)
		slices.SortStableFunc(node.Items, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
	default:
		node.Kind, node.Text = Scalar, token.String()
	}
	node.JSON = bytes.TrimLeft(data[start:decoder.InputOffset()], separators)
	return node, err
}

func parseItems(decoder *jsontext.Decoder, data []byte, named bool) ([]Node, error) {
	var items []Node
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		var name string
		if named {
			token, err := decoder.ReadToken()
			if err != nil {
				return nil, err
			}
			name = token.String()
		}
		item, err := parse(decoder, data)
		if err != nil {
			return nil, err
		}
		item.Name = name
		items = append(items, item)
	}
	_, err := decoder.ReadToken()
	return items, err
}
