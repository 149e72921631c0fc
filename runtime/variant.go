package runtime

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// Variant says how to tell one variant of a union from the rest. For generated code.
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
	// Common marks the properties that all variants share. It fits any object.
	Common bool
}

// Tag is a property whose value tells variants apart. For generated code.
type Tag struct {
	Name   string
	Values []string // as JSON
}

// fit is how well a value suits a variant.
type fit struct {
	possible bool
	missing  int  // required properties that are absent, or an unlisted value
	familiar bool // the variant lists a member that the value has
}

// isBestFor reports whether no rival suits the value better. Servers omit
// required properties, so a variant need not fit perfectly to be the one.
func (v *Variant) isBestFor(value RawJSON, rivals []Variant) bool {
	var members map[string]RawJSON
	if value.Kind() == '{' && codec.Unmarshal(value, &members) != nil {
		return false
	}
	own := v.fit(value, members)
	if !own.possible || v.Common {
		return own.possible
	}
	return !slices.ContainsFunc(rivals, func(rival Variant) bool {
		other := rival.fit(value, members)
		if !other.possible || rival.Common {
			return false
		}
		if other.familiar != own.familiar && v.Model != nil && rival.Model != nil {
			return other.familiar
		}
		return other.missing < own.missing
	})
}

func (v *Variant) fit(value RawJSON, members map[string]RawJSON) fit {
	if strings.IndexByte(v.Kinds, byte(value.Kind())) < 0 {
		return fit{}
	}
	result := fit{possible: true, familiar: listsAny(v.Model, members)}
	for _, tag := range v.Tags {
		if member, ok := members[tag.Name]; ok && member.Kind() != 'n' && !isAmong(member, tag.Values) {
			return fit{}
		}
	}
	if len(v.Values) > 0 && !isAmong(value, v.Values) {
		result.missing++
	}
	for _, name := range v.Required {
		if _, ok := members[name]; !ok {
			result.missing++
		}
	}
	return result
}

// fillTags sets each tag that the caller left at its zero value.
func (v *Variant) fillTags(members map[string]any) {
	for _, tag := range v.Tags {
		if len(tag.Values) != 1 {
			continue
		}
		member, set := members[tag.Name]
		if set {
			text, _ := codec.Marshal(member) // encoding the member reports its faults
			set = !isAmong(text, []string{`""`, "0", "false"})
		}
		if !set {
			members[tag.Name] = RawJSON(tag.Values[0])
		}
	}
}

func isAmong(value RawJSON, texts []string) bool {
	if bytes.IndexByte(value, '\\') >= 0 {
		value = value.Clone()
		_ = value.Canonicalize() // what is not valid equals no text anyway
	}
	return slices.Contains(texts, string(value))
}

func listsAny(model any, members map[string]RawJSON) bool {
	if model == nil {
		return false
	}
	for name := range codec.Properties(reflect.TypeOf(model).Elem()) {
		if _, ok := members[name]; ok {
			return true
		}
	}
	return false
}
