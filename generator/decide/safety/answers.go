package safety

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// answerObject is an answer that is more than a code.
type answerObject struct {
	Status  *int            `json:"status"`
	Code    runtime.RawJSON `json:"code"`
	Header  *string         `json:"header"`
	Without *string         `json:"without"`
	Message *string         `json:"message"`
	Wait    *string         `json:"wait"`
}

// statuses are those that the answers of one list can have.
type statuses struct {
	least, most, but int
	because          string
	waits            bool // an answer may have a wait
}

// answerReader reads the answers that extensions list.
type answerReader struct {
	doc *document.Document
	ext *extension.Reader
}

// list reads a list of answers, or a single one. The result is nil only
// where the list is absent, so an empty list can override another.
func (r answerReader) list(raw runtime.RawJSON, pointer string, allowed statuses) []descriptor.Answer {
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
		if answer, ok := r.answer(item, at, allowed); ok {
			list = ordered.Add(list, answer)
		}
	}
	return list
}

// answer reports false after an error.
func (r answerReader) answer(raw runtime.RawJSON, pointer string, allowed statuses) (answer descriptor.Answer, ok bool) {
	if raw.Kind() != '{' {
		if answer.Code = codeText(raw); answer.Code == "" {
			r.doc.Fail(pointer, "extension", "an answer is a code, or an object with some of status, code, header, without, message")
		}
		return answer, answer.Code != ""
	}
	var object answerObject
	var members map[string]any
	if !r.ext.Decode(raw, pointer, &object) || !r.ext.Decode(raw, pointer, &members) {
		return answer, false
	}
	before := len(r.doc.Failed)
	if len(members) == 0 || len(members) == 1 && object.Wait != nil {
		r.doc.Fail(pointer, "extension", "an empty answer would match every response; give some of status, code, header, without, message")
	}
	for name, value := range members {
		// Read as absent, it would widen the answer.
		if value == nil {
			r.doc.Fail(jsonptr.Below(pointer, name), "extension", "%s has no value", name)
		}
	}
	if object.Status != nil {
		if answer.Status = *object.Status; answer.Status < allowed.least || answer.Status > allowed.most || answer.Status == allowed.but {
			r.doc.Fail(pointer+"/status", "extension", "status cannot be %d: %s", answer.Status, allowed.because)
		}
	}
	if answer.Code = codeText(object.Code); answer.Code == "" && members["code"] != nil {
		r.doc.Fail(pointer+"/code", "extension", "code must be text or a number, and not empty")
	}
	switch {
	case object.Header != nil && object.Without != nil:
		r.doc.Fail(pointer+"/without", "extension", "an answer has header or without, not both")
	case object.Header != nil:
		answer.Header, answer.Value = r.headerTest(*object.Header, pointer+"/header")
	case object.Without != nil:
		answer.Header, answer.Value = r.headerTest(*object.Without, pointer+"/without")
		answer.Without = true
	}
	if object.Message != nil {
		if answer.Message = *object.Message; strings.TrimSpace(answer.Message) == "" {
			r.doc.Fail(pointer+"/message", "extension", "an empty message is part of every message")
		}
	}
	if object.Wait != nil {
		var err error
		if answer.Wait, err = time.ParseDuration(*object.Wait); !allowed.waits {
			r.doc.Fail(pointer+"/wait", "extension", "only a throttled answer has a wait")
		} else if err != nil || answer.Wait <= 0 {
			r.doc.Fail(pointer+"/wait", "extension", "wait must be a duration in h, m or s, such as 1m")
		}
	}
	return answer, len(r.doc.Failed) == before
}

// headerTest reads "Name" or "Name: value".
func (r answerReader) headerTest(text, pointer string) (name, value string) {
	name, value, hasValue := strings.Cut(text, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !headerName.MatchString(name) || hasValue && value == "" || strings.ContainsAny(value, "\r\n\x00") {
		r.doc.Fail(pointer, "extension", `%s must be "Name" or "Name: value", and %q is neither`, jsonptr.Last(pointer), text)
	}
	return name, value
}

// codeText returns a string or number as text, and "" for anything else.
func codeText(raw runtime.RawJSON) string {
	if kind := raw.Kind(); kind != '"' && kind != '0' {
		return ""
	}
	return document.ValueText(string(raw))
}
