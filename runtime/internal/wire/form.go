package wire

import (
	"net/url"
	"regexp"
	"unicode/utf8"

	"github.com/tenaz-go/tenaz/runtime/internal/charset"
)

// Member says how one member of a form or multipart body is sent.
type Member struct {
	ContentType string
	Style       string
	// ByItem says that ContentType is that of each item of an array.
	ByItem bool
}

// Form writes an application/x-www-form-urlencoded body.
func Form(body Node, describe func(name string) Member) ([]byte, error) {
	if body.Kind != Object {
		return nil, ErrNotObject
	}
	form := []byte{}
	for _, member := range body.Items {
		how := describe(member.Name)
		if how.Style != "" {
			form = ParseStyle(how.Style, true).appendPairs(form, "&", member.Name, member, formText)
			continue
		}
		for _, value := range how.values(member) {
			style := Style{Name: styleForm}
			if how.asJSON(value) {
				style.Name = styleJSON
			}
			form = style.appendPairs(form, "&", member.Name, value, formText)
		}
	}
	return form, nil
}

var escapesPastASCII = regexp.MustCompile(`(?:%[89A-F][0-9A-F])+`)

// InCharset returns a form with its escaped text in the charset of a Content-Type.
func InCharset(contentType string, form []byte) (_ []byte, err error) {
	if charset.Other(contentType) == "" {
		return form, nil
	}
	form = escapesPastASCII.ReplaceAllFunc(form, func(escapes []byte) []byte {
		text, _ := url.PathUnescape(string(escapes))
		if err != nil || !utf8.ValidString(text) { // the caller has encoded it already
			return escapes
		}
		var encoded []byte
		encoded, err = charset.Encode(contentType, []byte(text))
		return []byte(Escape(string(encoded)))
	})
	return form, err
}

// values lists what a member with no style sends under its name: an array
// repeats the name, unless it is declared to be one JSON text.
func (m Member) values(member Node) []Node {
	if member.Kind == Array && (m.ByItem || !IsJSON(m.ContentType)) {
		return member.Items
	}
	return []Node{member}
}

func (m Member) asJSON(value Node) bool { return value.composite() || IsJSON(m.ContentType) }
