package explain

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var locations = map[descriptor.Location]string{
	descriptor.InBody: "body", descriptor.InHeader: "header", descriptor.InQuery: "query", descriptor.InPath: "path", descriptor.InCookie: "cookie",
}

// Retry names a retry class.
func Retry(class descriptor.RetryClass) string {
	return [...]string{descriptor.RetryNever: "never", descriptor.RetryRead: "read", descriptor.RetryKeyed: "keyed", descriptor.RetrySafe: "safe"}[class]
}

// IfMatch says whether an operation takes a precondition: required, optional or none.
func IfMatch(match *descriptor.Match) string {
	switch {
	case match == nil:
		return "none"
	case match.Required:
		return "required"
	}
	return "optional"
}

// Place writes a place, such as "header Idempotency-Key" or "body /error/code".
func Place(at descriptor.Place) string {
	if at.In == 0 {
		return "nowhere"
	}
	return strings.TrimSpace(locations[at.In] + " " + at.Name)
}

// Grammar describes the keys that an operation accepts.
func Grammar(key *contract.Key) string {
	var parts []string
	switch {
	case key.Max > 0 && key.Min == key.Max:
		parts = append(parts, fmt.Sprintf("%d characters", key.Max))
	case key.Max > 0:
		parts = append(parts, fmt.Sprintf("%d-%d characters", max(key.Min, 1), key.Max))
	case key.Min > 1:
		parts = append(parts, fmt.Sprintf("%d or more characters", key.Min))
	}
	if key.Format != "" {
		parts = append(parts, "in "+key.Format+" format")
	}
	if len(key.Patterns) > 0 {
		parts = append(parts, "matching "+strings.Join(key.Patterns, " and "))
	}
	if parts == nil {
		return "any text"
	}
	return strings.Join(parts, " ")
}

// Scope says whom a key belongs to: account or credential.
func Scope(key *contract.Key) string {
	if key.AccountScope {
		return "account"
	}
	return "credential"
}

// Answers writes each answer, such as "BUSY" or "status 409 with header X-Accepted-Id".
func Answers(answers []descriptor.Answer) (texts []string) {
	for _, answer := range answers {
		var parts []string
		if answer.Status != 0 {
			parts = append(parts, "status "+strconv.Itoa(answer.Status))
		}
		if answer.Code != "" {
			parts = append(parts, answer.Code)
		}
		if answer.Message != "" {
			parts = append(parts, "message "+strconv.Quote(answer.Message))
		}
		if answer.Without {
			parts = append(parts, "no header "+headerOf(answer))
		} else if answer.Header != "" {
			parts = append(parts, "header "+headerOf(answer))
		}
		text := strings.Join(parts, " with ")
		if answer.Wait > 0 {
			text += " (wait " + Duration(answer.Wait) + ")"
		}
		texts = append(texts, text)
	}
	return texts
}

func headerOf(answer descriptor.Answer) string {
	if answer.Value == "" {
		return answer.Header
	}
	return answer.Header + ": " + answer.Value
}

// Duration writes 24h where time.Duration writes 24h0m0s.
func Duration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// Printable escapes what would let a document's text break a line or steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
