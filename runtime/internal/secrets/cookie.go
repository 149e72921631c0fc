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

// OfSentCookies returns the cookies of a jar or a transport that may be credentials.
// A short one is a setting, and one that the caller's own address has is a name.
func OfSentCookies(cookies []*http.Cookie, address string) []Secret {
	return ofCookies(cookies, func(c *http.Cookie) bool { return !strings.Contains(address, c.Value) })
}

// OfSetCookies is OfSentCookies for those that a response sets. They often name
// what it has just made, so only a cookie that is called like a session counts.
func OfSetCookies(cookies []*http.Cookie) []Secret {
	return ofCookies(cookies, func(c *http.Cookie) bool { return memo.Matches(`(?i)sess|sid$|token|auth|jwt`, c.Name) })
}

func ofCookies(cookies []*http.Cookie, counts func(*http.Cookie) bool) (found []Secret) {
	for _, c := range cookies {
		if len(c.Value) >= shortestSignature && counts(c) {
			at := descriptor.Place{In: descriptor.InHeader, Name: "Cookie"}
			found = append(found, Secret{At: at, Sent: c.Name + "=" + c.Value, Token: c.Value, Added: true, cookie: c.Name})
		}
	}
	return found
}

// withoutCookie takes out the parameter in which a server has repeated a cookie for clients
// that keep none. Anywhere else the value may be what names the upload, and must stay.
func (s Secret) withoutCookie(id string) string {
	pair := regexp.MustCompile(`[;?&](?i:` + regexp.QuoteMeta(s.cookie) + `)=` + anyEscaping(s.Token).String() + `&?`)
	return pair.ReplaceAllStringFunc(id, func(found string) string {
		if strings.HasSuffix(found, "&") {
			return found[:1]
		}
		return ""
	})
}
