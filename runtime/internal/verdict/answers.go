package verdict

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// FitsAny reports whether the response behind e is one of the listed answers.
func FitsAny(e *runtime.Error, answers []descriptor.Answer) bool {
	return slices.ContainsFunc(answers, func(answer descriptor.Answer) bool { return fits(e, answer) })
}

func fits(e *runtime.Error, answer descriptor.Answer) bool {
	holdsValue := func(value string) bool {
		return answer.Value == "" || strings.EqualFold(strings.TrimSpace(value), answer.Value)
	}
	return (answer.Status == 0 || answer.Status == e.Status) &&
		(answer.Code == "" || e.Is(errorCode(answer.Code))) &&
		(answer.Message == "" || strings.Contains(strings.ToLower(e.Message), strings.ToLower(answer.Message))) &&
		(answer.Header == "" || answer.Without != slices.ContainsFunc(e.Header().Values(answer.Header), holdsValue))
}

// mayHaveCode reports whether a code decides if a response of that status is
// one of the answers. A code that is listed alone may come with any 4xx.
func mayHaveCode(answers []descriptor.Answer, status int) bool {
	return slices.ContainsFunc(answers, func(answer descriptor.Answer) bool {
		return answer.Code != "" && (answer.Status == status || answer.Status == 0 && status/100 == 4)
	})
}

// errorCode matches an error as a generated Code does.
type errorCode string

func (c errorCode) Error() string { return string(c) }

func (c errorCode) ErrorCode() string { return string(c) }
