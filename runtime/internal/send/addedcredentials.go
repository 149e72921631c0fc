package send

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
)

// watchHeader sees a header as the transport writes it, and stops a request
// whose key must not go with a credential that the caller's transport or jar added.
func (l *line) watchHeader(a *attempt, name string, values []string) {
	name, value := http.CanonicalHeaderKey(name), strings.Join(values, "; ")
	if name == "Cookie" {
		l.noteCookies(sessionsIn(http.Header{name: {value}}, a.req))
	}
	for source, credential := range a.addedCredentials(name, value) {
		l.mu.Lock()
		if l.closed {
			l.stop(nil, false)
		} else if obstacle := a.req.Guard.MayCarryAdded(a.caller, source, credential); obstacle != nil {
			// It is too late for the context to hold back headers, though not a body.
			l.stop(obstacle, !l.isHTTP2() || a.isBodiless())
		} else {
			if l.added == nil {
				l.added = map[string]string{}
			}
			l.added[source] = credential
		}
		l.mu.Unlock()
	}
}

func (l *line) noteCookies(cookies []secrets.Secret) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.cookies = append(l.cookies, cookies...)
	}
}

func sessionsIn(header http.Header, req *request.Request) []secrets.Secret {
	return secrets.Sessions(header, req.Path+"?"+req.Query)
}

// addedCredentials returns, by source, the credentials in a header that the client did not put there.
// name is in its canonical form.
func (a *attempt) addedCredentials(name, value string) map[string]string {
	declared := func(at descriptor.Place) bool {
		return slices.ContainsFunc(a.req.Op.Security, func(all []*descriptor.Scheme) bool {
			return slices.ContainsFunc(all, func(s *descriptor.Scheme) bool { return s.At.In == at.In && strings.EqualFold(s.At.Name, at.Name) })
		})
	}
	own := func(sent string) bool {
		return slices.ContainsFunc(a.Secrets, func(s secrets.Secret) bool { return s.Sent == sent })
	}
	switch {
	case own(value):
	case name == "Cookie":
		added := map[string]string{}
		for pair := range strings.SplitSeq(value, "; ") {
			if cookie, _, _ := strings.Cut(pair, "="); declared(descriptor.Place{In: descriptor.InCookie, Name: cookie}) && !own(pair) {
				added["Cookie "+cookie] = pair
			}
		}
		return added
	case name == "Authorization":
		// A signature has parameters, and differs each time under one credential.
		scheme, token, spaced := strings.Cut(value, " ")
		if !spaced {
			return map[string]string{name: value}
		} else if !strings.Contains(token, ",") {
			return map[string]string{name + " " + scheme: value}
		}
	case name == "X-Api-Key", name == "Api-Key", declared(descriptor.Place{In: descriptor.InHeader, Name: name}):
		return map[string]string{name: value}
	}
	return nil
}

// addedSecrets returns what the transport added, so that it is kept out of errors
// and journals as the client's own credentials are. The line must be closed.
func (l *line) addedSecrets() (added []secrets.Secret) {
	for source, credential := range l.added {
		name, _, _ := strings.Cut(source, " ")
		token := credential[strings.IndexByte(credential, ' ')+1:]
		if name == "Cookie" {
			_, token, _ = strings.Cut(credential, "=")
		}
		added = append(added, secrets.Secret{At: descriptor.Place{In: descriptor.InHeader, Name: name}, Sent: credential, Token: token, Added: true})
	}
	return added
}
