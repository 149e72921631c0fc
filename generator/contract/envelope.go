package contract

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// errorsExtension is x-tenaz-errors.
type errorsExtension struct {
	Code      texts `json:"code"`
	Message   texts `json:"message"`
	RequestID texts `json:"request-id"`
	Field     texts `json:"field"`
	Codes     texts `json:"codes"`
}

var (
	codeHeader      = regexp.MustCompile(`error(code|type)$`)
	requestIDHeader = regexp.MustCompile(`(request|correlation|trace|debug)id$`)
)

// decideEnvelope finds where the errors of op hold their code, message, request
// id and field, and which codes it lists.
func (b *builder) decideEnvelope(op *operation) {
	envelope := &Envelope{}
	var parts, codes []errorPart
	var codeHeaders, idHeaders []descriptor.Place
	for _, r := range op.responses() {
		if !r.isFailure() {
			continue
		}
		source := errorSource{problem: len(r.contents) > 0 && baseMedia(r.contents[0].media) == "application/problem+json"}
		if r.schema() != nil {
			source.node = b.node(r.schema(), r.label, r.contents[0].pointer)
			envelope.Bodies = append(envelope.Bodies, ErrorBody{Status: r.status, Type: b.typeOf(source.node)})
		}
		body := b.errorBody(source)
		parts, codes = append(parts, body.parts...), append(codes, body.codes...)
		for _, name := range sortedKeys(r.Headers) {
			at := descriptor.Place{In: descriptor.InHeader, Name: name}
			if codeHeader.MatchString(squash(name)) {
				codeHeaders = appendNew(codeHeaders, at)
			} else if requestIDHeader.MatchString(squash(name)) && !strings.Contains(squash(name), "client") {
				idHeaders = appendNew(idHeaders, at)
			}
		}
	}
	if envelope.Bodies == nil {
		// Some APIs declare one schema for success and failure, with the errors as a member.
		for _, n := range op.successes {
			parts = append(parts, b.errorBody(errorSource{node: n, success: true}).parts...)
		}
		codes = codeParts(parts)
	}
	envelope.Codes = slices.Concat(codeHeaders, codePlaces(codes))
	envelope.Message = placesNamed(parts, messageNames)
	envelope.RequestID = append(placesNamed(parts, requestIDNames), idHeaders...)
	envelope.Field = placesNamed(parts, fieldNames)
	envelope.Message = slices.DeleteFunc(envelope.Message, func(at descriptor.Place) bool { return slices.Contains(envelope.Codes, at) })

	op.Errors = envelope
	if own := op.extensions.errors; own.isOff(b.defaults.errors) {
		op.Errors = &Envelope{Bodies: envelope.Bodies}
	} else {
		b.fillModels()
		b.adjustEnvelope(op, b.defaults.errors)
		b.adjustEnvelope(op, own)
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
			lists = append(lists, b.lookUpCodes(op, at)...)
		}
	}
	op.Codes = b.joinCodes(lists)
	if !op.Errors.hasPlaces() && op.Errors.Bodies == nil {
		op.Errors = nil
	}
}

func (e *Envelope) hasPlaces() bool {
	return e != nil && len(e.Codes)+len(e.Message)+len(e.RequestID)+len(e.Field) > 0
}

// joinCodes returns the codes of all the lists, in order. Operations that have
// the same lists share the result.
func (b *builder) joinCodes(lists [][]string) []string {
	var key strings.Builder
	for _, list := range lists {
		if len(list) > 0 {
			fmt.Fprintf(&key, "%p %d ", list, len(list))
		}
	}
	known, ok := b.codeLists[key.String()]
	if !ok {
		codes := slices.DeleteFunc(slices.Concat(lists...), func(code string) bool { return code == "" })
		slices.Sort(codes)
		known = codeList{slices.Clip(slices.Compact(codes)), lists}
		b.codeLists[key.String()] = known
	}
	return known.codes
}

type codeList struct {
	codes []string
	from  [][]string // held so that their addresses are not used again
}

// lookUpCodes serves a header, or a place in the body that only an extension names.
func (b *builder) lookUpCodes(op *operation, at descriptor.Place) (codes [][]string) {
	for _, r := range op.responses() {
		if !r.isFailure() {
			continue
		}
		if header := r.Headers[at.Name]; at.In == descriptor.InHeader && header != nil && header.Value != nil {
			codes = append(codes, b.valuesAt(b.node(header.Value.Schema, r.label, r.pointer), ""))
		} else if at.In == descriptor.InBody && r.schema() != nil {
			codes = append(codes, b.valuesAt(b.node(r.schema(), r.label, r.pointer), at.Name))
		}
	}
	return codes
}

// valuesAt returns the members of the enums at a JSON pointer within a schema.
func (b *builder) valuesAt(n *node, pointer string) []string {
	at := nodeAtPointer{n, pointer}
	values, known := b.enumValues[at]
	if known {
		return values
	}
	if own := b.shape(n).enum; pointer == "" && own != nil {
		values = memberValues(own)
	} else {
		name, rest := "", ""
		if pointer != "" {
			name, rest = nextToken(pointer)
		}
		for _, leaf := range b.leaves(n) {
			if pointer == "" {
				values = append(values, memberValues(leaf.shape.enum)...)
			} else if next := cmp.Or(leaf.shape.props[name], leaf.shape.items); next != nil {
				values = append(values, b.valuesAt(next, rest)...)
			}
		}
	}
	b.enumValues[at] = slices.Clip(appendNew(nil, values...))
	return b.enumValues[at]
}

func memberValues(list []member) (values []string) {
	for _, m := range list {
		values = append(values, valueText(m.json))
	}
	return values
}

func (b *builder) adjustEnvelope(op *operation, s setting[errorsExtension]) {
	if s.value == nil {
		return
	}
	override := func(places *[]descriptor.Place, field string, expressions texts) {
		if expressions != nil {
			*places = nil
		}
		for _, text := range expressions {
			at, ok := b.expression(text, "response", s.pointer+"/"+field)
			if !ok {
				continue
			}
			*places = append(*places, at)
			// Where the document describes no error, the extension is all that is known.
			if bodies := op.Errors.Bodies; at.In == descriptor.InBody && bodies != nil {
				b.notePlace(s.pointer+"/"+field, slices.ContainsFunc(bodies, func(body ErrorBody) bool { return body.Type.At(at.Name) != nil }))
			}
		}
	}
	override(&op.Errors.Codes, "code", s.value.Code)
	override(&op.Errors.Message, "message", s.value.Message)
	override(&op.Errors.RequestID, "request-id", s.value.RequestID)
	override(&op.Errors.Field, "field", s.value.Field)
	op.Codes = b.joinCodes([][]string{op.Codes, s.value.Codes})
}

// shareEnvelope lends the API's most common envelope to the operations that
// describe no error, as they fail like the rest.
func (b *builder) shareEnvelope() {
	var common *Envelope
	uses, most := map[string]int{}, 0
	for _, op := range b.operations {
		if e := op.Errors; e.hasPlaces() {
			places := fmt.Sprint(e.Codes, e.Message, e.RequestID, e.Field)
			if uses[places]++; uses[places] > most {
				most, common = uses[places], &Envelope{Codes: e.Codes, Message: e.Message, RequestID: e.RequestID, Field: e.Field}
			}
		}
	}
	for _, op := range b.operations {
		if op.Errors == nil && !op.extensions.errors.off && !b.defaults.errors.off {
			op.Errors = common
		}
	}
}

// declareCodes makes a constant of each code.
func (b *builder) declareCodes() {
	seen, read := map[string]bool{}, map[*string]bool{}
	for _, op := range b.api.Operations {
		if len(op.Codes) == 0 || read[&op.Codes[0]] {
			continue
		}
		read[&op.Codes[0]] = true
		for _, value := range op.Codes {
			if seen[value] {
				continue
			}
			seen[value] = true
			code := &Code{Value: value}
			claim := nameClaim(&code.Name, "Code", value)
			if strings.Contains(value, "://") {
				trimmed := strings.TrimRight(value, "/#")
				claim.Want, claim.Else = nameClaim(nil, "Code", trimmed[strings.LastIndexAny(trimmed, "/#")+1:]).Want, claim.Want
			}
			b.names.Add(claim)
			b.api.Codes = append(b.api.Codes, code)
		}
	}
}
