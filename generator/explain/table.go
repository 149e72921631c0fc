package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const noteWidth = 100

var trailingSpace = regexp.MustCompile(` +\n`)

// Table returns a summary, and a row for each operation. What is too long for a
// cell, and is mostly shared, follows in numbered notes, and then the evidence.
func Table(api *contract.API) string {
	keys, envelopes, codes := newNotes("Keys", "K"), newNotes("Errors", "E"), newNotes("Codes", "C")
	repeats, extraMethods := newNotes("Repeats", "R"), newNotes("Transfers, lists, events and jobs", "M")
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "OPERATION\tREQUEST\tRETRY\tKEY\tIF-MATCH\tERRORS")
	for _, op := range byRoute(api) {
		key, ifMatch := "-", "-"
		if op.Key != nil {
			key = op.Key.At.Name + " " + keys.add(describeKey(op.Key))
		}
		if op.IfMatch != nil {
			ifMatch = IfMatch(op.IfMatch)
		}
		failures := strings.TrimSpace(envelopes.add(describeEnvelope(op.Errors)) + " " + codes.add(op.Codes))
		retry := strings.TrimSpace(Retry(op.Retry) + " " + repeats.add(describeRepeats(op.Repeats)))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			op.Name, Printable(op.Method+" "+op.Path), retry, Printable(key), ifMatch, cmp.Or(failures, "-"))
		for _, extra := range ExtraMethods(op) {
			fmt.Fprintf(table, "  %s\t%s %s\t\t\t\t\n", extra.Go, extra.Kind, extraMethods.add(extra.describe()))
		}
	}
	_ = table.Flush() // a strings.Builder does not fail
	rows := trailingSpace.ReplaceAllString(text.String(), "\n")
	return summary(api) + "\n\n" + rows + repeats.String() + keys.String() + envelopes.String() + codes.String() + extraMethods.String() + waitOverlays(api) + evidenceTable(api) + webhookTable(api.Webhooks)
}

// summary says in one line how many writes repeat, and what the others can use.
func summary(api *contract.API) string {
	writes, classes := 0, map[descriptor.RetryClass]int{}
	for _, op := range api.Operations {
		if op.IsWrite() {
			writes++
			classes[op.Retry]++
		}
	}
	keyed, safe := classes[descriptor.RetryKeyed], classes[descriptor.RetrySafe]
	line := fmt.Sprintf("%d of %d writes repeat", keyed+safe, writes)
	if safe > 0 {
		line += fmt.Sprintf(" (%d keyed, %d safe)", keyed, safe)
	}
	if api.Profile != "" {
		line += " with the profile " + api.Profile
	}
	switch {
	case keyed+safe == writes:
		return line + "."
	case slices.ContainsFunc(api.Operations, func(op *contract.Operation) bool {
		return op.IsWrite() && op.Retry == descriptor.RetryNever && !op.Never && (op.Repeats == nil || !op.Repeats.Refused)
	}):
		return line + "; the others can use Once, Confirm and Retry.Refused."
	}
	return line + "; the others can use Once and Confirm."
}

func describeRepeats(r *descriptor.Repeats) (parts []string) {
	if r == nil {
		return nil
	}
	if r.Reads {
		parts = append(parts, "as with Retry.Reads")
	}
	if r.Refused {
		parts = append(parts, "as with Retry.Refused")
	}
	return slices.Concat(parts, describeAnswers("throttled", r.Throttled), describeAnswers("again", r.Again), describeAnswers("final", r.Final))
}

// describeAnswers gives each answer an item of its own, so that a long list is wrapped.
func describeAnswers(verb string, answers []descriptor.Answer) []string {
	items := Answers(answers)
	for i := range items {
		items[i], verb = verb+" on "+items[i], "or"
	}
	return items
}

func evidenceTable(api *contract.API) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nEvidence\n  OPERATION\tFACT\tRULE\tFROM")
	for _, op := range byRoute(api) {
		name := op.Name
		for _, e := range op.Evidence {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", name, e.Fact, e.Rule, Printable(e.From))
			name = ""
		}
	}
	_ = table.Flush()
	return text.String()
}

func describeKey(key *contract.Key) []string {
	need := "optional"
	if key.Required {
		need = "required"
	}
	parts := []string{Place(key.At), need, Grammar(key)}
	if key.Quoted {
		parts = append(parts, "sent in quotes")
	}
	if key.CopyTo != "" {
		parts = append(parts, "copied to body "+key.CopyTo)
	}
	parts = append(parts, "lifetime "+Duration(key.Lifetime), "scope "+Scope(key))
	for _, list := range []struct {
		verb    string
		answers []descriptor.Answer
	}{{"repeated", key.InFlight}, {"applied", key.Applied}, {"conclusive", key.Conclusive}} {
		if len(list.answers) > 0 {
			parts = append(parts, list.verb+" on "+strings.Join(Answers(list.answers), " or "))
		}
	}
	return parts
}

// EnvelopePart is one thing that an error response may hold.
type EnvelopePart struct {
	Name   string
	Places []descriptor.Place
}

// EnvelopeParts lists the parts of an envelope, which may be nil, always in one order.
func EnvelopeParts(envelope *contract.Envelope) []EnvelopePart {
	envelope = cmp.Or(envelope, &contract.Envelope{})
	return []EnvelopePart{{"code", envelope.Codes}, {"message", envelope.Message}, {"request id", envelope.RequestID}, {"field", envelope.Field}}
}

// Where lists the places of the part.
func (p EnvelopePart) Where() string {
	var places []string
	for _, at := range p.Places {
		places = append(places, Place(at))
	}
	return strings.Join(places, " or ")
}

func describeEnvelope(envelope *contract.Envelope) (parts []string) {
	for _, part := range EnvelopeParts(envelope) {
		if len(part.Places) > 0 {
			parts = append(parts, part.Name+" in "+part.Where())
		}
	}
	return parts
}

// notes numbers the distinct lists that it is given.
type notes struct {
	title, letter string
	labels        map[string]string
	text          strings.Builder
}

func newNotes(title, letter string) *notes {
	return &notes{title: title, letter: letter, labels: map[string]string{}}
}

// add returns the label of a list, or "" for an empty one.
func (n *notes) add(items []string) string {
	whole := strings.Join(items, "\x00")
	if label, known := n.labels[whole]; known || len(items) == 0 {
		return label
	}
	label := fmt.Sprintf("[%s%d]", n.letter, len(n.labels)+1)
	n.labels[whole] = label
	line := "  " + label + " " + Printable(items[0])
	for _, item := range items[1:] {
		if line += ","; len(line)+len(item) >= noteWidth {
			n.text.WriteString(line + "\n")
			line = strings.Repeat(" ", 2+len(label))
		}
		line += " " + Printable(item)
	}
	n.text.WriteString(line + "\n")
	return label
}

func (n *notes) String() string {
	if len(n.labels) == 0 {
		return ""
	}
	return "\n" + n.title + "\n" + n.text.String()
}
