package emit

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// packageDoc returns the package comment. A description may run to many pages, so
// what a reader needs for a first call stands before it.
func (e *emitter) packageDoc() string {
	doc := comment(fmt.Sprintf("Package %s is a client for %s.", e.opts.Package, e.title())) + "//\n"
	for _, line := range e.firstCall() {
		doc += "//\t" + strings.Map(printable, line) + "\n"
	}
	doc += "//\n" + comment("Every failure is a *runtime.Error, whose Outcome says whether the call took effect.\n"+
		"errors.Is matches it against the constants of [Code].")

	var servers, options []string
	for _, server := range e.api.Servers {
		servers = append(servers, server.URL)
	}
	for _, scheme := range e.api.Schemes {
		option := "[" + scheme.Option + "]"
		if scheme.FuncOption != "" {
			option += ", or [" + scheme.FuncOption + "] for one that changes"
		}
		options = append(options, option)
	}
	doc += section("Servers", servers) + section("Credentials", options) + e.jobsSection()
	if about := comment(e.api.Doc); about != "" {
		doc += "//\n// # About the API\n//\n" + about
	}
	return doc
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	text := "//\n// # " + heading + "\n//\n"
	for _, item := range items {
		text += "//   - " + oneLine(strings.Map(printable, item)) + "\n"
	}
	return text
}

// firstCall returns the lines of a sample that makes the simplest call there is.
func (e *emitter) firstCall() []string {
	arguments := []string{"baseURL"}
	if servers := e.api.Servers; len(servers) == 1 && strings.Contains(servers[0].URL, "://") {
		arguments[0] = `""`
	}
	if len(e.api.Operations) == 0 {
		return []string{fmt.Sprintf("client, err := %s.New(%s)", e.opts.Package, arguments[0])}
	}
	op := slices.MinFunc(e.api.Operations, func(x, y *contract.Operation) int {
		return cmp.Or(cmp.Compare(effort(x), effort(y)), cmp.Compare(len(x.Path), len(y.Path)))
	})
	if len(op.Security) > 0 {
		for _, scheme := range op.Security[0] {
			credential := map[bool]string{false: "token", true: "user, password"}[scheme.Password]
			arguments = append(arguments, fmt.Sprintf("%s.%s(%s)", e.opts.Package, scheme.Option, credential))
		}
	}
	values := []string{"ctx"}
	for _, p := range op.PathParams {
		values = append(values, p.Name)
	}
	if values = append(values, "nil"); needsParams(op) {
		values[len(values)-1] = fmt.Sprintf("&%s.%s{…}", e.opts.Package, op.ParamsName)
	}
	if op.IfMatch != nil && op.IfMatch.Required {
		values = append(values, "runtime.IfMatch(tag)")
	}
	return []string{
		fmt.Sprintf("client, err := %s.New(%s)", e.opts.Package, strings.Join(arguments, ", ")),
		"…",
		fmt.Sprintf("result, err := client.%s(%s)", op.Name, strings.Join(values, ", ")),
	}
}

func needsParams(op *contract.Operation) bool {
	return op.BodyRequired || slices.ContainsFunc(op.Params, func(p *contract.Param) bool { return p.Required })
}

// effort is lowest for a read that takes no arguments, shows a credential and returns something.
func effort(op *contract.Operation) int {
	effort := 2 * len(op.PathParams)
	for cost, applies := range map[int]bool{
		100: op.Deprecated, 50: op.Method != http.MethodGet, 5: needsParams(op), 3: len(op.Results) == 0, 1: len(op.Security) == 0,
	} {
		if applies {
			effort += cost
		}
	}
	return effort
}
