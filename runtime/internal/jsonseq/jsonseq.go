// Package jsonseq parts a stream into JSON values: one on each line, as NDJSON and
// JSON Lines have it, or one after each record separator (RFC 7464).
package jsonseq

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// ErrTooLong says that a value is over the limit.
var ErrTooLong = errors.New("the value is too long")

const recordSeparator = 0x1e

// IsMedia reports whether a media type is that of a sequence.
func IsMedia(media string) bool {
	return slices.Contains(descriptor.SequenceMedia, media) || strings.HasSuffix(media, "+json-seq")
}

// Reader reads the values of a stream. It finds their ends, and leaves it to
// whoever decodes them whether they are JSON.
type Reader struct {
	source  *bufio.Reader
	limit   int64
	records bool // a value may span lines
	value   []byte
}

// NewReader holds each value to limit bytes. A negative limit is none.
func NewReader(source io.Reader, media string, limit int64) *Reader {
	return &Reader{source: bufio.NewReader(source), limit: limit, records: strings.HasSuffix(media, "json-seq")}
}

// Next returns the next value, which is valid until the next read, without waiting
// for any byte beyond its line. A stream that ends between values gives io.EOF,
// and one that ends within a value io.ErrUnexpectedEOF.
func (r *Reader) Next() ([]byte, error) {
	r.value = r.value[:0]
	var within nesting
	for {
		c, err := r.source.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return r.last()
		case err != nil:
			return nil, err
		case len(r.value) == 0 && (c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == recordSeparator):
			continue
		case c == '\n' && (!r.records || within.isClosed()):
			return bytes.TrimRight(r.value, "\r"), nil
		case c == recordSeparator && r.records:
			// The record was cut. It keeps the separator, so that no part of a number passes for one.
			return append(r.value, c), nil
		}
		within.take(c)
		if r.value = append(r.value, c); r.limit >= 0 && int64(len(r.value)) > r.limit && (c != '\r' || int64(len(r.value)-1) > r.limit) {
			return nil, ErrTooLong
		}
	}
}

// last judges a value that no line feed ends. JSON Lines allows one, and RFC 7464
// takes such a number for cut.
func (r *Reader) last() ([]byte, error) {
	value := jsontext.Value(r.value)
	switch {
	case len(value) == 0:
		return nil, io.EOF
	case !value.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), r.records && value.Kind() == '0':
		return nil, io.ErrUnexpectedEOF
	}
	return bytes.TrimRight(value, "\r"), nil
}

// nesting follows the brackets and quotes of a JSON text.
type nesting struct {
	depth           int
	quoted, escaped bool
}

func (n *nesting) take(c byte) {
	switch {
	case n.escaped:
		n.escaped = false
	case c == '"':
		n.quoted = !n.quoted
	case n.quoted:
		n.escaped = c == '\\'
	case c == '{' || c == '[':
		n.depth++
	case c == '}' || c == ']':
		n.depth--
	}
}

// isClosed is true also within a string, where a line feed makes the value invalid.
func (n *nesting) isClosed() bool { return n.depth <= 0 || n.quoted }
