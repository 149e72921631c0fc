package schemas

import (
	"maps"
	"slices"
)

// twin returns a schema from elsewhere to which s adds only descriptions and
// constraints, so that one Go type serves both.
func (r *Reader) twin(s *Merged) (twin *Written) {
	for _, source := range s.sources {
		if (twin == nil || twin.Component == "" && source.Component != "") && r.sameStructure(s, r.Merged(source)) {
			twin = source
		}
	}
	return twin
}

func (r *Reader) sameStructure(s, other *Merged) bool {
	// "type: object" beside a reference to a union of objects adds nothing.
	if s.Types != other.Types && len(other.choices) == 0 || s.Format != other.Format || s.Items != other.Items ||
		s.Extra != other.Extra || s.External != other.External || !slices.Equal(s.choices, other.choices) ||
		!sameMap(s.Props, other.Props) && !maps.Equal(s.Props, other.Props) {
		return false
	}
	if !sameMap(s.Required, other.Required) && (s.requiresMore(other) || other.requiresMore(s)) {
		return false
	}
	if !slices.Equal(s.branches, other.branches) && !maps.EqualFunc(r.conditional(s), r.conditional(other), slices.Equal) {
		return false
	}
	return len(other.choices) > 0 || r.Enums.within(s.Enum, other.Enum)
}

// requiresMore reports whether s requires a property that other does not.
func (s *Merged) requiresMore(other *Merged) bool {
	for name := range s.Required {
		if s.Props[name] != nil && !other.Required[name] {
			return true
		}
	}
	return false
}
