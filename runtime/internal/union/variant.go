package union

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// fit is how well a value suits a variant.
type fit struct {
	possible bool
	missing  int  // required properties that are absent, or an unlisted value
	familiar bool // the variant lists a member that the value has
}

// isBestFor reports whether no rival suits the value better. Servers omit
// required properties, so a variant need not fit perfectly to be the one.
func isBestFor(v *descriptor.Variant, value runtime.RawJSON, rivals []descriptor.Variant) bool {
	var members map[string]runtime.RawJSON
	if value.Kind() == '{' && codec.Unmarshal(value, &members) != nil {
		return false
	}
	own := fitOf(v, value, members)
	if !own.possible || v.Common {
		return own.possible
	}
	return !slices.ContainsFunc(rivals, func(rival descriptor.Variant) bool {
		other := fitOf(&rival, value, members)
		if !other.possible || rival.Common {
			return false
		}
		if other.familiar != own.familiar && v.Model != nil && rival.Model != nil {
			return other.familiar
		}
		return other.missing < own.missing
	})
}

func fitOf(v *descriptor.Variant, value runtime.RawJSON, members map[string]runtime.RawJSON) fit {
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
func fillTags(v *descriptor.Variant, members map[string]any) {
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
			members[tag.Name] = runtime.RawJSON(tag.Values[0])
		}
	}
}

func isAmong(value runtime.RawJSON, texts []string) bool {
	if bytes.IndexByte(value, '\\') >= 0 {
		value = value.Clone()
		_ = value.Canonicalize() // what is not valid equals no text anyway
	}
	return slices.Contains(texts, string(value))
}

func listsAny(model any, members map[string]runtime.RawJSON) bool {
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
