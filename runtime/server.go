package runtime

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// endpoint is a base URL that requests can go to.
type endpoint struct {
	base   string   // with no userinfo and no final slash
	parsed *url.URL // base
	origin origin
	login  credential // from the URL's userinfo, or nil
}

// origin is what decides whether a URL may see credentials.
type origin struct{ scheme, host, port string }

func originOf(u *url.URL) origin {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return origin{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port)}
}

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func withoutFinalSlash(base string) string { return strings.TrimRight(base, "/") }

// parseEndpoint never quotes the URL, which may hold a password.
func parseEndpoint(baseURL string) (*endpoint, *Error) {
	u, err := url.Parse(baseURL)
	if err != nil || !isHTTP(u) {
		return nil, invalid("a base URL must be a valid URL that starts with http:// or https://")
	}
	if u.RawQuery != "" || u.ForceQuery || u.Fragment != "" {
		return nil, invalid("a base URL cannot have a query or a fragment")
	}
	server := &endpoint{origin: originOf(u)}
	if u.User != nil {
		password, _ := u.User.Password()
		server.login, u.User = fixedCredential(basicToken(u.User.Username(), password)), nil
	}
	server.base = withoutFinalSlash(u.String())
	server.parsed, _ = url.Parse(server.base)
	return server, nil
}

// locateServers settles the base URL and those of WithServer.
func (c *Client) locateServers(baseURL string) (err *Error) {
	c.mapped = map[string]*endpoint{}
	for declared, actual := range c.servers {
		if c.mapped[declared], err = parseEndpoint(actual); err != nil {
			return err
		}
	}
	if !c.explicit {
		if len(c.api.Servers) != 1 {
			return invalid("a base URL is needed: the API declares %d servers", len(c.api.Servers))
		}
		if c.base = c.mapping(c.api.Servers[0]); c.base != nil {
			return nil
		}
		if baseURL = c.expand(c.api.Servers[0]); !strings.Contains(baseURL, "://") {
			return invalid("a base URL is needed: the API's server %q is relative", baseURL)
		}
	}
	c.base, err = parseEndpoint(c.expandBase(baseURL))
	return err
}

func (c *Client) mapping(server Server) *endpoint {
	return cmp.Or(c.mapped[withoutFinalSlash(server.URL)], c.mapped[c.expand(server)])
}

// serverFor returns where an operation's requests go.
func (c *Client) serverFor(op *Operation) (*endpoint, *Error) {
	if len(op.Servers) == 0 {
		return c.base, nil
	}
	for _, own := range op.Servers {
		if server := c.mapping(own); server != nil {
			return server, nil
		}
	}
	for _, own := range op.Servers {
		shared := func(server Server) bool { return c.expand(server) == c.expand(own) }
		if c.expand(own) == c.base.base || slices.ContainsFunc(c.api.Servers, shared) {
			return c.base, nil
		}
	}
	// A caller who named a sandbox must not reach production by surprise.
	if c.explicit || c.mapping(c.api.Servers[0]) != nil || len(op.Servers) > 1 {
		return nil, invalid("the operation has a server of its own: say where it is with WithServer(%q, ...)", op.Servers[0].URL)
	}
	base, _ := url.Parse(c.base.base + "/")
	own, err := base.Parse(c.expand(op.Servers[0]))
	if err != nil {
		return nil, invalid("the operation's server %q is no URL: map it with WithServer", op.Servers[0].URL)
	}
	return parseEndpoint(own.String())
}
