package emit

import (
	"fmt"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// methodDoc returns the paragraphs of a method's comment: what the document
// says, then whether the call repeats and what it requires.
func methodDoc(op *contract.Operation) []string {
	conduct := []string{repeating(op)}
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
		op.Doc, strings.Join(conduct, "\n"), deprecation(op.Deprecated),
	}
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
		return "It repeats after a passing failure, under one key in " + key + ".\nA replay is the first receipt; read again for the present state."
	case op.Retry == descriptor.RetrySafe:
		return "It repeats after a passing failure, which the API makes harmless."
	case op.Retry == descriptor.RetryRead:
		return "It repeats only with runtime.Retry.Reads."
	case op.Key != nil:
		return "It carries a key in " + key + ", but is never repeated."
	}
	return "It is never repeated; after a failure, runtime.Error.Outcome says whether it happened."
}
