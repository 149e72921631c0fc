package runtime

import (
	"slices"
	"strings"
)

// WithServerVariable fills a {variable} of the document's servers in place of
// its default. It counts where the base URL is empty or is a declared server's
// URL, braces included, and for the servers that operations have of their own.
func WithServerVariable(name, value string) ClientOption {
	return clientOption(func(c *clientConfig) { c.variables[name] = value })
}

// expand returns a declared server's URL with its variables filled in.
func (c *Client) expand(server Server) string {
	var pairs []string
	for _, variable := range server.Variables {
		value, given := c.variables[variable.Name]
		if !given {
			value = variable.Default
		}
		pairs = append(pairs, "{"+variable.Name+"}", value)
	}
	if pairs == nil {
		return withoutFinalSlash(server.URL)
	}
	return withoutFinalSlash(strings.NewReplacer(pairs...).Replace(server.URL))
}

// expandBase fills in a base URL that is one of the declared templates.
func (c *Client) expandBase(baseURL string) string {
	for _, server := range c.api.Servers {
		if withoutFinalSlash(server.URL) == withoutFinalSlash(baseURL) {
			return c.expand(server)
		}
	}
	return baseURL
}

// checkVariables refuses a misspelt name, which would leave the default server in use.
func (c *Client) checkVariables() *Error {
	for name, value := range c.variables {
		var declared []ServerVariable
		for _, server := range c.api.Servers {
			declared = append(declared, server.Variables...)
		}
		declared = slices.DeleteFunc(declared, func(v ServerVariable) bool { return v.Name != name })
		switch {
		case len(declared) == 0:
			return invalid("the API's servers have no variable %q", name)
		case slices.ContainsFunc(declared, func(v ServerVariable) bool { return v.admits(value) }):
		case len(declared[0].Allowed) > 0:
			return invalid("the server variable %s must be one of %s", name, strings.Join(declared[0].Allowed, ", "))
		default:
			return invalid("the server variable %s is empty, or would change the rest of the URL", name)
		}
	}
	return nil
}

// admits keeps a value within its part of the URL: "other.example/" for a
// subdomain would take the credentials to another host.
func (v ServerVariable) admits(value string) bool {
	if len(v.Allowed) > 0 {
		return slices.Contains(v.Allowed, value)
	}
	if value == "" || value == "." || value == ".." {
		return value == v.Default
	}
	return !strings.ContainsAny(value, `?#@\`) && (strings.Contains(v.Default, "/") || !strings.Contains(value, "/"))
}
