package safety

import (
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// retryExtension is x-tenaz-retry, where that is an object.
type retryExtension struct {
	Reads     *bool           `json:"reads"`
	Refused   *bool           `json:"refused"`
	Throttled runtime.RawJSON `json:"throttled"`
	Again     runtime.RawJSON `json:"again"`
	Final     runtime.RawJSON `json:"final"`

	// What readRetryExtension makes of the lists above.
	throttled, again, final []descriptor.Answer
}

var (
	throttledStatuses = statuses{least: 400, most: 499, but: 408, waits: true, because: "a throttled answer is a refusal, which is a 4xx other than 408"}
	againStatuses     = statuses{least: 300, most: 599, but: 412, because: "a cause of a repeat is an error, from 300 to 599, and never a 412"}
	finalStatuses     = statuses{least: 300, most: 599, because: "a final answer is an error, from 300 to 599"}
)

// readRetryExtension reads x-tenaz-retry. Safe and never say nothing that it returns.
func (d *Decider) readRetryExtension(declared map[string]any, owner string) (s extension.Setting[retryExtension]) {
	const name = "x-tenaz-retry"
	value, present := declared[name]
	_, isObject := value.(map[string]any)
	switch isMark := value == "safe" || value == "never"; {
	case isMark && owner == "":
		d.doc.Fail("/"+name, "extension", "%s can stand only on an operation; on the document %s is an object", value, name)
	case isMark, !present:
	case !isObject && value != false:
		d.doc.Fail(owner+"/"+name, "extension", "%s must be safe or never, false, or an object with some of reads, refused, throttled, again, final", name)
	default:
		s = extension.Read[retryExtension](d.ext, declared, owner, name)
	}
	if ext := s.Value; ext != nil {
		answers := answerReader{d.doc, d.ext}
		ext.throttled = answers.list(ext.Throttled, s.Pointer+"/throttled", throttledStatuses)
		ext.again = answers.list(ext.Again, s.Pointer+"/again", againStatuses)
		ext.final = answers.list(ext.Final, s.Pointer+"/final", finalStatuses)
	}
	return s
}

// decideRepeats sets op.Repeats from the document's extension and its own, field by field.
func (d *Decider) decideRepeats(op *operations.Operation) {
	own := d.readRetryExtension(op.Spec.Extensions, op.Pointer)
	if own.Off {
		return
	}
	// last returns the extension that decides a field, and where that field stands.
	last := func(field string, has func(*retryExtension) bool) (*retryExtension, string) {
		for _, s := range []extension.Setting[retryExtension]{own, d.defaultRetry} {
			if at := s.Pointer + "/" + field; s.Value != nil && has(s.Value) && (!d.doc.IsElsewhere(op.Spec) || !d.doc.FromProfile(at)) {
				return s.Value, at
			}
		}
		return nil, ""
	}
	flag := func(field string, of func(*retryExtension) *bool) bool {
		ext, at := last(field, func(ext *retryExtension) bool { return of(ext) != nil })
		if ext == nil || !*of(ext) || op.Never {
			return false
		}
		op.Record(field, "x-tenaz-retry", at)
		return true
	}
	list := func(field string, of func(*retryExtension) []descriptor.Answer) []descriptor.Answer {
		ext, at := last(field, func(ext *retryExtension) bool { return of(ext) != nil })
		if ext == nil || len(of(ext)) == 0 {
			return nil
		}
		op.Record(field, "x-tenaz-retry", at)
		d.noteAnswers(op, of(ext), at)
		return of(ext)
	}
	r := descriptor.Repeats{
		Reads:     !op.IsWrite() && flag("reads", func(ext *retryExtension) *bool { return ext.Reads }),
		Refused:   flag("refused", func(ext *retryExtension) *bool { return ext.Refused }),
		Throttled: list("throttled", func(ext *retryExtension) []descriptor.Answer { return ext.throttled }),
		Again:     list("again", func(ext *retryExtension) []descriptor.Answer { return ext.again }),
		Final:     list("final", func(ext *retryExtension) []descriptor.Answer { return ext.final }),
	}
	if r.Reads || r.Refused || len(r.Throttled)+len(r.Again)+len(r.Final) > 0 {
		op.Repeats = &r
	}
}
