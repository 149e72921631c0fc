package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// ExtraMethod is a further method of an operation, such as <Op>Verified.
type ExtraMethod struct {
	Kind    string           `json:"kind"` // resumable, download, upload, pages, events or wait
	Go      string           `json:"go"`
	Binding contract.Binding `json:"binding"`
	// Yields is the type of a list's items or of an event's data, and nil for a transfer or a wait.
	Yields *contract.Type `json:"-"`
	// Settings is what Binding was written from, which may hold more than it shows.
	Settings any `json:"-"`
}

// ExtraMethods returns the further methods of an operation.
func ExtraMethods(op *contract.Operation) (all []*ExtraMethod) {
	if op.Resumable != "" {
		all = append(all, &ExtraMethod{"resumable", op.Resumable, contract.Binding{}, nil, nil})
	}
	if op.Download != nil {
		all = append(all, &ExtraMethod{"download", op.Download.Method, op.Download.Binding(), nil, op.Download})
	}
	if op.Upload != nil {
		all = append(all, &ExtraMethod{"upload", op.Upload.Method, op.Upload.Binding(), nil, op.Upload})
	}
	if op.Pages != nil {
		all = append(all, &ExtraMethod{"pages", op.Pages.Method, op.Pages.Binding(), op.Pages.Item, op.Pages})
	}
	if op.Events != nil {
		all = append(all, &ExtraMethod{"events", op.Events.Method, op.Events.Binding(), op.Events.Data, op.Events})
	}
	if op.Wait != nil {
		all = append(all, &ExtraMethod{"wait", op.Wait.Method, op.Wait.Binding(), nil, op.Wait})
	}
	return all
}

func (c *ExtraMethod) describe() []string {
	parts := []string{c.Kind}
	for _, name := range slices.Sorted(maps.Keys(c.Binding)) {
		parts = append(parts, name+": "+c.Binding[name])
	}
	return parts
}

// waitOverlays shows the actions that would bind what looks like a job.
func waitOverlays(api *contract.API) string {
	var text strings.Builder
	for _, op := range byRoute(api) {
		if op.WaitOverlay != "" {
			text.WriteString("  - " + Printable(op.WaitOverlay) + "\n")
		}
		if op.WaitGoesOn != nil {
			text.WriteString("    # counts as still running: " + Printable(strings.Join(op.WaitGoesOn, ", ")) + "\n")
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "\nThese look like jobs; in an overlay, the actions give <Op>Wait. If a state that counts as still running\nends the job, add it to done or failed, or the wait never ends:\n" + text.String()
}
