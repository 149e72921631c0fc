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
	missing  int // required properties that are absent, or an unlisted value
	listed   int // the value's members that the variant lists
}

// fitsOf returns how well a value suits each variant.
func fitsOf(value runtime.RawJSON, variants []descriptor.Variant) []fit {
	fits := make([]fit, len(variants))
	var members map[string]runtime.RawJSON
	if value.Kind() == '{' && codec.Unmarshal(value, &members) != nil {
		return fits
	}
	for i := range variants {
		fits[i] = fitOf(&variants[i], value, members)
	}
	for i := range variants {
		if name := variants[i].Fallback; name != "" && members != nil {
			fallBack(i, members[name], fits, variants)
		}
	}
	return fits
}

// fallBack applies a defaultMapping to variants[index], given the discriminator's value.
func fallBack(index int, value runtime.RawJSON, fits []fit, variants []descriptor.Variant) {
	valuesOf := func(v descriptor.Variant) []string {
		if i := slices.IndexFunc(v.Tags, func(t descriptor.Tag) bool { return t.Name == variants[index].Fallback }); i >= 0 {
			return v.Tags[i].Values
		}
		return nil
	}
	claims := func(v descriptor.Variant) bool { return isAmong(value, valuesOf(v)) }
	if slices.ContainsFunc(variants, claims) {
		fits[index].possible = fits[index].possible && (variants[index].Common || claims(variants[index]))
		return
	}
	for i, v := range variants {
		fits[i].possible = i == index || fits[i].possible && valuesOf(v) == nil
	}
}

// isBest reports whether no rival suits the value better than variants[index].
// Servers omit required properties, so a variant need not fit perfectly to be the one.
func isBest(index int, fits []fit, variants []descriptor.Variant) bool {
	v, own := &variants[index], fits[index]
	if !own.possible || v.Common {
		return own.possible
	}
	for i, other := range fits {
		if !other.possible || variants[i].Common {
			continue
		}
		better := other.missing < own.missing
		if (other.listed > 0) != (own.listed > 0) && v.Model != nil && variants[i].Model != nil {
			better = other.listed > 0
		}
		if better {
			return false
		}
	}
	return true
}

func fitOf(v *descriptor.Variant, value runtime.RawJSON, members map[string]runtime.RawJSON) fit {
	if strings.IndexByte(v.Kinds, byte(value.Kind())) < 0 {
		return fit{}
	}
	for _, tag := range v.Tags {
		if member, ok := members[tag.Name]; ok && member.Kind() != 'n' && !isAmong(member, tag.Values) {
			return fit{}
		}
	}
	result := fit{possible: true, listed: countListed(v.Model, members)}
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
		preset := presetOf(tag)
		if preset == "" {
			continue
		}
		member, set := members[tag.Name]
		if set {
			text, _ := codec.Marshal(member) // encoding the member reports its faults
			set = !isAmong(text, []string{`""`, "0", "false"})
		}
		if !set {
			members[tag.Name] = runtime.RawJSON(preset)
		}
	}
}

// presetOf returns the JSON that a constructor fills a tag with, or "".
func presetOf(tag descriptor.Tag) string {
	if len(tag.Values) == 1 {
		return tag.Values[0]
	}
	return tag.Default
}

func isAmong(value runtime.RawJSON, texts []string) bool {
	if bytes.IndexByte(value, '\\') >= 0 {
		value = value.Clone()
		_ = value.Canonicalize() // what is not valid equals no text anyway
	}
	return slices.Contains(texts, string(value))
}

func countListed(model any, members map[string]runtime.RawJSON) (listed int) {
	if model == nil {
		return 0
	}
	for name := range codec.Properties(reflect.TypeOf(model).Elem()) {
		if _, ok := members[name]; ok {
			listed++
		}
	}
	return listed
}
