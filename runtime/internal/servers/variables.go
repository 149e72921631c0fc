package servers

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
)

// expand returns a declared server's URL with its variables filled in.
func (s *Set) expand(server descriptor.Server) string {
	var pairs []string
	for _, variable := range server.Variables {
		value, given := s.variables[variable.Name]
		if !given {
			value = variable.Default
		}
		if strings.HasPrefix(server.URL, "{"+variable.Name+"}/") && given && strings.Contains(value, "://") {
			value = withoutFinalSlash(value)
		}
		pairs = append(pairs, "{"+variable.Name+"}", value)
	}
	if pairs == nil {
		return withoutFinalSlash(server.URL)
	}
	return withoutFinalSlash(strings.NewReplacer(pairs...).Replace(server.URL))
}

// expandBase fills in a base URL that is one of the declared templates.
func (s *Set) expandBase(baseURL string) string {
	for _, server := range s.declared {
		if withoutFinalSlash(server.URL) == withoutFinalSlash(baseURL) {
			return s.expand(server)
		}
	}
	return baseURL
}

// checkVariables refuses a misspelt name, which would leave the default server in use.
func (s *Set) checkVariables() *runtime.Error {
	for name, value := range s.variables {
		if slices.ContainsFunc(s.declared, func(server descriptor.Server) bool { return takesWhole(server, name, value) }) {
			continue
		}
		var declared []descriptor.ServerVariable
		for _, server := range s.declared {
			declared = append(declared, server.Variables...)
		}
		declared = slices.DeleteFunc(declared, func(v descriptor.ServerVariable) bool { return v.Name != name })
		switch {
		case len(declared) == 0:
			return fault.Invalid("the API's servers have no variable %q", name)
		case slices.ContainsFunc(declared, func(v descriptor.ServerVariable) bool { return admits(v, value) }):
		case len(declared[0].Allowed) > 0:
			return fault.Invalid("the server variable %s must be one of %s", name, strings.Join(declared[0].Allowed, ", "))
		default:
			return fault.Invalid("the server variable %s is empty, or would change the rest of the URL", name)
		}
	}
	return nil
}

// takesWhole reports whether a variable stands for a whole URL or a whole path,
// and value is one.
func takesWhole(server descriptor.Server, name, value string) bool {
	before, after, found := strings.Cut(server.URL, "{"+name+"}")
	free := func(v descriptor.ServerVariable) bool { return v.Name == name && len(v.Allowed) == 0 }
	if !found || after != "" && after[0] != '/' && after[0] != '{' || !slices.ContainsFunc(server.Variables, free) || strings.ContainsAny(value, `?#@\`) {
		return false
	}
	if before == "" {
		u, err := url.Parse(value)
		return err == nil && IsHTTP(u)
	}
	// A variable that follows the host directly and is empty by default can only be the path.
	empty := func(v descriptor.ServerVariable) bool { return v.Name == name && v.Default == "" }
	return after == "" && !strings.ContainsAny(before[len(before)-1:], "/.:-") && slices.ContainsFunc(server.Variables, empty) &&
		strings.HasPrefix(value, "/") && !slices.Contains(strings.Split(value, "/"), "..")
}

// admits keeps a value within its part of the URL: "other.example/" for a
// subdomain would take the credentials to another host.
func admits(v descriptor.ServerVariable, value string) bool {
	if len(v.Allowed) > 0 {
		return slices.Contains(v.Allowed, value)
	}
	if value == "" || value == "." || value == ".." {
		return value == v.Default
	}
	return !strings.ContainsAny(value, `?#@\`) && (strings.Contains(v.Default, "/") || !strings.Contains(value, "/"))
}
