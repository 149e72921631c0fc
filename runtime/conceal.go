package runtime

import (
	"net/url"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// conceal returns an upload's id with a placeholder for each credential in it. A
// server often builds a URL from the request's own, query and all.
func conceal(id string, sent []secret) string {
	if link, err := url.Parse(id); err == nil && link.User != nil {
		link.User = nil // it is never sent
		id = link.String()
	}
	for _, s := range sent {
		for _, form := range []string{s.token, wire.Escape(s.token), url.QueryEscape(s.token), url.PathEscape(s.token)} {
			if len(form) >= shortestSecret {
				id = strings.ReplaceAll(id, form, s.placeholder())
			}
		}
		// A short one is known only by its place.
		if name, _, ok := strings.Cut(s.sent, "="); ok && s.at.In == InQuery {
			for _, before := range []string{"?", "&"} {
				id = strings.TrimSuffix(strings.ReplaceAll(id+"&", before+s.sent+"&", before+name+"="+s.placeholder()+"&"), "&")
			}
		}
	}
	return id
}

// reveal puts today's credentials where conceal left placeholders.
func reveal(id string, sent []secret) string {
	for _, s := range sent {
		token := s.token
		if strings.Contains(id, "://") {
			token = wire.Escape(token)
		}
		id = strings.ReplaceAll(id, s.placeholder(), token)
	}
	return id
}

func (s secret) placeholder() string { return "{" + wire.Escape(s.at.Name) + "}" }
