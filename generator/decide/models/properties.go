package models

import (
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
)

func (d *Decider) fillStruct(m *contract.Model, f *schemas.Resolved) {
	s := f.Merged
	var names goname.Scope
	names.Reserve("Extra", "MarshalJSON", "MarshalJSONTo", "UnmarshalJSON", "UnmarshalJSONFrom")
	m.Extra = d.elemType(s.Extra)
	if !d.schemas.Grow(f.Written, len(s.Props)) {
		return
	}
	for _, name := range ordered.Keys(s.Props) {
		prop := s.Props[name]
		if name == "" || strings.ContainsAny(name, ",\\'\"`") {
			d.doc.Warn(prop.Pointer, "raw JSON", "no struct tag can hold the name %q, so this property is kept in the field Extra", name)
			m.Extra = &contract.Type{}
			continue
		}
		field := d.field(name, prop, s.Required[name] && !s.Conditional[name])
		if field.Required && !s.Varying[name] {
			field.Constant = d.schemas.Constant(prop)
		}
		field.Conditional = s.Conditional[name] && m.Extra.Kind == contract.Raw && field.Type.Kind != contract.Raw
		m.Fields = append(m.Fields, field)
		claim := NameClaim(&field.Name, "", name)
		if claim.Else == claim.Want && claim.Want == "Extra" {
			claim.Else = "ExtraField"
		}
		if s.Conditional[name] {
			claim.Rank++
		}
		for _, declaration := range d.schemas.Declarations(prop) {
			if declaration.Property && declaration.Schema != nil {
				claim = WithChosenName(claim, declaration.Schema.Extensions)
			}
		}
		names.Add(claim)
	}
	names.Settle()
}

func (d *Decider) field(name string, prop *schemas.Written, required bool) *contract.Field {
	s := d.schemas.Merged(prop)
	field := &contract.Field{JSON: name, Type: d.ValueType(prop), Required: required && !s.ReadOnly, Deprecated: s.Deprecated}
	// The one alternative beside null may be what says so.
	field.ReadOnly = (s.ReadOnly || d.schemas.Resolved(prop).Merged.ReadOnly) && !s.SometimesWritable
	field.WriteOnly, field.Limits = s.WriteOnly, d.schemas.Limits(prop)
	if !required || s.ReadOnly || s.WriteOnly {
		field.Type, field.OmitZero = Optional(field.Type), true
	}
	field.URL = IsURLFormat(d.schemas.Resolved(prop).Merged.Format)
	switch t := field.Type; t.Kind {
	case contract.Raw, contract.Nullable, contract.File:
		field.OmitZero = true // their zero value is "unset", and has no JSON
	case contract.Named:
		field.OmitZero = field.OmitZero || t.Model.Kind == contract.Union
	}
	// The description of a named type is not repeated at each use.
	if declared := d.schemas.Resolved(prop).Written; declared.Component == "" || d.Types[declared].Kind != contract.Named || s.Doc != d.schemas.Merged(declared).Doc {
		field.Doc = s.Doc
	}
	return field
}

// IsURLFormat reports whether a string of that format is a link.
func IsURLFormat(format string) bool {
	return format == "url" || strings.HasPrefix(format, "uri") && format != "uri-template" || strings.HasPrefix(format, "iri")
}
