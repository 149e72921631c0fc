package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func serversOf(api *contract.API, op *contract.Operation) []descriptor.Server {
	if op.Servers != nil {
		return op.Servers
	}
	return api.Servers
}

func wireServers(say note, before, after []descriptor.Server) {
	var now []string
	for _, server := range after {
		now = append(now, serverURL(server, "", ""))
	}
	for _, url := range lostServers(before, after) {
		say(Deployed, "servers-changed", "programs may call %s, and the servers are now [%s]", url, strings.Join(now, ", "))
	}
}

// lostServers returns the base URLs that before gives and after does not: each
// server with its defaults, and with each other value of one variable.
func lostServers(before, after []descriptor.Server) (lost []string) {
	defaults, others := map[string]bool{}, map[string]bool{}
	for _, server := range after {
		defaults[serverURL(server, "", "")] = true
		for _, v := range server.Variables {
			for _, value := range valuesOf(v) {
				others[serverURL(server, v.Name, value)] = true
			}
		}
	}
	for _, server := range before {
		if url := serverURL(server, "", ""); !defaults[url] {
			lost = append(lost, url)
			continue
		}
		for _, v := range server.Variables {
			for _, value := range valuesOf(v) {
				if url := serverURL(server, v.Name, value); !defaults[url] && !others[url] && !others[serverURL(server, v.Name, anyValue)] {
					lost = append(lost, url)
				}
			}
		}
	}
	return lost
}

const anyValue = "*"

func valuesOf(v descriptor.ServerVariable) []string {
	if len(v.Allowed) == 0 {
		return []string{anyValue}
	}
	return v.Allowed
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// serverURL gives one variable a value, and the others their defaults.
func serverURL(server descriptor.Server, name, value string) string {
	url := strings.ReplaceAll(server.URL, "{"+name+"}", value)
	for _, v := range server.Variables {
		url = strings.ReplaceAll(url, "{"+v.Name+"}", v.Default)
	}
	if scheme, rest, ok := strings.Cut(url, "://"); ok {
		host, path, _ := strings.Cut(rest, "/")
		scheme = strings.ToLower(scheme)
		url = scheme + "://" + strings.TrimSuffix(strings.ToLower(host), defaultPorts[scheme]) + "/" + path
	}
	if url == "/" {
		return url
	}
	return strings.TrimSuffix(url, "/")
}

// wireSchemes compares the schemes that keep their name. It returns what to
// know a credential by: that name, or for another scheme how it travels.
func (c *comparison) wireSchemes() func(*contract.Scheme) string {
	used, kept := map[*contract.Scheme]bool{}, map[string]bool{}
	for _, op := range c.before.Operations {
		for _, scheme := range slices.Concat(op.Security...) {
			used[scheme] = true
		}
	}
	for was, now := range pairs(c.before.Schemes, c.after.Schemes, func(scheme *contract.Scheme) string { return scheme.Name }) {
		if was == nil || now == nil {
			continue
		}
		kept[was.Name] = true
		switch {
		case travel(was) == travel(now):
		case used[was]:
			c.about(was.Option)(Deployed, "credential-moved", "programs send the credential in %s, which is now %s", credentialPlace(was), credentialPlace(now))
		default:
			c.about(was.Option)(Compatible, "credential-moved", "the credential, which no operation took, now travels in %s", credentialPlace(now))
		}
	}
	return func(scheme *contract.Scheme) string {
		if kept[scheme.Name] {
			return scheme.Name
		}
		return travel(scheme)
	}
}

// travel is the same for two schemes that send a credential alike.
func travel(scheme *contract.Scheme) string {
	return placeKey(scheme.At) + " " + strings.ToLower(scheme.Prefix)
}

func credentialPlace(scheme *contract.Scheme) string {
	if scheme.Prefix == "" {
		return explain.Place(scheme.At)
	}
	return fmt.Sprintf("%s as %s", explain.Place(scheme.At), strings.TrimSpace(scheme.Prefix))
}

// wireSecurity looks for a set of credentials that a program may hold, and that is no longer listed.
func wireSecurity(say note, before, after *contract.Operation, credential func(*contract.Scheme) string) {
	describe := func(op *contract.Operation) (choices []string) {
		for _, set := range credentialSets(op, func(scheme *contract.Scheme) string { return scheme.Name + " (" + credentialPlace(scheme) + ")" }) {
			if set == nil {
				set = []string{"no credential"}
			}
			choices = append(choices, strings.Join(set, " and "))
		}
		return choices
	}
	now := credentialSets(after, credential)
	for i, held := range credentialSets(before, credential) {
		if !slices.ContainsFunc(now, func(set []string) bool { return slices.Equal(set, held) }) {
			say(Deployed, "credential-changed", "programs may send %s, and the call now takes %s", describe(before)[i], strings.Join(describe(after), " or "))
		} else if i < len(before.Scopes) {
			var needed [][]string
			for j, scopes := range after.Scopes {
				if slices.Equal(now[j], held) {
					needed = append(needed, scopes...)
				}
			}
			wireScopes(say, before.Scopes[i], needed)
		}
	}
}

// wireScopes looks for a list of scopes that was enough for a token, and no longer is.
func wireScopes(say note, before, after [][]string) {
	for _, held := range before {
		if !slices.ContainsFunc(after, func(needed []string) bool { return len(missing(needed, held)) == 0 }) {
			var choices []string
			for _, needed := range after {
				choices = append(choices, fmt.Sprint(needed))
			}
			say(Deployed, "scope-required", "programs may hold only the scopes %v, and the call now needs %s", held, strings.Join(choices, " or "))
		}
	}
}
