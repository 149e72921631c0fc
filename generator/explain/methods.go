package explain

import (
	"maps"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// ExtraMethod is a further method of an operation, such as <Op>Verified.
type ExtraMethod struct {
	Kind    string           `json:"kind"` // resumable, download, upload, pages or events
	Go      string           `json:"go"`
	Binding contract.Binding `json:"binding"`
	// Yields is the type of a list's items or of an event's data, and nil for a transfer.
	Yields *contract.Type `json:"-"`
}

// ExtraMethods returns the further methods of an operation.
func ExtraMethods(op *contract.Operation) (all []*ExtraMethod) {
	if op.Resumable != "" {
		all = append(all, &ExtraMethod{"resumable", op.Resumable, contract.Binding{}, nil})
	}
	if op.Download != nil {
		all = append(all, &ExtraMethod{"download", op.Download.Method, op.Download.Binding(), nil})
	}
	if op.Upload != nil {
		all = append(all, &ExtraMethod{"upload", op.Upload.Method, op.Upload.Binding(), nil})
	}
	if op.Pages != nil {
		all = append(all, &ExtraMethod{"pages", op.Pages.Method, op.Pages.Binding(), op.Pages.Item})
	}
	if op.Events != nil {
		all = append(all, &ExtraMethod{"events", op.Events.Method, op.Events.Binding(), op.Events.Data})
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
