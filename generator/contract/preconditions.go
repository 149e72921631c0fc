package contract

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// ifMatchExtension is x-tenaz-if-match.
type ifMatchExtension struct {
	Required *bool  `json:"required"`
	Accept   string `json:"accept"`
	From     string `json:"from"`
}

func (b *builder) decidePrecondition(op *operation) {
	own, general := op.extensions.ifMatch, b.defaults.ifMatch
	if own.isOff(general) {
		return
	}
	if p := op.parameter(descriptor.Place{In: descriptor.InHeader, Name: "If-Match"}); p != nil {
		p.managed = true
		op.IfMatch = b.declaredMatch(op, p)
	}
	if op.IsWrite() && op.spec.Responses.Value("428") != nil {
		op.IfMatch = cmp.Or(op.IfMatch, b.declaredMatch(op, nil))
		op.IfMatch.Required = true
	}
	// A POST usually creates, and then there is no tag to send.
	b.adjustMatch(op, general, general.value != nil && general.value.Required != nil && op.IsWrite() && op.Method != http.MethodPost)
	b.adjustMatch(op, own, own.value != nil && (own.value.Required != nil || own.value.Accept != "" || own.value.From == ""))
}

// adjustMatch lets an extension override what is known, and if adds, give op an If-Match.
func (b *builder) adjustMatch(op *operation, s setting[ifMatchExtension], adds bool) {
	ext := s.value
	if ext == nil {
		return
	}
	if ext.From != "" {
		if at, ok := b.expression(ext.From, "response", s.pointer+"/from"); ok {
			found := at.In != descriptor.InBody || slices.ContainsFunc(op.Results, func(r *Result) bool { return r.Type.At(at.Name) != nil })
			if b.notePlace(s.pointer+"/from", found); found {
				op.ETagFrom = at
			}
		}
	}
	if !slices.Contains([]string{"", "exact", "any"}, ext.Accept) {
		b.fail(s.pointer+"/accept", "extension", "accept must be exact or any")
	}
	if adds && op.IfMatch == nil {
		op.IfMatch = b.declaredMatch(op, nil)
	}
	if op.IfMatch == nil {
		return
	}
	if ext.Required != nil {
		op.IfMatch.Required = *ext.Required
	}
	if all := ext.Accept == "any"; ext.Accept != "" {
		*op.IfMatch = descriptor.Match{Required: op.IfMatch.Required, Weak: all, Unquoted: all, Star: all, List: all}
	}
}

// declaredMatch admits the forms of tag that the document itself shows, in the
// parameter p, if there is one, or in the ETag of op's results.
func (b *builder) declaredMatch(op *operation, p *parameter) *descriptor.Match {
	match := &descriptor.Match{}
	var shown []string
	if p != nil {
		match.Required, shown = p.Required, examplesOf(p.Parameter)
		s := b.shape(p.node)
		for _, m := range s.enum {
			shown = append(shown, valueText(m.json))
		}
		match.Unquoted = slices.Contains([]string{"uuid", "guid", "int32", "int64"}, s.format) || s.types == typeInteger
		if len(s.patterns) > 0 {
			var err error
			if match.Pattern, err = keygrammar.Translate(s.patterns[len(s.patterns)-1]); err != nil && !b.statesAccept(op) {
				b.warn(p.pointer, "ETag pattern", "the pattern of If-Match cannot be used (%v); to pass any tag, add the overlay action %s",
					err, overlayFor(op, "x-tenaz-if-match: {accept: any}"))
			}
		}
	} else {
		shown = etagExamples(op.spec)
	}
	// What a read of the resource is shown to give must pass. Only a weak tag
	// counts, as YAML takes the quotes off many a strong one.
	given := etagExamples(op.spec, b.doc.API.Paths.Value(op.Path).Get)
	match.Weak = slices.ContainsFunc(given, func(tag string) bool { return strings.HasPrefix(tag, "W/") })
	for _, tag := range shown {
		admit(match, strings.TrimSpace(tag))
	}
	return match
}

// etagExamples returns the tags that the successes of some operations show.
func etagExamples(specs ...*openapi3.Operation) (shown []string) {
	for _, spec := range specs {
		if spec == nil {
			continue
		}
		for status, r := range spec.Responses.Map() {
			for name, header := range r.Value.Headers {
				if strings.HasPrefix(status, "2") && strings.EqualFold(name, "ETag") && header.Value != nil {
					shown = append(shown, examplesOf(&header.Value.Parameter)...)
				}
			}
		}
	}
	return shown
}

func (b *builder) statesAccept(op *operation) bool {
	own, general := op.extensions.ifMatch.value, b.defaults.ifMatch.value
	return own != nil && own.Accept != "" || general != nil && general.Accept != ""
}

func admit(match *descriptor.Match, tag string) {
	switch {
	case tag == "":
	case tag == "*":
		match.Star = true
	case strings.HasPrefix(tag, "W/"):
		match.Weak = true
	case tag[0] != '"':
		match.Unquoted = true
	}
	match.List = match.List || strings.Count(tag, `"`) >= 4 && strings.Contains(tag, ",")
}

func examplesOf(p *openapi3.Parameter) (shown []string) {
	values := []any{p.Example, p.Extensions["x-example"]}
	for _, example := range p.Examples {
		if example != nil && example.Value != nil {
			values = append(values, example.Value.Value)
		}
	}
	if p.Schema != nil && p.Schema.Value != nil {
		values = append(append(values, p.Schema.Value.Example, p.Schema.Value.Default), p.Schema.Value.Examples...)
	}
	for _, value := range values {
		if value != nil {
			shown = append(shown, fmt.Sprint(value))
		}
	}
	return shown
}
