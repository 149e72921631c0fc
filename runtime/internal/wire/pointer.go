package wire

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// ErrNotObject says that a value with members was needed.
var ErrNotObject = errors.New("the value is not an object")

// Find returns the JSON at a pointer, or nil.
func Find(document []byte, pointer string) []byte {
	for value := range FindAll(document, pointer) {
		return value
	}
	return nil
}

// FindLast is Find, but of a name that comes twice takes the last, as decoding does.
func FindLast(document []byte, pointer string) []byte {
	for token := range jsontext.Pointer(pointer).Tokens() {
		var last []byte
		for name, child := range children(document, false) {
			if name == token {
				last = child
			}
		}
		document = last
	}
	return document
}

// FindAll yields the JSON at a pointer. Where the pointer names item 0 of an
// array, it goes on to the same place in the later items.
func FindAll(document []byte, pointer string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		descend(document, slices.Collect(jsontext.Pointer(pointer).Tokens()), yield)
	}
}

func descend(value []byte, path []string, yield func([]byte) bool) (more bool) {
	if len(path) == 0 {
		return yield(value)
	}
	everyItem := path[0] == "0" && jsontext.Value(value).Kind() == '['
	for name, child := range children(value, len(path) > 1) {
		if everyItem && !descend(child, path[1:], yield) {
			return false
		}
		if !everyItem && name == path[0] {
			return descend(child, path[1:], yield)
		}
	}
	return true
}

// children yields the members of an object, or an array's items by index, as
// far as the text is valid. With partial, the one in which the text breaks off
// is yielded too: a body that was cut at its limit still has its first members.
func children(value []byte, partial bool) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		decoder := newDecoder(value)
		opening, err := decoder.ReadToken()
		kind := opening.Kind()
		if err != nil || kind != '{' && kind != '[' {
			return
		}
		for index := 0; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; index++ {
			name := strconv.Itoa(index)
			if kind == '{' {
				token, err := decoder.ReadToken()
				if err != nil {
					return
				}
				name = token.String()
			}
			start := decoder.InputOffset()
			child, err := decoder.ReadValue()
			end := int(decoder.InputOffset())
			if err != nil && partial {
				yield(name, bytes.TrimLeft(value[start:], separators))
			}
			if err != nil || !yield(name, value[end-len(child):end]) {
				return
			}
		}
	}
}

// List returns the array at a pointer, or null, or nil where it is left out. ok
// is false where something else stands in its way.
func List(document []byte, pointer string) (list []byte, ok bool) {
	value := document
	for token := range jsontext.Pointer(pointer).Tokens() {
		kind := jsontext.Value(value).Kind()
		if kind == 'n' {
			break
		}
		if _, err := strconv.Atoi(token); len(value) > 0 && kind != '{' && (kind != '[' || err != nil) {
			return nil, false
		}
		value = Find(value, string(jsontext.Pointer("").AppendToken(token)))
	}
	kind := jsontext.Value(value).Kind()
	return value, len(value) == 0 || kind == '[' || kind == 'n'
}

// Items yields the items of an array, as parts of its text.
func Items(list []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		decoder := newDecoder(list)
		if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '[' {
			return
		}
		for decoder.PeekKind() != ']' {
			item, err := decoder.ReadValue()
			if end := int(decoder.InputOffset()); err != nil || !yield(list[end-len(item):end]) {
				return
			}
		}
	}
}

// Names returns the names of an object's members.
func Names(object []byte) (names []string) {
	for name := range children(object, false) {
		names = append(names, name)
	}
	return names
}

// Text returns the text of a JSON string, number or boolean.
func Text(value []byte) (text string, ok bool) {
	switch jsontext.Value(value).Kind() {
	case '"', '0', 't', 'f':
		token, err := newDecoder(value).ReadToken()
		if err == nil {
			return token.String(), true
		}
	}
	return "", false
}

// Put returns a copy of document with value at the pointer, and with any
// objects that were missing on the way. The member always comes last, so the
// bytes are the same whether or not it was there before.
func Put(document []byte, pointer string, value []byte) ([]byte, error) {
	return put(document, slices.Collect(jsontext.Pointer(pointer).Tokens()), value)
}

func put(object []byte, path []string, value []byte) ([]byte, error) {
	if len(path) == 0 {
		return value, nil
	}
	if kind := jsontext.Value(object).Kind(); len(object) > 0 && kind != '{' && kind != 'n' {
		return nil, ErrNotObject
	}
	var inner []byte
	out := append(make([]byte, 0, len(object)+len(value)+32), '{')
	for name, member := range children(object, false) {
		if name == path[0] {
			inner = member
		} else {
			out = append(appendMember(out, name, member), ',')
		}
	}
	inner, err := put(inner, path[1:], value)
	return append(appendMember(out, path[0], inner), '}'), err
}

func appendMember(out []byte, name string, value []byte) []byte {
	out, _ = jsontext.AppendQuote(out, name) // it mends invalid UTF-8 as well as reporting it
	return append(append(out, ':'), value...)
}

// Members yields the name of each member of an object and the kind of its
// value, which is read only if the loop goes on.
func Members(object []byte) iter.Seq2[string, jsontext.Kind] {
	return func(yield func(string, jsontext.Kind) bool) {
		decoder := newDecoder(object)
		if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
			return
		}
		for decoder.PeekKind() == '"' {
			token, err := decoder.ReadToken()
			if err != nil {
				return
			}
			if name := token.String(); !yield(name, decoder.PeekKind()) || decoder.SkipValue() != nil {
				return
			}
		}
	}
}

var errTrailing = errors.New("something follows the value")

// Check says why a text is not one JSON value, if so.
func Check(text []byte) error {
	decoder := newDecoder(text)
	if _, err := decoder.ReadValue(); err != nil || len(bytes.TrimSpace(text[decoder.InputOffset():])) == 0 {
		return err
	}
	return errTrailing
}
