package safety

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// ifMatchExtension is x-tenaz-if-match.
type ifMatchExtension struct {
	Required *bool  `json:"required"`
	Accept   string `json:"accept"`
	From     string `json:"from"`
}

func (d *Decider) decidePrecondition(op *operations.Operation) {
	own, general := extension.Read[ifMatchExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-if-match"), d.defaultMatch
	if own.IsOff(general) {
		return
	}
	if p := op.ParameterAt(descriptor.Place{In: descriptor.InHeader, Name: "If-Match"}); p != nil {
		p.Managed = true
		statesAccept := own.Value != nil && own.Value.Accept != "" || general.Value != nil && general.Value.Accept != ""
		op.IfMatch = d.declaredMatch(op, p, statesAccept)
		op.Record("if-match", "if-match-header", p.Pointer)
	}
	if op.IsWrite() && op.Spec.Responses.Value("428") != nil {
		op.IfMatch = cmp.Or(op.IfMatch, d.declaredMatch(op, nil, false))
		op.IfMatch.Required = true
		op.Record("if-match", "status-428", op.Pointer+"/responses/428")
	}
	// A POST usually creates, and then there is no tag to send.
	d.adjustMatch(op, general, general.Value != nil && general.Value.Required != nil && op.IsWrite() && op.Method != http.MethodPost)
	d.adjustMatch(op, own, own.Value != nil && (own.Value.Required != nil || own.Value.Accept != "" || own.Value.From == ""))
}

// adjustMatch lets an extension override what is known, and if adds, give op an If-Match.
func (d *Decider) adjustMatch(op *operations.Operation, s extension.Setting[ifMatchExtension], adds bool) {
	ext := s.Value
	if ext == nil {
		return
	}
	if ext.From != "" {
		if at, ok := d.ext.Expression(ext.From, "response", s.Pointer+"/from"); ok {
			found := at.In != descriptor.InBody || op.ResultAt(at.Name) != nil
			if d.ext.NotePlace(s.Pointer+"/from", found); found {
				op.ETagFrom = at
			}
		}
	}
	if !slices.Contains([]string{"", "exact", "any"}, ext.Accept) {
		d.doc.Fail(s.Pointer+"/accept", "extension", "accept must be exact or any")
	}
	if adds && op.IfMatch == nil {
		op.IfMatch = d.declaredMatch(op, nil, false)
	}
	if op.IfMatch == nil {
		return
	}
	op.Record("if-match", "x-tenaz-if-match", s.Pointer)
	if ext.Required != nil {
		op.IfMatch.Required = *ext.Required
	}
	if all := ext.Accept == "any"; ext.Accept != "" {
		*op.IfMatch = descriptor.Match{Required: op.IfMatch.Required, Weak: all, Unquoted: all, Star: all, List: all}
	}
}

// declaredMatch admits the forms of tag that the document itself shows, in the
// parameter p, if there is one, or in the ETag of op's results.
func (d *Decider) declaredMatch(op *operations.Operation, p *operations.Parameter, statesAccept bool) *descriptor.Match {
	match := &descriptor.Match{}
	var shown []string
	if p != nil {
		match.Required, shown = p.Required, examplesOf(p.Parameter)
		s := d.schemas.Merged(p.Written)
		for _, m := range s.Enum {
			shown = append(shown, document.ValueText(m.JSON))
		}
		match.Unquoted = slices.Contains([]string{"uuid", "guid", "int32", "int64"}, s.Format) || s.Types == schemas.TypeInteger
		if len(s.Patterns) > 0 {
			var err error
			if match.Pattern, err = keygrammar.Translate(s.Patterns[len(s.Patterns)-1]); err != nil && !statesAccept {
				d.doc.Warn(p.Pointer, "ETag pattern", "the pattern of If-Match cannot be used (%v); to pass any tag, add the overlay action %s",
					err, operations.OverlayFor(op, "x-tenaz-if-match: {accept: any}"))
			}
		}
	} else {
		shown = etagExamples(op.Spec)
	}
	// What a read of the resource is shown to give must pass. Only a weak tag
	// counts, as YAML takes the quotes off many a strong one.
	given := etagExamples(op.Spec, d.doc.API.Paths.Value(op.Path).Get)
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
