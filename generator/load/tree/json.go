package tree

import (
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonParser struct {
	*parser
	cursor
	decoder *jsontext.Decoder
}

func (p *parser) readJSON(data []byte) error {
	j := jsonParser{
		parser: p,
		cursor: cursor{data: data, line: 1, column: 1},
		// The bytes are valid UTF-8 by now; the option lets half of an escaped
		// surrogate pair through, as U+FFFD.
		decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
	}
	p.file.Root = j.next(nil, "")
	if err := j.value(p.file.Root); err != nil {
		return err
	}
	if rest := bytes.TrimLeft(data[j.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		if err := j.commentAt(len(data) - len(rest)); err != nil {
			return err
		}
		return failure(placeAt(p.file.Name, data, len(data)-len(rest)), "invalid JSON: there is text after the end of the document")
	}
	return nil
}

// next returns a node placed at the decoder's next token.
func (j *jsonParser) next(parent *Node, key string) *Node {
	offset := int(j.decoder.InputOffset())
	for offset < len(j.data) && (j.data[offset] <= ' ' || j.data[offset] == ',') {
		offset++
	}
	j.advance(offset)
	return j.node(parent, key, j.line, j.column)
}

func (j *jsonParser) token() (jsontext.Token, error) {
	token, err := j.decoder.ReadToken()
	if err == nil {
		return token, nil
	}
	place := placeAt(j.file.Name, j.data, len(j.data))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if err := j.commentAt(int(syntax.ByteOffset)); err != nil {
			return token, err
		}
		place = placeAt(j.file.Name, j.data, int(syntax.ByteOffset))
		place.Pointer, err = string(syntax.JSONPointer), syntax.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return token, failure(place, "invalid JSON: the file ends before the document does")
	}
	return token, failure(place, "invalid JSON: %v%s", err, likelyCause(j.data, place.Line))
}

// commentAt returns the error for a comment at an offset, or nil if none is there.
func (j *jsonParser) commentAt(offset int) error {
	rest := bytes.TrimLeft(j.data[min(offset, len(j.data)):], " \t\r\n")
	j.hasSlashComment = bytes.HasPrefix(rest, []byte("//")) || bytes.HasPrefix(rest, []byte("/*"))
	if !j.hasSlashComment && !bytes.HasPrefix(rest, []byte("#")) {
		return nil
	}
	return failure(placeAt(j.file.Name, j.data, len(j.data)-len(rest)), "invalid JSON: comments are not allowed; remove them, or write the document as YAML")
}

func (j *jsonParser) value(n *Node) error {
	token, err := j.token()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '{':
		n.Kind = Map
		return j.children(n, '}')
	case '[':
		n.Kind = List
		return j.children(n, ']')
	case '"':
		n.Kind = String
	case '0':
		n.Kind = Number
	case 't', 'f':
		n.Kind = Bool
	}
	n.Text = token.String()
	return nil
}

func (j *jsonParser) children(n *Node, closing jsontext.Kind) error {
	if j.decoder.StackDepth() > MaxDepth {
		return tooDeep(n.Place())
	}
	for j.decoder.PeekKind() != closing {
		read := j.item
		if n.Kind == Map {
			read = j.member
		}
		if err := read(n); err != nil {
			return err
		}
	}
	_, err := j.token()
	return err
}

func (j *jsonParser) item(list *Node) error {
	item := j.next(list, strconv.Itoa(len(list.Kids)))
	list.Append(item)
	return j.value(item)
}

func (j *jsonParser) member(object *Node) error {
	member := j.next(object, "")
	name, err := j.token()
	if err != nil {
		return err
	}
	member.Key = name.String()
	if err := j.value(member); err != nil {
		return err
	}
	return j.add(object, member)
}
