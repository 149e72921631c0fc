package generator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// largeSource is the number of bytes from which a client is worth a word.
const largeSource = 10e6

// sizes holds the bytes of each declaration before formatting, by name.
type sizes struct{ operations, models map[string]int }

// advice says what Include would keep of a very large client, or is "".
// The figures are shares of what was emitted, as emitting again could take as long.
func (s sizes) advice(api *contract.API, files map[string][]byte) string {
	var whole, inModels float64
	for name, content := range files {
		if whole += float64(len(content)); strings.HasPrefix(name, "models.") {
			inModels += float64(len(content))
		}
	}
	if whole < largeSource || len(api.Operations) == 0 {
		return ""
	}
	kept := func(operations []*contract.Operation) string {
		var types []*contract.Type
		var names, models []string
		for _, op := range operations {
			types, names = append(append(types, op.Sends()...), op.Reads()...), append(names, op.Name)
		}
		for model := range contract.Reach(types) {
			models = append(models, model.Name)
		}
		bytes := (whole-inModels)*share(s.operations, names) + inModels*share(s.models, models)
		return fmt.Sprintf("about %.1f MB", max(bytes/1e6, 0.1))
	}

	tagged := map[string][]*contract.Operation{}
	for _, op := range api.Operations {
		for _, tag := range slices.Compact(slices.Sorted(slices.Values(op.Tags))) {
			tagged[tag] = append(tagged[tag], op)
		}
	}
	tags := slices.SortedFunc(maps.Keys(tagged), func(a, b string) int { return cmp.Or(len(tagged[b])-len(tagged[a]), cmp.Compare(a, b)) })
	start := fmt.Sprintf("the client is %.0f MB of source, which is slow to compile; --include would keep", whole/1e6)
	if len(tags) < 2 {
		middle := len(api.Operations) / 2
		return fmt.Sprintf("%s %s for one of its %d operations, such as %s", start, kept(api.Operations[middle:middle+1]), len(api.Operations), api.Operations[middle].Name)
	}
	largest, typical := tags[0], tags[len(tags)/2]
	return fmt.Sprintf("%s %s for the largest of its %d tags, %q (%d of %d operations), and %s for a typical one, %q (%d)", start,
		kept(tagged[largest]), len(tags), largest, len(tagged[largest]), len(api.Operations), kept(tagged[typical]), typical, len(tagged[typical]))
}

// share returns how much of all sizes the names have.
func share(sizes map[string]int, names []string) float64 {
	part, all := 0, 0
	for _, name := range names {
		part += sizes[name]
	}
	for _, size := range sizes {
		all += size
	}
	return float64(part) / float64(max(all, 1))
}
