package explain

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"text/tabwriter"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Webhooks is what a receiver does. It is there only under --webhooks.
type Webhooks struct {
	Event   *string   `json:"event"`
	ID      *string   `json:"id"`
	Payload *string   `json:"payload"`
	Events  []Webhook `json:"events"`
}

// Webhook is one event, with the marks that tell it from the others.
type Webhook struct {
	Key      string     `json:"key"`
	Go       string     `json:"go"`
	Method   string     `json:"method"`
	Body     string     `json:"body"`
	Marks    []Mark     `json:"marks"`
	Unclear  bool       `json:"unclear"`
	Evidence []Evidence `json:"evidence"`
}

// Mark is a [descriptor.Mark].
type Mark struct {
	At       string   `json:"at"`
	Values   []string `json:"values"`
	Optional bool     `json:"optional"`
}

// RequestPlace writes a place in a delivery as an extension does, or "" for none.
func RequestPlace(at descriptor.Place) string {
	return map[descriptor.Location]string{descriptor.InBody: "$request.body#" + at.Name, descriptor.InHeader: "$request.header." + at.Name}[at.In]
}

func webhooksOf(w *contract.Webhooks) *Webhooks {
	if w == nil {
		return nil
	}
	out := &Webhooks{Event: unlessZero(RequestPlace(w.Event)), ID: unlessZero(RequestPlace(w.ID)), Payload: unlessZero(w.Payload)}
	for _, e := range w.Included() {
		event := Webhook{Key: e.Key, Go: e.Name, Method: cmp.Or(e.Method, http.MethodPost), Body: e.Body.String(), Unclear: e.Shared}
		for _, mark := range e.Marks {
			event.Marks = append(event.Marks, Mark{RequestPlace(mark.At), mark.Values, mark.Optional})
		}
		for _, evidence := range e.Evidence {
			event.Evidence = append(event.Evidence, Evidence(evidence))
		}
		out.Events = append(out.Events, event)
	}
	return out
}

// Marks says in words what tells an event from the others.
func Marks(e *contract.Webhook) string {
	var parts []string
	if e.Method != "" {
		parts = append(parts, e.Method)
	}
	for _, mark := range e.Marks {
		parts = append(parts, mark.At.Name+" = "+strings.Join(mark.Values, "|"))
	}
	if e.Shared {
		parts = append(parts, "unclear")
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}

func webhookTable(w *contract.Webhooks) string {
	if w == nil {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\nWebhooks: the id is %s\n", Printable(cmp.Or(RequestPlace(w.ID), "the verifier's")))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  HANDLER\tBODY\tTOLD BY\tRULE")
	for _, e := range w.Included() {
		var rules []string
		for _, evidence := range e.Evidence {
			rules = append(rules, evidence.Rule+" "+evidence.From)
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", e.Name, e.Body, Printable(Marks(e)), Printable(cmp.Or(strings.Join(rules, ", "), "-")))
	}
	_ = table.Flush()
	return text.String()
}
