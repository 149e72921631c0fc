package runtime

import (
	"slices"
	"strings"
)

// fitsAny reports whether the response behind e is one of the listed answers.
func (e *Error) fitsAny(answers []AnswerPattern) bool { return slices.ContainsFunc(answers, e.fits) }

func (e *Error) fits(answer AnswerPattern) bool {
	holdsValue := func(value string) bool {
		return answer.Value == "" || strings.EqualFold(strings.TrimSpace(value), answer.Value)
	}
	return (answer.Status == 0 || answer.Status == e.Status) &&
		(answer.Code == "" || e.hasCode(answer.Code)) &&
		(answer.Header == "" || slices.ContainsFunc(e.Header().Values(answer.Header), holdsValue))
}
