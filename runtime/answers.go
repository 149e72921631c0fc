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

// mayHaveCode reports whether a code decides if a response of that status is
// one of the answers. A code that is listed alone may come with any 4xx.
func mayHaveCode(answers []AnswerPattern, status int) bool {
	return slices.ContainsFunc(answers, func(answer AnswerPattern) bool {
		return answer.Code != "" && (answer.Status == status || answer.Status == 0 && status/100 == 4)
	})
}
