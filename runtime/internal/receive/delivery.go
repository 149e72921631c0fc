package receive

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/union"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const formMedia = "application/x-www-form-urlencoded"

// Delivery is a request, as far as it has been read.
type Delivery struct {
	ID, Event string
	Header    http.Header
	Raw       []byte

	unpacked []byte // Raw with its gzip undone, once that has been asked for
	key      string // of its event in the document
	json     []byte // the body, or nil if it is empty or unreadable
	form     *field // what json was made from, if it was
	values   map[string][]byte
}

// parse finds the JSON of a verified body. Content-Type is not signed, so it
// counts only for a body that is not JSON in UTF-8.
func (d *Delivery) parse(payload string, limit int64) error {
	content, err := d.content(limit)
	if err != nil {
		return err
	}
	body, media := bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF"))), d.Header.Get("Content-Type")
	if len(body) == 0 {
		return nil
	}
	if name := charset.Other(media); name != "" && !utf8.Valid(body) {
		if body, err = charset.Decode(name, content); err != nil {
			return errors.New("the body is not in the charset that it names")
		}
	}
	if wire.MediaType(media) == formMedia && wire.Check(body) != nil {
		form, err := parseForm(string(body), charset.Other(media))
		if err != nil {
			return err
		}
		if inner := form.members[payload]; payload != "" && inner != nil && len(inner.texts) == 1 {
			body = []byte(inner.texts[0])
		} else {
			d.form, body = form, form.appendJSON(nil, nil)
		}
	}
	if !utf8.Valid(body) || wire.Check(body) != nil {
		return errors.New("the body is not valid JSON in UTF-8")
	}
	d.json = body
	return nil
}

// isForeign reports whether the sender names a media type that parse does not read.
func (d *Delivery) isForeign() bool {
	media := wire.MediaType(d.Header.Get("Content-Type"))
	return media != "" && media != formMedia && !wire.IsJSON(media)
}

// content undoes gzip. A proxy may have done so already, and left the header.
func (d *Delivery) content(limit int64) ([]byte, error) {
	if d.unpacked != nil {
		return d.unpacked, nil
	}
	coding := strings.ToLower(HeaderValue(d.Header, "Content-Encoding"))
	if coding != "gzip" && coding != "x-gzip" || !bytes.HasPrefix(d.Raw, []byte("\x1f\x8b")) {
		return d.Raw, nil
	}
	var content []byte
	reader, err := gzip.NewReader(bytes.NewReader(d.Raw))
	if err == nil {
		content, err = io.ReadAll(http.MaxBytesReader(nil, reader, limit))
	}
	if err == nil {
		d.unpacked = content
	} else if _, large := errors.AsType[*http.MaxBytesError](err); !large {
		return nil, errors.New("the body is not valid gzip")
	}
	return content, err
}

// decode fills body, a pointer. Its error holds nothing of the delivery.
func (d *Delivery) decode(event *descriptor.Webhook, body any) error {
	if raw, ok := body.(*runtime.RawJSON); ok && event.Opaque {
		*raw = d.json
		return nil
	}
	if d.json == nil || runtime.RawJSON(d.json).Kind() == 'n' {
		if event.Optional {
			return nil
		}
		return errors.New("the body is empty or null")
	}
	model, data := reflect.TypeOf(body).Elem(), d.json
	if d.form != nil {
		data = d.form.appendJSON(nil, model)
	}
	if err := codec.Unmarshal(data, body); err != nil {
		return codec.Describe(err, model)
	}
	if d.form == nil { // the texts of a form cannot be typed before its variant is known
		if err := union.Misfit(reflect.ValueOf(body).Elem()); err != nil {
			return err
		}
	}
	if event.Requires && codec.IsModel(model) && !hasProperty(data, model) {
		return errors.New("the body has none of the declared properties")
	}
	return nil
}

func hasProperty(object []byte, model reflect.Type) bool {
	declared := map[string]bool{}
	for name := range codec.Properties(model) {
		declared[name] = true
	}
	for name := range wire.Members(object) {
		if declared[name] {
			return true
		}
	}
	return false
}
