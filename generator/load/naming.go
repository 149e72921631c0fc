package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// A candidate is a component in search of a name.
type candidate struct {
	node       *tree.Node
	name       string
	qualifiers []string // what to put before the name on a clash, nearest first
}

// chooseNames fills in the empty names. A name depends on where its node
// stands and on what it clashes with, never on the order of discovery.
func chooseNames(names map[*tree.Node]string, entry *tree.File) {
	taken := map[string]bool{}
	var waiting []*candidate
	for n, name := range names {
		if name == "" {
			waiting = append(waiting, propose(n, entry))
		} else {
			taken[folded(name)] = true
		}
	}
	var stuck []*candidate
	for len(waiting) > 0 {
		groups := map[string][]*candidate{}
		for _, c := range waiting {
			groups[folded(c.name)] = append(groups[folded(c.name)], c)
		}
		waiting = nil
		for key, group := range groups {
			switch {
			case len(group) == 1 && !taken[key]:
				names[group[0].node], taken[key] = group[0].name, true
			case qualify(group):
				waiting = append(waiting, group...)
			default:
				stuck = append(stuck, group...)
			}
		}
	}
	order := map[string]*candidate{}
	for i, c := range stuck {
		order[c.node.File.Name+"#"+c.node.Place().Pointer+"\x00"+strconv.Itoa(i)] = c
	}
	suffixes := map[string]int{}
	for _, place := range slices.Sorted(maps.Keys(order)) {
		c := order[place]
		name := c.name
		for taken[folded(name)] {
			suffixes[c.name]++
			name = c.name + "_" + strconv.Itoa(suffixes[c.name]+1)
		}
		names[c.node], taken[folded(name)] = name, true
	}
}

// qualify lengthens the names in a clash by their next qualifier, skipping one
// that all have in common. It reports whether any was left.
func qualify(group []*candidate) bool {
	next := func(c *candidate) string {
		if len(c.qualifiers) == 0 {
			return ""
		}
		return c.qualifiers[0]
	}
	first := next(group[0])
	common := !slices.ContainsFunc(group, func(c *candidate) bool { return next(c) != first })
	if common && first == "" {
		return false
	}
	for _, c := range group {
		qualifier := next(c)
		if qualifier == "" {
			continue
		}
		c.qualifiers = c.qualifiers[1:]
		if (!common || len(group) == 1) && folded(qualifier) != folded(c.name) {
			c.name = qualifier + "_" + c.name
		}
	}
	return true
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// folded is equal for names that would be one Go name.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if !isWordRune(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// joined makes one name of words, with nothing in it that a reference escapes.
func joined(words ...string) string {
	parts := strings.FieldsFunc(strings.Join(words, "_"), func(r rune) bool { return !isWordRune(r) && r != '-' && r != '.' })
	return strings.Join(parts, "_")
}

func propose(n *tree.Node, entry *tree.File) *candidate {
	var outer []string // outermost first
	if n.File != entry && !n.File.Overlay {
		relative, err := filepath.Rel(filepath.Dir(entry.Name), n.File.Name)
		if err != nil {
			relative = filepath.Base(n.File.Name)
		}
		relative = strings.TrimSuffix(strings.TrimSuffix(relative, filepath.Ext(relative)), ".schema")
		outer = strings.Split(filepath.ToSlash(relative), "/")
		if base := outer[len(outer)-1]; len(outer) > 1 && (base == "index" || base == "_index" || base == "schema") {
			outer = outer[:len(outer)-1]
		}
	}
	enclosing, words, named := describe(n.Path())
	outer = slices.DeleteFunc(append(outer, enclosing...), func(word string) bool { return folded(word) == "" })
	if last := len(outer) - 1; !named && last >= 0 {
		outer, words = outer[:last], append([]string{outer[last]}, words...)
	}
	c := &candidate{node: n, name: cmp.Or(joined(words...), "value")}
	for _, word := range slices.Backward(outer) {
		c.qualifiers = append(c.qualifiers, joined(word))
	}
	return c
}

// describe turns the way to a node into words. Those before the last $defs are
// returned apart. named is false if the words make sense only after the name
// of the file.
func describe(path []*tree.Node) (enclosing, words []string, named bool) {
	for i := 0; i < len(path); i++ {
		key := path[i].Key
		if i == len(path)-1 || !slices.Contains(collections, key) {
			switch {
			case i == 0 && key != "items" && key != "schema" && key != "requestBody" && !isMethod(key):
				words, named = append(words, key), true
			case isMethod(key) && path[i].Get("operationId").Scalar():
				words, named = []string{path[i].Get("operationId").Text}, true
			case key != "schema":
				words = append(words, cmp.Or(partWords[key], key))
			}
			continue
		}
		if key == "components" {
			continue
		}
		i++
		member := path[i]
		switch key {
		case "schemas", "definitions", "$defs":
			if len(words) > 0 {
				enclosing = append(enclosing, joined(words...))
			}
			words, named = []string{member.Key}, true
		case "allOf", "oneOf", "anyOf":
			if index, _ := strconv.Atoi(member.Key); key != "allOf" || i == len(path)-1 {
				words = append(words, partWords[key]+strconv.Itoa(index+1))
			}
		case "content":
		case "responses":
			named = named || len(words) == 0 && statusOf(member.Key) == ""
			words = append(words, member.Key)
			if i < len(path)-1 && !strings.HasSuffix(folded(member.Key), "response") {
				words = append(words, "response")
			}
		case "parameters", "headers", "requestBodies", "paths":
			named = named || len(words) == 0
			if member.Parent.Is(tree.List) {
				words = append(words, member.Get("name").Str())
			} else {
				words = append(words, member.Key)
			}
		default:
			words = append(words, member.Key)
		}
	}
	return enclosing, words, named
}

// collections are the keywords that say nothing until a member of theirs is named.
var collections = []string{
	"components", "schemas", "definitions", "$defs", "properties", "patternProperties", "allOf", "oneOf", "anyOf",
	"content", "paths", "responses", "parameters", "headers", "requestBodies",
}

var partWords = map[string]string{
	"items": "item", "additionalProperties": "value", "requestBody": "request",
	"allOf": "part", "oneOf": "option", "anyOf": "option",
}
