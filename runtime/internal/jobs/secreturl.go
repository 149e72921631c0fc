package jobs

import (
	"net/url"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
)

// SecretURLs returns what tells the journal that an answer names its job by a URL
// that is a credential, or holds one (J6). It serves every way to make the start:
// plain, waiting, and by Recover.
func SecretURLs(all []descriptor.JobURL) func(operation, base string, answer response.Response) bool {
	return func(operation, base string, answer response.Response) bool {
		i := slices.IndexFunc(all, func(u descriptor.JobURL) bool { return u.Operation == operation })
		return i >= 0 && namesSecretURL(&answer, all[i].At, base)
	}
}

// namesSecretURL also looks at Location, which often repeats the URL.
func namesSecretURL(answer *response.Response, at descriptor.Place, base string) bool {
	bound, _ := answer.Lookup(at)
	return slices.ContainsFunc([]string{bound, answer.Header.Get("Location")}, func(text string) bool {
		link, err := url.Parse(text)
		server, unreadable := url.Parse(base)
		if err != nil || unreadable != nil {
			return true
		}
		foreign := servers.OriginOf(server.ResolveReference(link)) != servers.OriginOf(server)
		// A relative URL is of no use without the path that a redirect gave the start.
		if text != "" && len(answer.Redirects) > 0 && !link.IsAbs() && text[0] != '/' && secrets.AnyIn(answer.URL.EscapedPath(), answer.Secrets) {
			return true
		}
		return secrets.IsSigned(link, foreign) || secrets.AnyIn(text, answer.Secrets)
	})
}
