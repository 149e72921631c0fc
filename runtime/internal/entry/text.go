package entry

import (
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Text is any string. One that is not UTF-8, which JSON cannot hold, is stored
// as {"base64": "…"}.
type Text string

type binaryText struct {
	Bytes []byte `json:"base64"`
}

// MarshalJSONTo implements json.MarshalerTo.
func (t Text) MarshalJSONTo(enc *jsontext.Encoder) error {
	if utf8.ValidString(string(t)) {
		return enc.WriteToken(jsontext.String(string(t)))
	}
	return json.MarshalEncode(enc, binaryText{[]byte(t)})
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return json.UnmarshalDecode(dec, (*string)(t))
	}
	var binary binaryText
	err := json.UnmarshalDecode(dec, &binary)
	*t = Text(binary.Bytes)
	return err
}

// Header is an HTTP header as it is stored.
type Header map[string][]Text

// NewHeader copies the fields of an http.Header that keep accepts.
func NewHeader(fields map[string][]string, keep func(name string) bool) Header {
	h := make(Header, len(fields))
	for name, values := range fields {
		if keep(name) {
			h[name] = convert[Text](values)
		}
	}
	return h
}

// HTTP returns a copy of h that converts to an http.Header.
func (h Header) HTTP() map[string][]string {
	fields := make(map[string][]string, len(h))
	for name, values := range h {
		fields[name] = convert[string](values)
	}
	return fields
}

func convert[To, From ~string](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
