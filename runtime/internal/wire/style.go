package wire

import (
	"cmp"
	"strconv"
	"strings"
)

const (
	styleForm   = "form"
	styleLabel  = "label"
	styleMatrix = "matrix"
	styleDeep   = "deepObject"
	styleJSON   = "json"
	styleCookie = "cookie"
)

// Style is a parsed style tag; descriptor.Operation describes the tag.
type Style struct {
	Name     string
	Explode  bool
	Reserved bool
	Segments bool
	Required bool
	Secret   bool
	Constant string // the JSON that is sent for a zero value, or ""
}

// ParseStyle reads a style tag. With no style in it, named values, as in a
// query, take form and the others simple.
func ParseStyle(tag string, named bool) Style {
	tag, constant, _ := strings.Cut(tag, ",const=") // last, as it may hold commas
	name, flags, _ := strings.Cut(tag, ",")
	if named {
		name = cmp.Or(name, styleForm)
	}
	style := Style{Name: name, Constant: constant, Explode: name == styleForm || name == styleDeep || name == styleCookie}
	for flag := range strings.SplitSeq(flags, ",") {
		switch flag {
		case "explode", "flat":
			style.Explode = flag == "explode"
		case "reserved":
			style.Reserved = true
		case "segments":
			style.Segments = true
		case "required":
			style.Required = true
		case "secret":
			style.Secret = true
		}
	}
	return style
}

// Path returns what replaces {name} in a path.
func (s Style) Path(name string, value Node) string {
	escape := percent
	if s.Reserved {
		escape = reservedInPath
	}
	if s.Segments {
		escape.keep += "/"
	}
	switch s.Name {
	case styleLabel:
		return "." + s.unnamed(value, escape, ".")
	case styleMatrix:
		var path strings.Builder
		s.spread(name, value, func(name string, value Node) {
			path.WriteString(";" + Escape(name))
			if text := s.join(value, escape); text != "" {
				path.WriteString("=" + text)
			}
		})
		return path.String()
	}
	return s.unnamed(value, escape, ",")
}

// Header returns the value of a header.
func (s Style) Header(value Node) string { return s.unnamed(value, unescaped, ",") }

// AppendQuery adds a parameter to a query.
func (s Style) AppendQuery(query []byte, name string, value Node) []byte {
	return s.appendPairs(query, "&", name, value, percent)
}

// Cookie returns a parameter as it stands in the Cookie header. ok is false where
// a value that may not be escaped would end its cookie, or the header.
func (s Style) Cookie(name string, value Node) (text string, ok bool) {
	escape, ok := percent, true
	if s.Name == styleCookie {
		escape = unescaped
	} else if s.Reserved {
		escape = reservedInCookie
	}
	// A cookie's name is a token, and servers do not unescape it.
	var pairs []string
	s.spread(name, value, func(name string, value Node) {
		if !ValidHeaderName(name) {
			name = Escape(name)
		}
		text := s.join(value, escape)
		ok = ok && ValidHeaderValue(text) && !strings.Contains(text, ";")
		pairs = append(pairs, name+"="+text)
	})
	return strings.Join(pairs, "; "), ok
}

func (s Style) appendPairs(out []byte, separator, name string, value Node, names escaping) []byte {
	values := names
	if s.Reserved {
		values = reservedInQuery
	}
	s.spread(name, value, func(name string, value Node) {
		if len(out) > 0 {
			out = append(out, separator...)
		}
		out = append(append(out, names.apply(name)...), '=')
		out = append(out, s.join(value, values)...)
	})
	return out
}

// spread calls pair for each name=value that the style makes of a value.
func (s Style) spread(name string, value Node, pair func(string, Node)) {
	switch {
	case s.Name == styleDeep:
		spreadDeep(name, value, pair)
	case s.Name == styleJSON || !s.Explode || !value.composite():
		pair(name, value)
	case value.Kind == Object:
		for _, member := range value.Items {
			if member.Kind == Array {
				s.spread(member.Name, member, pair)
			} else {
				spreadDeep(member.Name, member, pair)
			}
		}
	default:
		// OpenAPI does not say how to nest; brackets are what servers read.
		for i, item := range value.Items {
			if item.composite() {
				spreadDeep(indexed(name, i), item, pair)
			} else {
				pair(name, item)
			}
		}
	}
}

func spreadDeep(name string, value Node, pair func(string, Node)) {
	switch {
	case value.Kind == Object:
		for _, member := range value.Items {
			spreadDeep(name+"["+member.Name+"]", member, pair)
		}
	case len(value.Items) > 0:
		for i, item := range value.Items {
			spreadDeep(indexed(name, i), item, pair)
		}
	default: // an empty array too: "name=" is how a form clears a list
		pair(name, value)
	}
}

func indexed(name string, index int) string {
	if strings.HasSuffix(name, "[]") {
		return name
	}
	return name + "[" + strconv.Itoa(index) + "]"
}

// unnamed writes a value whose name does not travel with it.
func (s Style) unnamed(value Node, escape escaping, separator string) string {
	if !s.Explode || !value.composite() || s.Name == styleJSON {
		return s.join(value, escape)
	}
	items := make([]string, len(value.Items))
	for i, item := range value.Items {
		items[i] = itemText(item, escape)
		if value.Kind == Object {
			items[i] = escape.apply(item.Name) + "=" + items[i]
		}
	}
	return strings.Join(items, separator)
}

// join writes a value as one text, with the style's delimiter between its items.
func (s Style) join(value Node, escape escaping) string {
	if s.Name == styleJSON {
		return escape.apply(string(value.JSON))
	}
	if !value.composite() {
		return escape.apply(value.Text)
	}
	items := make([]string, 0, len(value.Items))
	for _, item := range value.Items {
		if value.Kind == Object {
			items = append(items, escape.apply(item.Name))
		}
		items = append(items, itemText(item, escape))
	}
	delimiter := ","
	switch s.Name {
	case "spaceDelimited":
		delimiter = escape.apply(" ")
	case "pipeDelimited":
		delimiter = escape.apply("|")
	case "tabDelimited":
		delimiter = escape.apply("\t")
	}
	return strings.Join(items, delimiter)
}

func itemText(item Node, escape escaping) string {
	escape.keep = strings.ReplaceAll(escape.keep, ",", "")
	if item.composite() {
		return escape.apply(string(item.JSON))
	}
	return escape.apply(item.Text)
}
