package receive

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"unicode/utf8"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Delivery is a request, as far as it has been read.
type Delivery struct {
	ID, Event string
	Header    http.Header
	Raw       []byte

	key    string // of its event in the document
	json   []byte // the body, or nil if it is empty or unreadable
	form   *field // what json was made from, if it was
	values map[string][]byte
}

// parse finds the JSON of a verified body. Content-Type is not signed, so it
// counts only for a body that is not JSON in UTF-8.
func (d *Delivery) parse(payload string) (err error) {
	body, media := bytes.TrimSpace(bytes.TrimPrefix(d.Raw, []byte("\uFEFF"))), d.Header.Get("Content-Type")
	if len(body) == 0 {
		return nil
	}
	if name := charset.Other(media); name != "" && !utf8.Valid(body) {
		if body, err = charset.Decode(name, d.Raw); err != nil {
			return errors.New("the body is not in the charset that it names")
		}
	}
	if wire.MediaType(media) == "application/x-www-form-urlencoded" && wire.Check(body) != nil {
		form, err := parseForm(string(body))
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

// at returns the text at a place, and whether there is one.
func (d *Delivery) at(place descriptor.Place) (text string, present bool) {
	switch place.In {
	case descriptor.InHeader:
		text = d.Header.Get(place.Name)
		return text, text != ""
	case descriptor.InBody:
		value, known := d.values[place.Name]
		if !known {
			if d.values == nil {
				d.values = map[string][]byte{}
			}
			value = wire.Find(d.json, place.Name)
			d.values[place.Name] = value
		}
		return wire.Text(value)
	}
	return "", false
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
