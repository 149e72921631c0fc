package secrets

import (
	"net/url"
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
		for _, form := range []string{s.Token, wire.Escape(s.Token), url.QueryEscape(s.Token), url.PathEscape(s.Token)} {
			if len(form) >= shortestSecret {
				id = strings.ReplaceAll(id, form, s.placeholder())
			}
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

// Reveal puts today's credentials where conceal left placeholders.
func Reveal(id string, sent []Secret) string {
	for _, s := range sent {
		token := s.Token
		if strings.Contains(id, "://") {
			token = wire.Escape(token)
		}
		id = strings.ReplaceAll(id, s.placeholder(), token)
	}
	return id
}

func (s Secret) placeholder() string { return "{" + wire.Escape(s.At.Name) + "}" }
