package contract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
)

// variantWord returns what the accessor and constructor of m are named after.
func (b *builder) variantWord(m *node) string {
	s := b.shape(m)
	if twin := b.twin(s); twin != nil && m.component == "" {
		m = twin
	}
	if m.component != "" || m.label.word != "" && !m.property {
		return m.label.word
	}
	return b.typeWord(s)
}

func (b *builder) typeWord(s *shape) string {
	switch {
	case s.format == "binary":
		return "File"
	case s.types == typeObject && s.props == nil && s.extra != nil:
		return "Map"
	case s.types == typeArray && s.items != nil && s.items.component != "":
		return s.items.label.word + "List"
	case s.types == typeArray && s.items != nil && b.shape(s.items).types&typeScalar != 0:
		return b.typeWord(b.shape(s.items)) + "List"
	}
	return typeWords[s.types]
}

// wordMembers names the inline alternatives of a choice after what sets each
// apart: a title, a constant, its type, or a property that only it requires.
func (b *builder) wordMembers(alternatives []*node, discriminator *openapi3.Discriminator) {
	if len(alternatives) < 2 {
		return
	}
	uses := map[string]int{}
	candidates := make([][]string, len(alternatives))
	for i, m := range alternatives {
		candidates[i] = b.candidateWords(m, discriminator)
		for _, word := range candidates[i] {
			uses[word]++
		}
	}
	for i, m := range alternatives {
		if m.component != "" || len(b.shape(m).choices) > 0 {
			continue
		}
		m.label.word = b.typeWord(b.shape(m)) + strconv.Itoa(i+1)
		if at := slices.IndexFunc(candidates[i], func(word string) bool { return uses[word] == 1 }); at >= 0 {
			m.label.word = candidates[i][at]
		}
	}
}

func (b *builder) candidateWords(m *node, discriminator *openapi3.Discriminator) (words []string) {
	s := b.shape(m)
	if m.component != "" {
		return []string{m.label.word}
	}
	if m.schema != nil && chosenName(m.schema.Extensions) != "" {
		words = append(words, chosenName(m.schema.Extensions))
	}
	// A title comes before a constant, which stops being one when its enum grows.
	if s.title != "" && !isSentence(s.title) && s.types&typeScalar == 0 {
		words = append(words, goname.Words(s.title))
	}
	names := sortedKeys(s.props)
	if discriminator != nil && s.props[discriminator.PropertyName] != nil {
		names = append([]string{discriminator.PropertyName}, names...)
	}
	for _, name := range names {
		if enum := b.shape(s.props[name]).enum; len(enum) == 1 && typeOfValue(enum[0].json) == typeString && !isSentence(enum[0].json) {
			words = append(words, goname.Words(valueText(enum[0].json)))
		}
	}
	words = append(words, b.typeWord(s))
	for _, name := range sortedKeys(s.required) {
		words = append(words, "With"+goname.Words(name))
	}
	for _, name := range names {
		words = append(words, "With"+goname.Words(name))
	}
	return appendNew(nil, words...)
}

func isSentence(text string) bool { return len(text) > 64 || strings.Count(text, " ") > 3 }

// opening returns as much of a sentence as suits a name.
func opening(text string) string {
	words := strings.SplitAfterN(text, " ", 7)
	return strings.Join(words[:min(len(words), 6)], "")
}
