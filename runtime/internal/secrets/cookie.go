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
func Sessions(header http.Header, address string) []Secret {
	return guess((&http.Request{Header: header}).Cookies(), `(?i)sess|sid$|token|auth|jwt`, address)
}

// platformSessions are the names that servlets, PHP, ASP.NET and Express give their session.
const platformSessions = `(?i:jsessionid|phpsessid|asp\.net_sessionid|connect\.sid)`

// NewSessions is Sessions for the cookies that a response sets. Any other name, such as
// upload_session, may be that of what it has just made.
func NewSessions(cookies []*http.Cookie) []Secret {
	return guess(cookies, `^`+platformSessions+`$`, "")
}

func guess(cookies []*http.Cookie, names, address string) (found []Secret) {
	for _, c := range cookies {
		if len(c.Value) >= shortestSignature && memo.Matches(names, c.Name) && !strings.Contains(address, c.Value) {
			at := descriptor.Place{In: descriptor.InCookie, Name: c.Name}
			found = append(found, Secret{At: at, Sent: c.Name + "=" + c.Value, Token: c.Value, guessed: true})
		}
	}
	return found
}

var sessionParameter = parameter(platformSessions, `\w`) // not a placeholder

// SessionParameters match the parameters that repeat the sessions of one call, as
// servers add for clients that keep no cookies.
type SessionParameters []*regexp.Regexp

func SessionParametersOf(sent []Secret) (parameters SessionParameters) {
	for _, s := range sent {
		if s.guessed {
			parameters = append(parameters, parameterWith(s.Token))
		}
	}
	return parameters
}

// OutOfURL takes them out of a URL, and any platform's session too. It still leads
// to its resource, for a client with credentials.
func (p SessionParameters) OutOfURL(link string) string {
	return string(p.OutOfBody(without(sessionParameter, []byte(link))))
}

// OutOfBody takes only them, since the URLs in a body may be the user's own text.
func (p SessionParameters) OutOfBody(body []byte) []byte {
	for _, pair := range p {
		body = without(pair, body)
	}
	return body
}

// parameter matches a pair by the start of its value, to which a balancer may add its route, with
// what stands before it and an ampersand after it. JSON may escape an ampersand.
func parameter(name, start string) *regexp.Regexp {
	return regexp.MustCompile(`([;?&]|\\u0026)` + name + `=` + start + `[\w.!:%+~=-]*(&|\\u0026)?`)
}

func parameterWith(value string) *regexp.Regexp {
	return parameter(`[\w.-]+`, anyEscaping(value).String())
}

func without(pair *regexp.Regexp, text []byte) []byte {
	// A match takes the ampersand that the next one would start with.
	for range 2 {
		text = pair.ReplaceAllFunc(text, func(found []byte) []byte {
			if after := pair.FindSubmatch(found)[2]; after == nil || found[0] != '?' {
				return after
			}
			return found[:1]
		})
	}
	return text
}
