// Package secrets keeps credentials where they belong: it puts each in its place in a
// request, and takes it out of errors, logs and what a journal stores.
package secrets

import (
	"encoding/base64"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Secret is a credential in its place. In a query or cookie, Sent is the whole
// of name=value.
type Secret struct {
	At    descriptor.Place
	Sent  string
	Token string // without its prefix or escapes
	Extra bool   // it comes from WithHeader
	// Scheme names the scheme whose func gave it, if one did.
	Scheme string
	Added  bool // a signer, or the caller's transport, put it in one request
	// guessed says that it is a cookie that only looks like a credential.
	guessed bool
}

// QueryValues returns what the secret puts in a query: a list or an object has
// several values.
func (s Secret) QueryValues() []string {
	if s.At.In != descriptor.InQuery {
		return nil
	}
	pairs, _ := url.ParseQuery(s.Sent)
	return slices.Concat(slices.Collect(maps.Values(pairs))...)
}

// basicLogin takes apart the token of the Basic scheme, whose name may have any case (RFC 9110, 11.1).
func basicLogin(scheme, token string) (user, password string, ok bool) {
	login, err := base64.StdEncoding.DecodeString(token)
	user, password, _ = strings.Cut(string(login), ":")
	return user, password, err == nil && strings.EqualFold(scheme, "Basic")
}

// encodedRun matches a signature or token within a header that has more to it.
var encodedRun = regexp.MustCompile(`[\w+/-]{24,}=*`)

// TextsOf lists every form in which the credentials could come back.
func TextsOf(sent []Secret) Texts {
	var texts Texts
	for _, s := range sent {
		for _, text := range append([]string{s.Token}, s.QueryValues()...) {
			texts = append(texts, text, wire.Escape(text))
		}
		if s.Added || s.Extra {
			texts = append(texts, encodedRun.FindAllString(s.Token, -1)...)
		}
		if scheme, token, ok := strings.Cut(s.Sent, " "); ok && s.At.In == descriptor.InHeader {
			texts = append(texts, token)
			if user, password, ok := basicLogin(scheme, token); ok {
				texts = append(texts, user, password)
			}
		}
	}
	return texts
}
