package events

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
)

var (
	// wholeAnswer matches the subjects that stand for all that a stream is about.
	wholeAnswer = regexp.MustCompile(`(?i)(^|[._:-])(response|message|stream|run|completion|turn|chat|generation|interaction|job|task|workflow)[._:-]?$`)
	// piece matches the types of events that carry a part of an answer.
	piece = regexp.MustCompile(`(?i)(delta|partial|chunk|progress)`)
	// aside matches the types of events that can come in any stream.
	aside = regexp.MustCompile(`(?i)^(error|ping|heartbeat|keep-?alive)$`)
)

// findEndings looks among the types of the events for the last stage of the
// answer as a whole: response.completed, and not response.text.done. A feed has
// no such stage, whatever becomes of the things that it reports.
func findEndings(e *contract.Events, isWrite bool) {
	types := slices.DeleteFunc(eventTypes(e.Data), aside.MatchString)
	if !isWrite && e.Switch.In == 0 && !slices.ContainsFunc(types, piece.MatchString) {
		return
	}
	var good, bad []string
	shared, fewest := commonPrefix(types), -1
	for _, name := range types {
		subject, stage, last := splitStage(name)
		if !last || !strings.HasPrefix(shared, subject) && !wholeAnswer.MatchString(subject) {
			continue
		}
		words := len(strings.FieldsFunc(subject, isSeparator))
		if fewest < 0 || words < fewest {
			good, bad, fewest = nil, nil, words
		}
		if words == fewest && stage == "failed" {
			bad = append(bad, name)
		} else if words == fewest {
			good = append(good, name)
		}
	}
	// Without a good end, the document has left it out, and a sound stream would fail.
	if !slices.ContainsFunc(good, func(name string) bool { _, stage, _ := splitStage(name); return !slices.Contains(shortStages, stage) }) {
		good = nil
	}
	if e.ErrorEvents = bad; e.End == "" && good != nil {
		e.EndEvents, e.ReadOn = good, true
	}
}

var (
	fullStages  = []string{"completed", "complete", "done", "stop", "stopped", "end", "ended", "finish", "finished", "succeeded"}
	shortStages = []string{"incomplete", "cancelled", "canceled", "expired", "failed"}
	lastWord    = regexp.MustCompile(`([A-Z]?[a-z]+|[A-Z]+)$`)
)

func isSeparator(r rune) bool { return strings.ContainsRune("._:-", r) }

// splitStage takes apart a type such as response.completed or messageStop, and
// reports whether nothing follows that stage.
func splitStage(name string) (subject, stage string, last bool) {
	word := lastWord.FindString(name)
	stage = strings.ToLower(word)
	return strings.TrimSuffix(name, word), stage, slices.Contains(fullStages, stage) || slices.Contains(shortStages, stage)
}

func commonPrefix(names []string) (prefix string) {
	for i, name := range names {
		if i == 0 {
			prefix = name
		}
		for !strings.HasPrefix(name, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix
}

// eventTypes lists the values that the schema gives for an event's type or name.
func eventTypes(data *contract.Type) (types []string) {
	add := func(literal string) {
		if text, err := strconv.Unquote(literal); err == nil {
			types = append(types, text)
		}
	}
	for _, t := range alternatives(data) {
		if tag := fields.Named(fields.Properties(t, 1), fields.Field.Exists, "type", "event"); tag.Exists() && tag.Typ.Plain().Kind == contract.Named {
			for _, value := range tag.Typ.Plain().Model.Values {
				add(value.Literal)
			}
		}
	}
	if t := data.Plain(); t.Kind == contract.Named {
		for _, variant := range t.Model.Variants {
			for _, tag := range variant.Tags {
				for _, value := range tag.Values {
					if tag.Name == "type" || tag.Name == "event" {
						add(value)
					}
				}
			}
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// declareEndings puts each list that the extension has in the place of what was found.
func (d *Decider) declareEndings(e *contract.Events, s extension.Setting[eventsExtension]) {
	ends, errors := s.Value.EndEvents, s.Value.ErrorEvents
	without := func(names, others []string) []string {
		return append([]string(nil), slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })...)
	}
	if ends != nil {
		e.EndEvents, e.ReadOn, e.ErrorEvents = *ends, false, without(e.ErrorEvents, *ends)
		e.PlainError = slices.Contains(*ends, "error")
	}
	if errors != nil {
		if ends == nil && e.ReadOn {
			// What is no failure after all still ends the stream.
			e.EndEvents = without(slices.Concat(e.EndEvents, e.ErrorEvents), *errors)
		}
		e.ErrorEvents, e.PlainError = without(*errors, []string{"error"}), !slices.Contains(*errors, "error")
	}
	switch {
	case ends != nil && slices.Contains(*ends, ""), errors != nil && slices.Contains(*errors, ""):
		d.doc.Fail(s.Pointer, "extension", "the name of an event cannot be empty")
	case ends != nil && errors != nil && len(without(*ends, *errors)) < len(*ends):
		d.doc.Fail(jsonptr.Below(s.Pointer, "error-events"), "extension", "an event cannot be among both end-events and error-events")
	}
}
