package contract

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// answerObject is an answer that is more than a code.
type answerObject struct {
	Status *int            `json:"status"`
	Code   runtime.RawJSON `json:"code"`
	Header *string         `json:"header"`
}

// statuses are those that the answers of one list can have.
type statuses struct {
	least, most, but int
	because          string
}

// answers reads a list of answers, or a single one. The result is nil only
// where the list is absent, so an empty list can override another.
func (b *builder) answers(raw runtime.RawJSON, pointer string, allowed statuses) []descriptor.Answer {
	if len(raw) == 0 {
		return nil
	}
	items, isList := []runtime.RawJSON{raw}, raw.Kind() == '['
	if isList {
		_ = json.Unmarshal(raw, &items) // any array is a list of raw values
	}
	list := []descriptor.Answer{}
	for i, item := range items {
		at := pointer
		if isList {
			at = fmt.Sprint(pointer, "/", i)
		}
		if answer, ok := b.answer(item, at, allowed); ok {
			list = appendNew(list, answer)
		}
	}
	return list
}

// answer reports false after an error.
func (b *builder) answer(raw runtime.RawJSON, pointer string, allowed statuses) (answer descriptor.Answer, ok bool) {
	if raw.Kind() != '{' {
		if answer.Code = codeText(raw); answer.Code == "" {
			b.fail(pointer, "extension", "an answer is a code, or an object with some of status, code, header")
		}
		return answer, answer.Code != ""
	}
	var object answerObject
	var members map[string]any
	if !b.decode(raw, pointer, &object) || !b.decode(raw, pointer, &members) {
		return answer, false
	}
	before := len(b.errors)
	if len(members) == 0 {
		b.fail(pointer, "extension", "an empty answer would match every response; give some of status, code, header")
	}
	for name, value := range members {
		// Read as absent, it would widen the answer.
		if value == nil {
			b.fail(below(pointer, name), "extension", "%s has no value", name)
		}
	}
	if object.Status != nil {
		if answer.Status = *object.Status; answer.Status < allowed.least || answer.Status > allowed.most || answer.Status == allowed.but {
			b.fail(pointer+"/status", "extension", "status cannot be %d: %s", answer.Status, allowed.because)
		}
	}
	if answer.Code = codeText(object.Code); answer.Code == "" && members["code"] != nil {
		b.fail(pointer+"/code", "extension", "code must be text or a number, and not empty")
	}
	if object.Header != nil {
		name, value, hasValue := strings.Cut(*object.Header, ":")
		answer.Header, answer.Value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !headerName.MatchString(answer.Header) || hasValue && answer.Value == "" || strings.ContainsAny(answer.Value, "\r\n\x00") {
			b.fail(pointer+"/header", "extension", `header must be "Name" or "Name: value", and %q is neither`, *object.Header)
		}
	}
	return answer, len(b.errors) == before
}

// codeText returns a string or number as text, and "" for anything else.
func codeText(raw runtime.RawJSON) string {
	if kind := raw.Kind(); kind != '"' && kind != '0' {
		return ""
	}
	return valueText(string(raw))
}
