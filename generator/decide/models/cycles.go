package models

import "github.com/tenaz-go/tenaz/generator/contract"

// breakValueCycles turns into pointers the required fields through which a
// struct would hold itself. All fields on a cycle change, so the result does not
// depend on where the search starts. This is Tarjan's algorithm.
func breakValueCycles(models []*contract.Model) {
	type mark struct{ index, low, group int }
	marks := map[*contract.Model]*mark{}
	var stack []*contract.Model
	var visit func(m *contract.Model) *mark
	visit = func(m *contract.Model) *mark {
		if known := marks[m]; known != nil {
			return known
		}
		own := &mark{index: len(marks) + 1, low: len(marks) + 1}
		marks[m] = own
		stack = append(stack, m)
		for _, field := range m.Fields {
			if field.Type.Kind != contract.Named {
				continue
			}
			if next := visit(field.Type.Model); next.group == 0 {
				own.low = min(own.low, next.low)
			}
		}
		for own.low == own.index && own.group == 0 {
			marks[stack[len(stack)-1]].group = own.index
			stack = stack[:len(stack)-1]
		}
		return own
	}
	for _, m := range models {
		visit(m)
	}
	for _, m := range models {
		for _, field := range m.Fields {
			if field.Type.Kind == contract.Named && marks[field.Type.Model].group == marks[m].group {
				field.Type, field.OmitZero = Optional(field.Type), true
			}
		}
	}
}
