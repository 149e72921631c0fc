// Package weblink reads Link headers (RFC 8288).
package weblink

import (
	"slices"
	"strings"
)

// Link is a target and its relation types, in lower case.
type Link struct {
	Target    string
	Relations []string
}

// Find returns the first target that has one of the relation types.
func Find(links []Link, relations ...string) (target string, found bool) {
	for _, link := range links {
		if slices.ContainsFunc(link.Relations, func(r string) bool { return slices.Contains(relations, r) }) {
			return link.Target, true
		}
	}
	return "", false
}

// Parse reads the lines of a Link header. It leaves out links with an anchor,
// which are about another resource, and reports whether all could be read.
func Parse(lines []string) (links []Link, whole bool) {
	whole = true
	for _, rest := range lines {
		for {
			if rest = strings.TrimLeft(rest, ", \t"); rest == "" {
				break
			}
			target, after, closed := strings.Cut(rest[1:], ">")
			if rest[0] != '<' || !closed {
				whole = false
				break
			}
			var params map[string]string
			params, rest = parameters(after)
			if params["anchor"] == "" {
				links = append(links, Link{strings.TrimSpace(target), strings.Fields(strings.ToLower(params["rel"]))})
			}
		}
	}
	return links, whole
}

// parameters reads up to the end of one link. Of two with one name, the first counts.
func parameters(text string) (params map[string]string, rest string) {
	params = map[string]string{}
	for {
		after, more := strings.CutPrefix(strings.TrimLeft(text, " \t"), ";")
		if !more {
			return params, after
		}
		var name, value string
		name, text = until(after, "=;,")
		if after, valued := strings.CutPrefix(text, "="); valued {
			value, text = parameterValue(strings.TrimLeft(after, " \t"))
		}
		name = strings.ToLower(name)
		if _, known := params[name]; !known {
			params[name] = value
		}
	}
}

func until(text, stops string) (word, rest string) {
	end := strings.IndexAny(text, stops)
	if end < 0 {
		end = len(text)
	}
	return strings.TrimSpace(text[:end]), text[end:]
}

func parameterValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		value, rest = until(text, ";,")
		return strings.Trim(value, "'"), rest // some servers quote as in HTML
	}
	var unquoted []byte
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return string(unquoted), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unquoted = append(unquoted, text[i])
	}
	return string(unquoted), ""
}
