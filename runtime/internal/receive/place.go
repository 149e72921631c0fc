package receive

import (
	"bytes"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// HeaderValue is header.Get, but takes "a, a" for "a": a proxy may join the lines
// of a header that came twice (RFC 9110, 5.3).
func HeaderValue(header http.Header, name string) string {
	line := header.Get(name)
	first, _, _ := strings.Cut(line, ",")
	for part := range strings.SplitSeq(line, ",") {
		if strings.TrimSpace(part) != first {
			return line
		}
	}
	return first
}

// IDOf returns the id that a JSON value stands for, or "".
func IDOf(value []byte) string {
	id, _ := wire.Text(value)
	if strings.ContainsRune(id, utf8.RuneError) {
		return string(value) // ids that differ only in what is not Unicode stay apart
	}
	return id
}

// idAt returns the id at a place, or "".
func (d *Delivery) idAt(place descriptor.Place) string {
	if place.In == descriptor.InBody {
		return IDOf(d.find(place.Name))
	}
	id, _ := d.at(place)
	return id
}

// at returns the text at a place, and whether there is one.
func (d *Delivery) at(place descriptor.Place) (text string, present bool) {
	switch place.In {
	case descriptor.InHeader:
		text = HeaderValue(d.Header, place.Name)
		return text, text != ""
	case descriptor.InBody:
		value := jsontext.Value(d.find(place.Name))
		if value.Kind() == '0' && bytes.ContainsAny(value, ".eE") {
			value = value.Clone()
			_ = value.Canonicalize() // 1.0 is 1
		}
		return wire.Text(value)
	}
	return "", false
}

// find returns the JSON that the handler's body will have at a pointer.
func (d *Delivery) find(pointer string) []byte {
	value, known := d.values[pointer]
	if !known {
		if d.values == nil {
			d.values = map[string][]byte{}
		}
		value = wire.FindLast(d.json, pointer)
		d.values[pointer] = value
	}
	return value
}
