package secrets

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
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
		if len(s.Token) >= shortestSecret && !s.guessed {
			id = anyEscaping(s.Token).ReplaceAllLiteralString(id, s.placeholder())
		}
		// A short one is known only by its place.
		if name, _, ok := strings.Cut(s.Sent, "="); ok && s.At.In == descriptor.InQuery {
			for _, before := range []string{"?", "&"} {
				id = strings.TrimSuffix(strings.ReplaceAll(id+"&", before+s.Sent+"&", before+name+"="+s.placeholder()+"&"), "&")
			}
		}
		// These cannot be put back, and travel in their header anyway.
		for _, part := range s.authorizationParts() {
			if len(part) >= shortestSecret {
				id = string(without(parameterWith(part), []byte(id)))
			}
		}
	}
	return SessionParametersOf(sent).OutOfURL(id)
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

// StandsIn reports whether a text, such as a URL or a header's value, holds the secret or a part that is one by itself.
func (s Secret) StandsIn(text string) bool {
	if len(s.Token) < shortestSecret {
		// A short one is known only by its place.
		path, _, _ := strings.Cut(text, "?")
		return s.At.In == descriptor.InQuery && strings.Contains(text, s.Sent) || s.At.In == descriptor.InPath && strings.Contains(path+"/", "/"+s.Sent+"/")
	}
	return slices.ContainsFunc(s.parts(), func(part string) bool {
		return len(part) >= shortestSecret && (strings.Contains(text, part) || strings.ContainsAny(text, "%+") && anyEscaping(part).MatchString(text))
	})
}

// AnyIn reports whether one of the secrets stands in a text. A guess does not count: to
// withhold a receipt for it would have the key sent again, perhaps under another session.
func AnyIn(text string, sent []Secret) bool {
	return slices.ContainsFunc(sent, func(s Secret) bool { return !s.guessed && s.StandsIn(text) })
}

// parts is narrower than TextsOf: a word that is redacted for nothing does no harm,
// but a receipt that is withheld does.
func (s Secret) parts() []string {
	parts := []string{s.Token}
	if s.Added || s.Extra {
		parts = append(parts, encodedRun.FindAllString(s.Token, -1)...)
	}
	return append(parts, s.authorizationParts()...)
}

// authorizationParts returns what follows the scheme of such a header, and what a login encodes.
func (s Secret) authorizationParts() (parts []string) {
	scheme, token, _ := strings.Cut(s.Sent, " ")
	if s.At.In != descriptor.InHeader || !strings.HasSuffix(strings.ToLower(s.At.Name), "authorization") {
		return nil
	}
	if user, password, ok := basicLogin(scheme, token); ok {
		// Some APIs take their key as the user, beside a dummy. Any other user is a name, which URLs often have.
		if parts = append(parts, password); len(user) >= shortestSignature && len(password) < shortestSignature {
			parts = append(parts, user)
		}
	}
	return append(parts, token)
}

func (s Secret) placeholder() string { return "{" + wire.Escape(s.At.Name) + "}" }
