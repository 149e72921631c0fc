package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// expectedJSON says what a response with the schema of n must look like.
func (b *builder) expectedJSON(n *node) *descriptor.Expected {
	f := b.form(n)
	id := expectedID{f.node, f.nullable}
	expected, known := b.expected[id]
	if !known {
		expected = b.expectedOf(b.leaves(n), f.nullable)
		b.expected[id] = expected
	}
	return expected
}

type expectedID struct {
	node     *node
	nullable bool
}

func (b *builder) expectedOf(leaves []*form, nullable bool) *descriptor.Expected {
	expected := &descriptor.Expected{Requires: true}
	var types jsonTypes
	properties := map[string]*node{}
	for _, leaf := range leaves {
		s := leaf.shape
		if s.types == 0 || s.external != nil {
			return nil
		}
		types, nullable = types|s.types, nullable || leaf.nullable
		if s.types == typeObject {
			maps.Copy(properties, s.props)
			expected.Requires = expected.Requires && b.requiresOfResponse(s)
		}
	}
	expected.Properties = sortedKeys(properties)
	expected.Requires = expected.Requires && len(properties) > 0
	switch {
	case types == typeObject:
		expected.Kinds = "{"
	case types == typeArray:
		// Many servers write a list that is empty as null.
		expected.Kinds, nullable = "[", true
	case types&^typeScalar == 0:
		expected.Kinds = `"0tf`
	default:
		expected.Kinds = `{["0tf`
	}
	if nullable || types&typeNull != 0 {
		expected.Kinds += "n"
	}
	return expected
}

// requiresOfResponse reports whether an object has a property that a response must hold.
func (b *builder) requiresOfResponse(s *shape) bool {
	for name, required := range s.required {
		if required && s.props[name] != nil && !b.shape(s.props[name]).writeOnly {
			return true
		}
	}
	return false
}

// expectedMedia returns nil where a type among contents stands for any file.
func expectedMedia(contents []content) *descriptor.Expected {
	expected := &descriptor.Expected{}
	for _, c := range contents {
		media := baseMedia(c.media)
		if media == "*/*" || media == "application/*" || media == "application/binary" || strings.HasSuffix(media, "/octet-stream") {
			return nil
		}
		expected.Media = appendNew(expected.Media, media)
	}
	slices.Sort(expected.Media)
	return expected
}
