package secrets

import (
	"crypto/tls"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Texts are the credentials of one attempt, in each form that was sent.
type Texts []string

// Replacing anything shorter would mangle ordinary words and protect nothing.
const shortestSecret = 6

// longestEscaped keeps the pattern of a secret's escapings cheap to compile.
const longestEscaped = 8 << 10

// Redact takes the secrets out of a text, however a URL in it escapes them.
func (s Texts) Redact(text string) string {
	// One may be a part of another, which would then be left in pieces.
	for _, secret := range slices.SortedFunc(slices.Values(s), func(a, b string) int { return len(b) - len(a) }) {
		if len(secret) < shortestSecret {
			break
		}
		text = strings.ReplaceAll(text, secret, "[redacted]")
		if len(secret) <= min(len(text), longestEscaped) && strings.ContainsAny(text, "%+") {
			text = anyEscaping(secret).ReplaceAllLiteralString(text, "[redacted]")
		}
	}
	return text
}

// RedactWords also takes out a short secret where it stands as a word of its own.
func (s Texts) RedactWords(text string) string {
	text = s.Redact(text)
	for _, secret := range s {
		if secret != "" && len(secret) < shortestSecret {
			word := regexp.MustCompile(`(^|[^\pL\pN])` + regexp.QuoteMeta(strings.ToValidUTF8(secret, "")) + `($|[^\pL\pN])`)
			text = word.ReplaceAllString(word.ReplaceAllString(text, "$1[redacted]$2"), "$1[redacted]$2")
		}
	}
	return text
}

// net/http quotes what it could not parse, which can be a body or an echo of
// the request, and a URL's query can be a signature.
var (
	quotedText = regexp.MustCompile(`(?s)(malformed|invalid|unexpected|bad|unsupported|too many|multiple)([^":]*)(: |").*`)
	// The debug text of a GOAWAY is the server's own, and may hold anything.
	goAwayDebug = regexp.MustCompile(`(?s), debug=".*`)
	// net/http's advice is for tenaz, which leaves GetBody out on purpose.
	rewindAdvice = regexp.MustCompile(` after Request\.Body was written; define .*`)
	queryOfURL   = regexp.MustCompile(`(https?://[^\s?"]*)\?[^\s"]*`)
)

// Scrub returns a transport's error without what it says of the request.
func (s Texts) Scrub(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok && withURL.Err != nil {
		return s.Scrub(withURL.Err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return err
	}
	text := queryOfURL.ReplaceAllString(goAwayDebug.ReplaceAllString(err.Error(), ""), "$1")
	text = rewindAdvice.ReplaceAllString(text, "")
	text = s.Redact(quotedText.ReplaceAllString(text, "$1$2"))
	if text == err.Error() {
		return err
	}
	return &redactedError{strings.TrimSpace(text), func(target error) bool { return errors.Is(err, target) }}
}

// redactedError stands for an error that errors.Is can match and nothing can print.
type redactedError struct {
	text string
	is   func(error) bool
}

func (e *redactedError) Error() string { return e.text }

func (e *redactedError) Is(target error) bool { return e.is(target) }

// ScrubOwn keeps the error of a credential func, unless it names a URL with a query.
func ScrubOwn(err error) error {
	if queryOfURL.MatchString(err.Error()) {
		return Texts(nil).Scrub(err)
	}
	return err
}
