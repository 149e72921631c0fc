package descriptor

// Variant says how to tell one variant of a union from the rest.
type Variant struct {
	// Kinds holds the first character of each JSON kind that the variant can
	// be: { [ " 0 t f.
	Kinds string
	// Values lists the members of an enum, as JSON.
	Values   []string
	Tags     []Tag
	Required []string
	// Model is a nil pointer to the variant's struct, if it is one.
	Model any
	// Type is a nil pointer to its type, if that is no struct.
	Type any
	// Fallback names a discriminator. A value that lacks it, or has it with a value
	// of no variant, is of this one.
	Fallback string
	// Common marks the properties that all variants share. It fits any object.
	Common bool
}

// Tag is a property whose value tells variants apart.
type Tag struct {
	Name   string
	Values []string // as JSON
	// Default is the one of several values that a constructor fills in, or "".
	Default string
}
