// Package errors finds an operation's envelope: the places where its error
// responses hold their code, message, request id and field. It goes by the names
// and enums of their members; an operation that describes no error takes the
// envelope that is most common in the API.
package errors

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Decider finds the envelopes and codes of one document.
type Decider struct {
	doc     *document.Document
	ext     *extension.Reader
	schemas *schemas.Reader
	models  *models.Decider

	defaults   extension.Setting[errorsExtension]
	errorParts map[errorSource]*errorBody
	enumValues map[schemaAtPointer][]string
	codeLists  map[string]codeList
	// offered holds the places that a profile names, until AddProfilePlaces.
	offered map[*operations.Operation]map[string]offer
}

// New reads the document's x-tenaz-errors.
func New(doc *document.Document, ext *extension.Reader, reader *schemas.Reader, types *models.Decider) *Decider {
	return &Decider{
		doc: doc, ext: ext, schemas: reader, models: types, defaults: extension.Read[errorsExtension](ext, doc.API.Extensions, "", "x-tenaz-errors"),
		errorParts: map[errorSource]*errorBody{}, enumValues: map[schemaAtPointer][]string{}, codeLists: map[string]codeList{},
		offered: map[*operations.Operation]map[string]offer{},
	}
}

// errorsExtension is x-tenaz-errors.
type errorsExtension struct {
	Code      extension.Texts `json:"code"`
	Message   extension.Texts `json:"message"`
	RequestID extension.Texts `json:"request-id"`
	Field     extension.Texts `json:"field"`
	Codes     extension.Texts `json:"codes"`
}

var (
	codeHeader      = regexp.MustCompile(`error(code|type)$`)
	requestIDHeader = regexp.MustCompile(`(request|correlation|trace|debug)id$`)
)

// Decide finds where the errors of op hold their code, message, request
// id and field, and which codes it lists.
func (d *Decider) Decide(op *operations.Operation) {
	own := extension.Read[errorsExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-errors")
	off := own.IsOff(d.defaults)
	found := func(rule, pointer string) {
		if !off {
			op.Record("error", rule, pointer)
		}
	}
	envelope := &contract.Envelope{}
	var parts, codes []errorPart
	var codeHeaders, idHeaders []descriptor.Place
	for _, r := range op.Responses() {
		if !r.IsFailure() {
			continue
		}
		source := errorSource{problem: len(r.Contents) > 0 && operations.BaseMedia(r.Contents[0].Media) == "application/problem+json"}
		if r.Schema() != nil {
			source.written = d.schemas.Written(r.Schema(), r.Label, r.Contents[0].Pointer)
			envelope.Bodies = append(envelope.Bodies, contract.ErrorBody{Status: r.Status, Type: d.models.TypeOf(source.written)})
		}
		body := d.errorBody(source)
		parts, codes = append(parts, body.parts...), append(codes, body.codes...)
		for _, rule := range body.rules {
			found(rule, r.Pointer)
		}
		for _, name := range ordered.Keys(r.Headers) {
			at := descriptor.Place{In: descriptor.InHeader, Name: name}
			if codeHeader.MatchString(document.Squash(name)) {
				codeHeaders = ordered.Add(codeHeaders, at)
				found("code-header", jsonptr.Below(r.Pointer, "headers", name))
			} else if requestIDHeader.MatchString(document.Squash(name)) && !strings.Contains(document.Squash(name), "client") {
				idHeaders = ordered.Add(idHeaders, at)
				found("request-id-header", jsonptr.Below(r.Pointer, "headers", name))
			}
		}
	}
	if envelope.Bodies == nil {
		// Some APIs declare one schema for success and failure, with the errors as a member.
		for _, w := range op.Successes {
			parts = append(parts, d.errorBody(errorSource{written: w, success: true}).parts...)
		}
		if codes, _ = codeParts(parts); len(parts) > 0 {
			found("errors-in-success", op.Successes[0].Pointer)
		}
	}
	envelope.Codes = slices.Concat(codeHeaders, codePlaces(codes))
	envelope.Message = placesNamed(parts, messageNames)
	envelope.RequestID = append(placesNamed(parts, requestIDNames), idHeaders...)
	envelope.Field = placesNamed(parts, fieldNames)
	envelope.Message = slices.DeleteFunc(envelope.Message, func(at descriptor.Place) bool { return slices.Contains(envelope.Codes, at) })

	op.Errors = envelope
	if off {
		op.Record("error", "x-tenaz-errors", cmp.Or(own.Pointer, d.defaults.Pointer))
		op.Errors = &contract.Envelope{Bodies: envelope.Bodies}
	} else {
		d.models.Fill()
		d.adjustEnvelope(op, d.defaults)
		d.adjustEnvelope(op, own)
	}
	listed := map[string][][]string{}
	for _, part := range parts {
		if len(part.values) > 0 {
			listed[part.pointer] = append(listed[part.pointer], part.values)
		}
	}
	lists := [][]string{op.Codes}
	for _, at := range op.Errors.Codes {
		if at.In == descriptor.InBody && listed[at.Name] != nil {
			lists = append(lists, listed[at.Name]...)
		} else {
			lists = append(lists, d.lookUpCodes(op, at)...)
		}
	}
	op.Codes = d.joinCodes(lists)
	if !hasPlaces(op.Errors) && op.Errors.Bodies == nil {
		op.Errors = nil
	}
}

func hasPlaces(e *contract.Envelope) bool {
	return e != nil && len(e.Codes)+len(e.Message)+len(e.RequestID)+len(e.Field) > 0
}

// joinCodes returns the codes of all the lists, in order. Operations that have
// the same lists share the result.
func (d *Decider) joinCodes(lists [][]string) []string {
	var key strings.Builder
	for _, list := range lists {
		if len(list) > 0 {
			fmt.Fprintf(&key, "%p %d ", list, len(list))
		}
	}
	known, ok := d.codeLists[key.String()]
	if !ok {
		codes := slices.DeleteFunc(slices.Concat(lists...), func(code string) bool { return code == "" })
		slices.Sort(codes)
		known = codeList{slices.Clip(slices.Compact(codes)), lists}
		d.codeLists[key.String()] = known
	}
	return known.codes
}

type codeList struct {
	codes []string
	from  [][]string // held so that their addresses are not used again
}

// lookUpCodes serves a header, or a place in the body that only an extension names.
func (d *Decider) lookUpCodes(op *operations.Operation, at descriptor.Place) (codes [][]string) {
	for _, r := range op.Responses() {
		if !r.IsFailure() {
			continue
		}
		if header := r.Headers[at.Name]; at.In == descriptor.InHeader && header != nil && header.Value != nil {
			codes = append(codes, d.valuesAt(d.schemas.Written(header.Value.Schema, r.Label, r.Pointer), ""))
		} else if at.In == descriptor.InBody && r.Schema() != nil {
			codes = append(codes, d.valuesAt(d.schemas.Written(r.Schema(), r.Label, r.Pointer), at.Name))
		}
	}
	return codes
}

// valuesAt returns the members of the enums at a JSON pointer within a schema.
func (d *Decider) valuesAt(w *schemas.Written, pointer string) []string {
	at := schemaAtPointer{w, pointer}
	values, known := d.enumValues[at]
	if known {
		return values
	}
	if own := d.schemas.Merged(w).Enum; pointer == "" && own != nil {
		values = memberValues(own)
	} else {
		name, rest := "", ""
		if pointer != "" {
			name, rest = jsonptr.Next(pointer)
		}
		for _, leaf := range d.schemas.Leaves(w) {
			if pointer == "" {
				values = append(values, memberValues(leaf.Merged.Enum)...)
			} else if next := cmp.Or(leaf.Merged.Props[name], leaf.Merged.Items); next != nil {
				values = append(values, d.valuesAt(next, rest)...)
			}
		}
	}
	d.enumValues[at] = slices.Clip(ordered.Add(nil, values...))
	return d.enumValues[at]
}

func memberValues(list []schemas.Member) (values []string) {
	for _, m := range list {
		values = append(values, document.ValueText(m.JSON))
	}
	return values
}

func (d *Decider) adjustEnvelope(op *operations.Operation, s extension.Setting[errorsExtension]) {
	if s.Value == nil {
		return
	}
	if !d.doc.FromProfile(s.Pointer) {
		op.Record("error", "x-tenaz-errors", s.Pointer)
	}
	override := func(places *[]descriptor.Place, field string, expressions extension.Texts) {
		if expressions == nil || d.holdBack(op, field, offer{s.Pointer + "/" + field, expressions}) {
			return
		}
		*places = nil
		for _, text := range expressions {
			at, ok := d.ext.Expression(text, "response", s.Pointer+"/"+field)
			if !ok {
				continue
			}
			*places = append(*places, at)
			// Where the document describes no error, the extension is all that is known.
			if bodies := op.Errors.Bodies; at.In == descriptor.InBody && bodies != nil {
				d.ext.NotePlace(s.Pointer+"/"+field, slices.ContainsFunc(bodies, func(body contract.ErrorBody) bool { return body.Type.At(at.Name) != nil }))
			}
		}
	}
	override(&op.Errors.Codes, "code", s.Value.Code)
	override(&op.Errors.Message, "message", s.Value.Message)
	override(&op.Errors.RequestID, "request-id", s.Value.RequestID)
	override(&op.Errors.Field, "field", s.Value.Field)
	op.Codes = d.joinCodes([][]string{op.Codes, s.Value.Codes})
}

// ShareEnvelope lends the API's most common envelope to the operations that
// describe no error, as they fail like the rest.
func (d *Decider) ShareEnvelope(all []*operations.Operation) {
	var common *contract.Envelope
	var lender *operations.Operation
	uses, most := map[string]int{}, 0
	for _, op := range all {
		if e := op.Errors; hasPlaces(e) {
			places := fmt.Sprint(e.Codes, e.Message, e.RequestID, e.Field)
			if uses[places]++; uses[places] > most {
				most, lender, common = uses[places], op, &contract.Envelope{Codes: e.Codes, Message: e.Message, RequestID: e.RequestID, Field: e.Field}
			}
		}
	}
	for _, op := range all {
		if op.Errors == nil && common != nil && op.Spec.Extensions["x-tenaz-errors"] != false && !d.defaults.Off {
			op.Errors = common
			op.Record("error", "shared-envelope", lender.Pointer)
		}
	}
}

// DeclareCodes makes a constant of each code.
func DeclareCodes(all []*contract.Operation, names *goname.Scope) (codes []*contract.Code) {
	seen, read := map[string]bool{}, map[*string]bool{}
	for _, op := range all {
		if len(op.Codes) == 0 || read[&op.Codes[0]] {
			continue
		}
		read[&op.Codes[0]] = true
		for _, value := range op.Codes {
			if seen[value] {
				continue
			}
			seen[value] = true
			code := &contract.Code{Value: value}
			claim := models.NameClaim(&code.Name, "Code", value)
			if strings.Contains(value, "://") {
				trimmed := strings.TrimRight(value, "/#")
				claim.Want, claim.Else = models.NameClaim(nil, "Code", trimmed[strings.LastIndexAny(trimmed, "/#")+1:]).Want, claim.Want
			}
			names.Add(claim)
			codes = append(codes, code)
		}
	}
	return codes
}
