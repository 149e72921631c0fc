package once

import (
	"net/url"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
)

// hasSecretJobURL reports whether the answer to the call of e names a job by a URL
// that is a credential, or holds one. Such a receipt is not kept (J6): a later run
// asks for it again, as for one that broke off.
func (l *ledger) hasSecretJobURL(e *entry.Entry, answer response.Response) bool {
	all := l.client.API.JobURLs
	i := slices.IndexFunc(all, func(u descriptor.JobURL) bool { return u.Operation == string(e.Operation) })
	if i < 0 {
		return false
	}
	answer.Body = response.WithoutBOM(answer.Body)
	text, _ := answer.Lookup(all[i].At)
	link, err := url.Parse(text)
	server, unreadable := url.Parse(string(e.Server))
	if err != nil || unreadable != nil {
		return true
	}
	foreign := servers.OriginOf(server.ResolveReference(link)) != servers.OriginOf(server)
	return secrets.IsSigned(link, foreign) || slices.ContainsFunc(answer.Secrets, func(s secrets.Secret) bool { return s.StandsIn(text) })
}
