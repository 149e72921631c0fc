package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// methodDoc returns the paragraphs of a method's comment: what the document
// says, then whether the call repeats, what it requires and what goes with it.
func (e *emitter) methodDoc(op *contract.Operation) []string {
	conduct := append([]string{repeating(op)}, furtherRepeats(op)...)
	switch {
	case op.IfMatch == nil:
	case op.IfMatch.Required:
		conduct = append(conduct, "It requires runtime.IfMatch, with the ETag of an earlier response.")
	default:
		conduct = append(conduct, "It takes runtime.IfMatch as an option.")
	}
	var alternatives []string
	for _, all := range op.Security {
		var options []string
		for _, scheme := range all {
			options = append(options, "["+scheme.Option+"]")
		}
		alternatives = append(alternatives, strings.Join(options, " and "))
	}
	if alternatives != nil {
		conduct = append(conduct, "Its credential comes from "+strings.Join(alternatives, " or ")+".")
	}
	return []string{
		fmt.Sprintf("%s sends %s %s.", op.Name, op.Method, oneLine(op.Path)),
		op.Doc, strings.Join(conduct, "\n"), relatedMethods(op), e.errorCodes(op), deprecation(op.Deprecated),
	}
}

var purposes = map[string]string{
	"resumable": "to download it across broken connections",
	"download":  "to download it under a known digest",
	"upload":    "to make the whole upload",
	"pages":     "for the items of every page",
	"events":    "for its events, one by one",
	"wait":      "to wait for the end of the job",
}

func relatedMethods(op *contract.Operation) string {
	var lines []string
	for _, method := range explain.ExtraMethods(op) {
		lines = append(lines, "Use [Client."+method.Go+"] "+purposes[method.Kind]+".")
	}
	return strings.Join(lines, "\n")
}

// errorCodes names only the first of many, as some APIs list hundreds for every operation.
func (e *emitter) errorCodes(op *contract.Operation) string {
	const most, perLine = 24, 4
	var lines []string
	for codes := range slices.Chunk(op.Codes[:min(len(op.Codes), most)], perLine) {
		var names []string
		for _, code := range codes {
			names = append(names, "["+e.codeNames[code]+"]")
		}
		lines = append(lines, strings.Join(names, ", "))
	}
	if more := len(op.Codes) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	if lines == nil {
		return ""
	}
	return "Error codes: " + strings.Join(lines, ",\n") + "."
}

func repeating(op *contract.Operation) string {
	key := ""
	if op.Key != nil {
		key = oneLine(op.Key.At.Name)
		if op.Key.At.In == descriptor.InBody {
			key += " of the body"
		}
		if op.Key.CopyTo != "" {
			key += " and in " + oneLine(op.Key.CopyTo) + " of the body"
		}
	}
	switch {
	case op.Retry == descriptor.RetryKeyed:
		return "It repeats after a transient failure, under one key in " + key + ".\nA replay is the first receipt; read again for the present state."
	case op.Retry == descriptor.RetrySafe:
		return "It repeats after a transient failure, which the API makes harmless."
	case op.Retry == descriptor.RetryRead && op.Repeats != nil && op.Repeats.Reads:
		return "It repeats after a transient failure."
	case op.Retry == descriptor.RetryRead && op.Repeats != nil && op.Repeats.Refused:
		return "It repeats after an attempt that provably had no effect, and otherwise only with runtime.Retry.Reads."
	case op.Retry == descriptor.RetryRead:
		return "It repeats only with runtime.Retry.Reads."
	case !op.IsWrite():
		return "It is never repeated."
	}
	subject, rest := "It ", "is never repeated"
	if op.Key != nil {
		subject = "It carries a key in " + key + ", but "
	}
	if op.Repeats != nil && op.Repeats.Refused {
		rest = "repeats only after an attempt that provably had no effect"
	} else if !op.Never {
		rest = "is not repeated"
	}
	return subject + rest + "; after a failure, runtime.Error.Outcome says whether it happened.\n" +
		"runtime.Once sends it at most once under a name, and runtime.Confirm settles an unclear end."
}

// furtherRepeats gives a line for each list of x-tenaz-retry.
func furtherRepeats(op *contract.Operation) (lines []string) {
	if op.Repeats == nil || op.Never {
		return nil
	}
	add := func(lead string, answers []descriptor.Answer) {
		if len(answers) > 0 {
			lines = append(lines, lead+oneLine(brief(answers))+".")
		}
	}
	add("Counted as a 429: ", op.Repeats.Throttled)
	if op.Retry != descriptor.RetryNever {
		add("Also a cause of a repeat: ", op.Repeats.Again)
	}
	add("Never a cause of a repeat: ", op.Repeats.Final)
	return lines
}

// brief joins the answers, and says only once what neighbours have in common beside their status.
func brief(answers []descriptor.Answer) string {
	texts := explain.Answers(answers)
	var joined []string
	for i := 0; i < len(answers); {
		first, statuses := answers[i], strconv.Itoa(answers[i].Status)
		text := texts[i]
		for i++; i < len(answers) && first.Status != 0 && answers[i].Status != 0; i++ {
			next := answers[i]
			if next.Status = first.Status; next != first {
				break
			}
			statuses += "/" + strconv.Itoa(answers[i].Status)
		}
		joined = append(joined, strings.Replace(text, "status "+strconv.Itoa(first.Status), "status "+statuses, 1))
	}
	return strings.Join(joined, "; ")
}
