package secrets

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
)

// AddCookie adds a pair to the one Cookie header.
func AddCookie(header http.Header, pair string) {
	if earlier := header.Get("Cookie"); earlier != "" {
		pair = earlier + "; " + pair
	}
	header.Set("Cookie", pair)
}

// Sessions returns the cookies of a request that look like credentials. One that the
// caller's own address has is the name of something.
func Sessions(header http.Header, address string) (found []Secret) {
	for _, c := range (&http.Request{Header: header}).Cookies() {
		if len(c.Value) >= shortestSignature && memo.Matches(`(?i)sess|sid$|token|auth|jwt`, c.Name) && !strings.Contains(address, c.Value) {
			at := descriptor.Place{In: descriptor.InCookie, Name: c.Name}
			found = append(found, Secret{At: at, Sent: c.Name + "=" + c.Value, Token: c.Value, guessed: true})
		}
	}
	return found
}

// Servlets and PHP repeat their cookie in URLs under these names, for clients that keep none.
const rewrittenNames = `(?i:jsessionid|phpsessid)`

var rewrittenSession = regexp.MustCompile(`([;?&]` + rewrittenNames + `=)[\w.!:%+-]+`)

// WithoutSessions empties each parameter of a URL that repeats a session. Such a URL
// still leads to its resource, and the client brings its own credentials.
func WithoutSessions(link string, sent []Secret) string {
	return string(BodyWithoutSessions([]byte(rewrittenSession.ReplaceAllString(link, "$1")), nil, sent))
}

// BodyWithoutSessions is WithoutSessions for the URLs in a body. Those may be the user's
// own text, so it takes only a session that the request had or the response's header gives.
func BodyWithoutSessions(body []byte, header http.Header, sent []Secret) []byte {
	for _, s := range sent {
		if s.guessed {
			body = withoutValue(body, s.Token)
		}
	}
	for _, c := range (&http.Response{Header: header}).Cookies() {
		if len(c.Value) >= shortestSignature && memo.Matches(`^`+rewrittenNames+`$`, c.Name) {
			body = withoutValue(body, c.Value)
		}
	}
	return body
}

// withoutValue empties the parameters that have a value. JSON may escape an ampersand.
func withoutValue(text []byte, value string) []byte {
	parameter := regexp.MustCompile(`((?:[;?&]|\\u0026)[\w.-]+=)` + anyEscaping(value).String())
	return parameter.ReplaceAll(text, []byte("$1"))
}
