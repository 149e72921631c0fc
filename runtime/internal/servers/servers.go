// Package servers says which base URL an operation goes to, and what counts as its origin.
package servers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// Endpoint is a base URL that requests can go to.
type Endpoint struct {
	Base   string   // with no userinfo and no final slash
	Parsed *url.URL // of Base
	Origin origin
	Login  func(context.Context) (string, error) // from the URL's userinfo, or nil
}

// origin is what decides whether a URL may see credentials.
type origin struct{ Scheme, Host, port string }

func OriginOf(u *url.URL) origin {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return origin{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port)}
}

func IsHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func withoutFinalSlash(base string) string { return strings.TrimRight(base, "/") }

// parseEndpoint never quotes the URL, which may hold a password.
func parseEndpoint(baseURL string) (*Endpoint, *runtime.Error) {
	u, err := url.Parse(baseURL)
	if err != nil || !IsHTTP(u) {
		return nil, fault.Invalid("a base URL must be a valid URL that starts with http:// or https://")
	}
	if u.RawQuery != "" || u.ForceQuery || u.Fragment != "" {
		return nil, fault.Invalid("a base URL cannot have a query or a fragment")
	}
	server := &Endpoint{Origin: OriginOf(u)}
	if u.User != nil {
		password, _ := u.User.Password()
		server.Login, u.User = settings.FixedCredential(settings.BasicToken(u.User.Username(), password)), nil
	}
	server.Base = withoutFinalSlash(u.String())
	server.Parsed, _ = url.Parse(server.Base)
	return server, nil
}

// Set is where a client's requests go.
type Set struct {
	Base      *Endpoint
	declared  []descriptor.Server
	explicit  bool                 // the caller gave the base URL
	mapped    map[string]*Endpoint // by declared URL
	variables map[string]string
}

// New takes what the API declares, the caller's base URL, and what
// WithServer and WithServerVariable gave.
func New(declared []descriptor.Server, baseURL string, replaced, variables map[string]string) (*Set, *runtime.Error) {
	s := &Set{declared: declared, explicit: baseURL != "", mapped: map[string]*Endpoint{}, variables: variables}
	return s, cmp.Or(s.checkVariables(), s.locateServers(baseURL, replaced))
}

// locateServers settles the base URL and those of WithServer.
func (s *Set) locateServers(baseURL string, replaced map[string]string) (err *runtime.Error) {
	for declared, actual := range replaced {
		if s.mapped[declared], err = parseEndpoint(actual); err != nil {
			return err
		}
	}
	if !s.explicit {
		if len(s.declared) != 1 {
			return fault.Invalid("a base URL is needed: the API declares %d servers", len(s.declared))
		}
		if s.Base = s.mapping(s.declared[0]); s.Base != nil {
			return nil
		}
		if baseURL = s.expand(s.declared[0]); !strings.Contains(baseURL, "://") {
			return fault.Invalid("a base URL is needed: the API's server %q is relative", baseURL)
		}
	}
	s.Base, err = parseEndpoint(s.expandBase(baseURL))
	return err
}

func (s *Set) mapping(server descriptor.Server) *Endpoint {
	return cmp.Or(s.mapped[withoutFinalSlash(server.URL)], s.mapped[s.expand(server)])
}

// For returns where an operation's requests go.
func (s *Set) For(op *descriptor.Operation) (*Endpoint, *runtime.Error) {
	if len(op.Servers) == 0 {
		return s.Base, nil
	}
	for _, own := range op.Servers {
		if server := s.mapping(own); server != nil {
			return server, nil
		}
	}
	for _, own := range op.Servers {
		shared := func(server descriptor.Server) bool { return s.expand(server) == s.expand(own) }
		if s.expand(own) == s.Base.Base || slices.ContainsFunc(s.declared, shared) {
			return s.Base, nil
		}
	}
	// A caller who named a sandbox must not reach production by surprise.
	if s.explicit || s.mapping(s.declared[0]) != nil || len(op.Servers) > 1 {
		return nil, fault.Invalid("the operation has a server of its own: say where it is with WithServer(%q, ...)", op.Servers[0].URL)
	}
	base, _ := url.Parse(s.Base.Base + "/")
	own, err := base.Parse(s.expand(op.Servers[0]))
	if err != nil {
		return nil, fault.Invalid("the operation's server %q is no URL: map it with WithServer", op.Servers[0].URL)
	}
	return parseEndpoint(own.String())
}

// ErrInsecureLink refuses a redirect or a link.
var ErrInsecureLink = errors.New("the server pointed from https to http, or to no HTTP URL")

// Has reports whether base is the client's base URL, or one that WithServer gave.
func (s *Set) Has(base string) bool {
	return s.Base.Base == base || slices.ContainsFunc(slices.Collect(maps.Values(s.mapped)), func(e *Endpoint) bool { return e.Base == base })
}
