package contract

import "github.com/tenaz-go/tenaz/runtime/descriptor"

// Binding lists the settings of a transfer, list, stream or wait for people: each by the
// dotted name of its field in the extension, with the value as the extension would write it.
type Binding map[string]string

func (b Binding) step(name string, step *Step) {
	if step != nil {
		b[name+".operation"] = step.Operation.ID
	}
}

func (b Binding) place(name, side string, at descriptor.Place) { b.text(name, Expression(side, at)) }

func (b Binding) text(name, value string) {
	if value != "" {
		b[name] = value
	}
}

// Expression writes a place as a runtime expression, or nowhere as "".
func Expression(side string, at descriptor.Place) string {
	if at.In == descriptor.InBody {
		return "$" + side + ".body#" + at.Name
	}
	for name, in := range Locations {
		if in == at.In {
			return "$" + side + "." + name + "." + at.Name
		}
	}
	return ""
}
