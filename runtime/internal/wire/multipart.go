package wire

import (
	"cmp"
	"errors"
	"strings"
)

// Part is one part of a multipart body.
type Part struct {
	Name        string
	FileName    string // set where the part is a file
	ContentType string
	Text        string // the content, or the text that stands for a file
	Declared    string // the types and ranges from which ContentType was taken
	Holds       Holding
}

// Holding is what a part holds.
type Holding uint8

// The holdings.
const (
	HoldsText   Holding = iota
	HoldsStyled         // text as a style writes it
	HoldsJSON
	HoldsFile
)

// Parts lists the parts of a multipart body. A scalar for which isFile holds
// gets a part of its own wherever it stands.
func Parts(body Node, describe func(name string) Member, isFile func(text string) bool) ([]Part, error) {
	if body.Kind != Object {
		return nil, ErrNotObject
	}
	file := func(n Node) bool { return isFile(n.Text) }
	var parts []Part
	for _, member := range body.Items {
		how := describe(member.Name)
		style := ParseStyle(how.Style, true)
		add := func(name string, value Node) {
			part := Part{Name: name, Text: style.join(value, unescaped), ContentType: oneMedia(how.ContentType), Declared: how.ContentType}
			switch {
			case file(value):
				part.Holds = HoldsFile
			case style.Name == styleJSON || how.Style == "" && how.asJSON(value):
				part.Text, part.ContentType, part.Holds = string(value.JSON), cmp.Or(part.ContentType, "application/json"), HoldsJSON
			case how.Style != "":
				part.Holds = HoldsStyled
			}
			parts = append(parts, part)
		}
		switch {
		case member.contains(file):
			if style.Name != styleDeep && member.Kind == Object {
				style.Name = styleDeep
			} else if style.Name != styleDeep {
				style = Style{Name: styleForm, Explode: true}
			}
			style.spread(member.Name, member, add)
		case how.Style != "":
			style.spread(member.Name, member, add)
		default:
			for _, value := range how.values(member) {
				add(member.Name, value)
			}
		}
	}
	return parts, nil
}

// oneMedia picks a Content-Type from a list of types and ranges.
func oneMedia(list string) string {
	for media := range strings.SplitSeq(list, ",") {
		if !strings.Contains(media, "*") {
			return strings.TrimSpace(media)
		}
	}
	return ""
}

// Line breaks are escaped as browsers do, and quotes as mime/multipart does.
var dispositionEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")

// AppendHead adds the boundary and the headers that open the part.
func (p Part) AppendHead(out []byte, boundary string) ([]byte, error) {
	disposition := `form-data; name="` + dispositionEscaper.Replace(p.Name) + `"`
	if p.FileName != "" {
		disposition += `; filename="` + dispositionEscaper.Replace(p.FileName) + `"`
	}
	if !ValidHeaderValue(disposition) || !ValidHeaderValue(p.ContentType) {
		return nil, errors.New("the name or content type of a part holds a control character")
	}
	out = append(out, "--"+boundary+"\r\nContent-Disposition: "+disposition+"\r\n"...)
	if p.ContentType != "" {
		out = append(out, "Content-Type: "+p.ContentType+"\r\n"...)
	}
	return append(out, "\r\n"...), nil
}
