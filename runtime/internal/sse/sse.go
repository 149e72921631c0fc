// Package sse parses server-sent events, as the WHATWG HTML standard defines them.
package sse

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// ErrTooLong says that an event, or a line of the stream, is over the limit.
var ErrTooLong = errors.New("the event is too long")

// Event is one dispatched event.
type Event struct {
	ID   string // the last that the stream has set
	Name string
	Data []byte // valid until the next read
}

// Reader reads the events of a stream.
type Reader struct {
	// Signals names the events that are dispatched even with no data field,
	// which the standard would drop.
	Signals []string

	source *bufio.Reader
	limit  int64

	line    []byte
	afterCR bool // a line feed that comes next belongs to the line before
	started bool

	id, name string
	data     []byte
	underWay bool
}

// NewReader returns a Reader that holds the data of an event, and any other
// field, to limit bytes. A negative limit is none.
func NewReader(source io.Reader, limit int64) *Reader {
	return &Reader{source: bufio.NewReader(source), limit: limit}
}

// Next returns the next event, without waiting for any byte beyond it. A stream
// that ends between events gives io.EOF. One that ends within an event gives
// io.ErrUnexpectedEOF, and what it had of that event.
func (r *Reader) Next() (Event, error) {
	r.name, r.data, r.underWay = "", r.data[:0], false
	for {
		err := r.readLine()
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return Event{}, err
		}
		r.takeField()
		switch {
		case r.exceeds(len(r.data) - len("\n")):
			return Event{}, ErrTooLong
		case atEnd && (r.underWay || len(r.line) > 0):
			return r.event(), io.ErrUnexpectedEOF
		case atEnd:
			return Event{}, io.EOF
		case len(r.line) > 0:
		case len(r.data) > 0, slices.Contains(r.Signals, r.name):
			return r.event(), nil
		default:
			r.name, r.underWay = "", false
		}
	}
}

func (r *Reader) exceeds(size int) bool { return r.limit >= 0 && int64(size) > r.limit }

func (r *Reader) event() Event {
	data := bytes.TrimSuffix(r.data, []byte("\n"))
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte(replacement))
	}
	return Event{ID: r.id, Name: cmp.Or(r.name, "message"), Data: data}
}

const (
	replacement   = "\uFFFD"
	byteOrderMark = "\uFEFF"
)

func (r *Reader) takeField() {
	if !r.started {
		r.line, r.started = bytes.TrimPrefix(r.line, []byte(byteOrderMark)), true
	}
	name, value, _ := bytes.Cut(r.line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "data":
		r.data = append(append(r.data, value...), '\n')
	case "event":
		r.name = strings.ToValidUTF8(string(value), replacement)
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			r.id = strings.ToValidUTF8(string(value), replacement)
		}
	default:
		return
	}
	r.underWay = true
}

// readLine reads up to CR, LF or CRLF.
func (r *Reader) readLine() error {
	r.line = r.line[:0]
	for {
		if _, err := r.source.Peek(1); err != nil {
			return err
		}
		ready, _ := r.source.Peek(r.source.Buffered())
		taken := bytes.IndexAny(ready, "\r\n")
		ended, endsPrevious := taken >= 0, r.afterCR && ready[0] == '\n'
		if !ended {
			taken = len(ready)
		}
		r.line, r.afterCR = append(r.line, ready[:taken]...), ended && ready[taken] == '\r'
		_, _ = r.source.Discard(min(taken+1, len(ready)))
		if r.exceeds(len(r.line) - len(byteOrderMark+"data: ")) {
			return ErrTooLong
		}
		if ended && !endsPrevious {
			return nil
		}
	}
}
