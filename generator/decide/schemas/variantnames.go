package schemas

import (
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/goname"
)

// variantWord returns what the accessor and constructor of m are named after.
func (r *Reader) variantWord(m *Written) string {
	s := r.Merged(m)
	if twin := r.twin(s); twin != nil && m.Component == "" {
		m = twin
	}
	if m.Component != "" || m.Label.Word != "" && !m.Property {
		return m.Label.Word
	}
	return r.typeWord(s)
}

func (r *Reader) typeWord(s *Merged) string {
	switch {
	case s.Format == "binary":
		return "File"
	case s.Types == TypeObject && s.Props == nil && s.Extra != nil:
		return "Map"
	case s.Types == TypeArray && s.Items != nil && s.Items.Component != "":
		return s.Items.Label.Word + "List"
	case s.Types == TypeArray && s.Items != nil && r.Merged(s.Items).Types&TypeScalar != 0:
		return r.typeWord(r.Merged(s.Items)) + "List"
	}
	return typeWords[s.Types]
}

// wordMembers names the inline alternatives of a choice after what sets each
// apart: a title, a constant, its type, or a property that only it requires.
func (r *Reader) wordMembers(alternatives []*Written, discriminator *openapi3.Discriminator) {
	if len(alternatives) < 2 {
		return
	}
	uses := map[string]int{}
	candidates := make([][]string, len(alternatives))
	for i, m := range alternatives {
		candidates[i] = r.candidateWords(m, discriminator)
		for _, word := range candidates[i] {
			uses[word]++
		}
	}
	for i, m := range alternatives {
		if m.Component != "" || len(r.Merged(m).choices) > 0 {
			continue
		}
		m.Label.Word = r.typeWord(r.Merged(m)) + strconv.Itoa(i+1)
		if at := slices.IndexFunc(candidates[i], func(word string) bool { return uses[word] == 1 }); at >= 0 {
			m.Label.Word = candidates[i][at]
		}
	}
}

func (r *Reader) candidateWords(m *Written, discriminator *openapi3.Discriminator) (words []string) {
	s := r.Merged(m)
	if m.Component != "" {
		return []string{m.Label.Word}
	}
	if m.Schema != nil && ChosenName(m.Schema.Extensions) != "" {
		words = append(words, ChosenName(m.Schema.Extensions))
	}
	// A title comes before a constant, which stops being one when its enum grows.
	if s.Title != "" && !isSentence(s.Title) && s.Types&TypeScalar == 0 {
		words = append(words, goname.Words(s.Title))
	}
	names := ordered.Keys(s.Props)
	if discriminator != nil && s.Props[discriminator.PropertyName] != nil {
		names = append([]string{discriminator.PropertyName}, names...)
	}
	for _, name := range names {
		if enum := r.Merged(s.Props[name]).Enum; len(enum) == 1 && TypeOfValue(enum[0].JSON) == TypeString && !isSentence(enum[0].JSON) {
			words = append(words, goname.Words(document.ValueText(enum[0].JSON)))
		}
	}
	words = append(words, r.typeWord(s))
	for _, name := range ordered.Keys(s.Required) {
		words = append(words, "With"+goname.Words(name))
	}
	for _, name := range names {
		words = append(words, "With"+goname.Words(name))
	}
	return ordered.Add(nil, words...)
}

func isSentence(text string) bool { return len(text) > 64 || strings.Count(text, " ") > 3 }
