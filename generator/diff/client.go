package diff

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// client compares what belongs to no one operation or model.
func (c *comparison) client() {
	compareServers(c.about("New"), c.before.Servers, c.after.Servers)
	for was, now := range pairs(c.before.Codes, c.after.Codes, func(code *contract.Code) string { return code.Name }) {
		switch {
		case was == nil:
			c.about(now.Name)(Compatible, "constant-added", "new error code")
		case now == nil:
			c.about(was.Name)(Callers, "constant-removed", "the constant is gone")
		case was.Value != now.Value:
			c.about(was.Name)(Safety, "constant-changed", "the code is now %q, not %q; update any that you have stored", now.Value, was.Value)
		}
	}
	for was, now := range pairs(c.before.Schemes, c.after.Schemes, func(scheme *contract.Scheme) string { return scheme.Option }) {
		switch {
		case was == nil:
			c.about(now.Option)(Compatible, "option-added", "new credential option")
		case now == nil:
			c.about(was.Option)(Callers, "option-removed", "the credential option is gone")
		case was.Password != now.Password, was.FuncOption != now.FuncOption:
			c.about(was.Option)(Callers, "option-retyped", "the option takes another kind of credential")
		}
	}
}

func compareServers(say note, before, after []descriptor.Server) {
	was, now := serverURLs(before), serverURLs(after)
	switch {
	case len(was) == 1 && len(now) != 1 && strings.Contains(was[0], "://"):
		say(Callers, "default-server-removed", "an empty base URL no longer stands for %s; pass the URL", was[0])
	case len(now) > len(was) && lostServers(before, after) == nil:
		say(Compatible, "servers-changed", "the declared servers are now [%s]", strings.Join(now, ", "))
	}
}

func serverURLs(servers []descriptor.Server) (urls []string) {
	for _, server := range servers {
		urls = append(urls, server.URL)
	}
	return urls
}

// compareSecurity looks for a set of credentials that was enough and is not now.
func compareSecurity(say note, before, after *contract.Operation) {
	option := func(scheme *contract.Scheme) string { return scheme.Option }
	was, now := credentialSets(before, option), credentialSets(after, option)
	for _, held := range was {
		if slices.ContainsFunc(now, func(needed []string) bool { return len(missing(needed, held)) == 0 }) {
			continue
		}
		var choices []string
		for _, needed := range now {
			choices = append(choices, strings.Join(needed, " and "))
		}
		say(Callers, "credential-required", "the call now needs %s; give the client that option", strings.Join(choices, " or "))
		return
	}
}

// credentialSets names each set of credentials that op accepts. One may be empty.
func credentialSets(op *contract.Operation, name func(*contract.Scheme) string) [][]string {
	sets := make([][]string, len(op.Security))
	for i, schemes := range op.Security {
		for _, scheme := range schemes {
			sets[i] = append(sets[i], name(scheme))
		}
		slices.Sort(sets[i])
	}
	if op.Anonymous || len(sets) == 0 {
		sets = append(sets, nil)
	}
	return sets
}
