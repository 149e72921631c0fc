package charset

import (
	"bufio"
	"errors"
	"io"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"
)

// Stream readies a stream, in the charset that Other gave, to be parted at ASCII
// characters. It returns the charset that the parts are then in, as Other does.
func Stream(name string, source io.Reader) (_ io.Reader, left string) {
	if known := named(name); known != nil {
		switch official, _ := ianaindex.IANA.Name(known); official {
		case "UTF-16", "UTF-16BE", "UTF-16LE":
			return &fromUTF16{source: bufio.NewReader(source), littleEndian: official == "UTF-16LE"}, ""
		}
	}
	return source, name
}

// fromUTF16 gives UTF-8, and never waits for a character beyond the one that it gives.
// The decoder of x/text would write U+FFFD for what does not fit, and not say so.
type fromUTF16 struct {
	source                *bufio.Reader
	littleEndian, started bool
	unread                []byte // of one character
	room                  [utf8.UTFMax]byte
}

func (r *fromUTF16) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		character, err := r.next()
		switch {
		case err != nil:
			return 0, err
		case r.started || character != byteOrderMark && character != swappedMark:
			r.unread = utf8.AppendRune(r.room[:0], character)
		case character == swappedMark:
			r.littleEndian = !r.littleEndian
		}
		r.started = true
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

const byteOrderMark, swappedMark = 0xFEFF, 0xFFFE

func (r *fromUTF16) next() (rune, error) {
	first, err := r.unit()
	if err != nil || !utf16.IsSurrogate(first) {
		return first, err
	}
	second, err := r.unit()
	switch character := utf16.DecodeRune(first, second); {
	case errors.Is(err, io.EOF):
		return 0, io.ErrUnexpectedEOF
	case err == nil && character == utf8.RuneError:
		return 0, ErrMisfit
	default:
		return character, err
	}
}

func (r *fromUTF16) unit() (rune, error) {
	pair := r.room[:2]
	_, err := io.ReadFull(r.source, pair)
	unit := uint16(pair[0])<<8 | uint16(pair[1])
	if r.littleEndian {
		unit = bits.ReverseBytes16(unit)
	}
	return rune(unit), err
}
