package operations

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// expectedJSON says what a response with the schema of w must look like.
func (d *Decider) expectedJSON(w *schemas.Written) *descriptor.Expected {
	f := d.schemas.Resolved(w)
	id := expectedID{f.Written, f.Nullable}
	expected, known := d.expected[id]
	if !known {
		expected = d.expectedOf(d.schemas.Leaves(w), f.Nullable)
		d.expected[id] = expected
	}
	return expected
}

type expectedID struct {
	written  *schemas.Written
	nullable bool
}

func (d *Decider) expectedOf(leaves []*schemas.Resolved, nullable bool) *descriptor.Expected {
	expected := &descriptor.Expected{Requires: true}
	var types schemas.JSONTypes
	properties := map[string]*schemas.Written{}
	for _, leaf := range leaves {
		s := leaf.Merged
		if s.Types == 0 || s.External != nil {
			return nil
		}
		types, nullable = types|s.Types, nullable || leaf.Nullable
		if s.Types == schemas.TypeObject {
			maps.Copy(properties, s.Props)
			expected.Requires = expected.Requires && d.requiresOfResponse(s)
		}
	}
	expected.Properties = ordered.Keys(properties)
	expected.Requires = expected.Requires && len(properties) > 0
	switch {
	case types == schemas.TypeObject:
		expected.Kinds = "{"
	case types == schemas.TypeArray:
		// Many servers write a list that is empty as null.
		expected.Kinds, nullable = "[", true
	case types&^schemas.TypeScalar == 0:
		expected.Kinds = `"0tf`
	default:
		expected.Kinds = `{["0tf`
	}
	if nullable || types&schemas.TypeNull != 0 {
		expected.Kinds += "n"
	}
	return expected
}

// requiresOfResponse reports whether an object has a property that a response must hold.
func (d *Decider) requiresOfResponse(s *schemas.Merged) bool {
	for name, required := range s.Required {
		if required && s.Props[name] != nil && !d.schemas.Merged(s.Props[name]).WriteOnly {
			return true
		}
	}
	return false
}

// expectedMedia returns nil where a type among contents stands for any file.
func expectedMedia(contents []Content) *descriptor.Expected {
	expected := &descriptor.Expected{}
	for _, c := range contents {
		media := BaseMedia(c.Media)
		if media == "*/*" || media == "application/*" || media == "application/binary" || strings.HasSuffix(media, "/octet-stream") {
			return nil
		}
		expected.Media = ordered.Add(expected.Media, media)
	}
	slices.Sort(expected.Media)
	return expected
}
