package secrets

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Conceal returns an upload's id with a placeholder for each credential in it. A
// server often builds a URL from the request's own, query and all.
func Conceal(id string, sent []Secret) string {
	if link, err := url.Parse(id); err == nil && link.User != nil {
		link.User = nil // it is never sent
		id = link.String()
	}
	for _, s := range sent {
		if len(s.Token) >= shortestSecret {
			id = anyEscaping(s.Token).ReplaceAllLiteralString(id, s.placeholder())
		}
		// A short one is known only by its place.
		if name, _, ok := strings.Cut(s.Sent, "="); ok && s.At.In == descriptor.InQuery {
			for _, before := range []string{"?", "&"} {
				id = strings.TrimSuffix(strings.ReplaceAll(id+"&", before+s.Sent+"&", before+name+"="+s.placeholder()+"&"), "&")
			}
		}
	}
	return id
}

// Reveal puts today's credentials where Conceal left placeholders. A query
// goes without one that only the caller's transport can add.
func Reveal(id string, sent []Secret) string {
	for _, s := range sent {
		token := s.Token
		if strings.Contains(id, "://") {
			token = wire.Escape(token)
		}
		id = strings.ReplaceAll(id, s.placeholder(), token)
	}
	if address, query, ok := strings.Cut(id, "?"); ok && strings.Contains(query, "={") {
		query = wire.WithoutPairs(query, func(_, value string) bool { return strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") })
		id = strings.TrimSuffix(address+"?"+query, "?")
	}
	return id
}

// anyEscaping matches a token whichever of its characters a URL escapes.
func anyEscaping(token string) *regexp.Regexp {
	var pattern strings.Builder
	for _, r := range token {
		escaped := ""
		for _, b := range []byte(string(r)) {
			escaped += fmt.Sprintf("%%%02X", b)
		}
		if r == ' ' {
			escaped += `|\+`
		}
		fmt.Fprintf(&pattern, "(?:%s|(?i:%s))", regexp.QuoteMeta(string(r)), escaped)
	}
	return regexp.MustCompile(pattern.String())
}

// StandsIn reports whether a header's value holds the secret.
func (s Secret) StandsIn(value string) bool {
	if len(s.Token) < shortestSecret {
		return s.At.In == descriptor.InQuery && strings.Contains(value, s.Sent)
	}
	return strings.Contains(value, s.Token) || strings.ContainsAny(value, "%+") && anyEscaping(s.Token).MatchString(value)
}

func (s Secret) placeholder() string { return "{" + wire.Escape(s.At.Name) + "}" }
