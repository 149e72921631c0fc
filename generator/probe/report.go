package probe

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/tenaz-go/tenaz/generator/explain"
)

// Report is what a run has found, and what it has done to the server.
type Report struct {
	Findings []Finding `json:"findings"`
	Created  []Created `json:"created"`
	Requests int       `json:"requests"`

	actions []action
	exams   map[string]*exam // by the target of an overlay
}

// Created counts the requests of a write that were not refused.
type Created struct {
	Operation string `json:"operation"`
	Request   string `json:"request"`
	AtMost    int    `json:"atMost"`
}

// Broken counts the checks that fail and that the client relies on.
func (r *Report) Broken() (count int) {
	for _, finding := range r.Findings {
		if finding.Result == Fails && finding.Relied {
			count++
		}
	}
	return count
}

// Table returns the findings for people, and then the Traces.
func (r *Report) Table() string {
	if len(r.Findings) == 0 {
		return ""
	}
	rows := [][]string{{"OPERATION", "CHECK", "RESULT", "DETAIL"}}
	for _, f := range r.Findings {
		if f.Result == Fails && !f.Relied {
			f.Detail += " (the client does not rely on it)"
		}
		rows = append(rows, []string{f.Operation, f.Check, string(f.Result), f.Detail})
	}
	return table(rows) + fmt.Sprintf("\nRequests sent: %d.\n", r.Requests) + r.Traces()
}

// Traces says what the run may have left on the server, or is "".
func (r *Report) Traces() (text string) {
	for _, c := range r.Created {
		often := fmt.Sprintf("up to %d times", c.AtMost)
		if c.AtMost == 1 {
			often = "once"
		}
		text += explain.Printable(fmt.Sprintf("%s (%s) may have created or changed something %s.", c.Operation, c.Request, often)) + "\n"
	}
	return text
}

const mostSkippedShown = 5

// String says what Run will send. It shows no value, since one may be a secret.
func (p *Plan) String() string {
	if len(p.targets) == 0 {
		return "There is nothing to check; name a write with --write.\n"
	}
	var rows [][]string
	for _, t := range p.targets {
		var names []string
		for _, check := range t.checks {
			names = append(names, check.name)
		}
		requests, reads := t.limits()
		rows = append(rows, []string{fmt.Sprintf("%4d", requests), t.op.Method + " " + t.op.Path, t.op.ID + ": " + strings.Join(names, ", ")})
		if reads > 0 {
			rows = append(rows, []string{fmt.Sprintf("%4d", reads), "GET " + t.read.op.Path, t.read.op.ID + ": the tag for " + t.op.ID})
		}
	}
	text := fmt.Sprintf("Sending at most %d requests to %s:\n%s", p.Requests(), p.server, table(rows))
	for _, skipped := range p.skipped[:min(len(p.skipped), mostSkippedShown)] {
		text += "Not checked: " + explain.Printable(skipped) + "\n"
	}
	if more := len(p.skipped) - mostSkippedShown; more > 0 {
		text += fmt.Sprintf("Not checked: %d more downloads\n", more)
	}
	return text
}

func table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = explain.Printable(row[i])
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a strings.Builder does not fail
	return text.String()
}
