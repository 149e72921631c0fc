package generator_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/diff"
)

var (
	seeds         = flag.Uint64("seeds", 15, "how many random documents to try")
	moreDocuments = flag.String("documents", "", "glob of further one-file documents to reorder")
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, content []byte, err error) (path string) {
	t.Helper()
	check(t, err)
	path = filepath.Join(t.TempDir(), "api.yaml")
	check(t, os.WriteFile(path, content, 0o666))
	return path
}

func generated(t *testing.T, document, dir string) map[string]string {
	t.Helper()
	changes, _, err := generator.Changes(generator.Options{Source: generator.Source{Document: document}, Dir: dir})
	check(t, err)
	files := map[string]string{}
	for _, change := range changes {
		files[filepath.Base(change.Path)] = string(change.New)
	}
	if len(files) == 0 {
		t.Fatal("nothing was generated")
	}
	return files
}

func sameFiles(t *testing.T, want, got map[string]string) {
	t.Helper()
	for name := range want {
		before, after := strings.Split(want[name]+"\nend", "\n"), strings.Split(got[name]+"\nend", "\n")
		for i := range min(len(before), len(after)) {
			if before[i] != after[i] {
				t.Fatalf("%s:%d was\n%s\nand is\n%s", name, i+1, before[i], after[i])
			}
		}
	}
	if !maps.Equal(want, got) {
		t.Fatal("there are more files")
	}
}

// shuffled returns a copy, free of aliases, with every mapping and every list
// whose order means nothing in a random order.
func shuffled(random *rand.Rand, node *yaml.Node, unordered bool) *yaml.Node {
	if node.Alias != nil {
		node = node.Alias
	}
	out := &yaml.Node{Kind: node.Kind, Style: node.Style &^ yaml.FoldedStyle, Tag: node.Tag, Value: node.Value}
	var groups [][]*yaml.Node
	if node.Kind == yaml.MappingNode {
		// Lists such as x-enum-varnames go by position.
		paired := slices.ContainsFunc(node.Content, func(key *yaml.Node) bool { return strings.HasPrefix(key.Value, "x-enum") })
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0].Value
			groups = append(groups, []*yaml.Node{pair[0], shuffled(random, pair[1], key == "parameters" || key == "required" || key == "enum" && !paired)})
		}
	} else {
		for _, item := range node.Content {
			groups = append(groups, []*yaml.Node{shuffled(random, item, false)})
		}
	}
	if unordered || node.Kind == yaml.MappingNode {
		random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	}
	out.Content = slices.Concat(groups...)
	return out
}

func reorder(t *testing.T, content []byte, seed uint64) {
	want := generated(t, save(t, content, nil), "api")
	var root yaml.Node
	check(t, yaml.Unmarshal(content, &root))
	random := rand.New(rand.NewPCG(seed, 1))
	for range 2 {
		text, err := yaml.Marshal(shuffled(random, &root, false))
		sameFiles(t, want, generated(t, save(t, text, err), "api"))
	}
}

func TestReorderingChangesNoByte(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			content, err := json.Marshal(newDrafter(seed, "400", "409", "default").document())
			check(t, err)
			reorder(t, content, seed)
		})
	}
	for name, operation := range map[string]string{
		"parameters whose types want one name": `{responses: {}, parameters: [
			{name: sort_by, in: query, schema: {enum: [a, b]}},
			{name: sortBy, in: query, schema: {enum: [c, d]}},
			{name: sortBy, in: cookie, schema: {enum: [e, f]}}]}`,
		"one schema written twice": `{responses: {
			200: {content: {application/json: {schema: {required: [a, b], properties: {a: {enum: [c, d, e]}, b: {}}}}}},
			202: {content: {application/json: {schema: {required: [a, b], properties: {a: {enum: [c, d, e]}, b: {}}}}}}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				reorder(t, []byte("{openapi: 3.0.3, paths: {/a: {get: "+operation+"}}}"), seed)
			}
		})
	}
	for _, pattern := range []string{"../openapi/*.yaml", "../golden/fixtures/*/openapi.yaml", *moreDocuments} {
		paths, err := filepath.Glob(pattern)
		check(t, err)
		for _, path := range paths {
			t.Run(path, func(t *testing.T) {
				content, err := os.ReadFile(path)
				check(t, err)
				reorder(t, content, 0)
			})
		}
	}
}

func TestAddingRenamesNothing(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := newDrafter(seed)
			build := func() *contract.API {
				content, err := json.Marshal(d.document())
				api, _, err := generator.Contract(generator.Source{Document: save(t, content, err)})
				check(t, err)
				return api
			}
			before := build()
			for step := range 6 {
				d.add(step)
				after := build()
				for _, change := range diff.Compare(before, after).Changes {
					if !strings.HasSuffix(change.Kind, "-added") {
						t.Fatalf("addition %d: %s: %s", step, change.Subject, change.Message)
					}
				}
				before = after
			}
		})
	}
}

func TestOutputIsTheSameFromAnyFolder(t *testing.T) {
	files := map[string]string{
		"spec/api.yaml": `{openapi: 3.0.3, paths: {/a: {get: {responses: {200: {content: {application/json: {schema: {$ref: "one/item.yaml"}}}}}}}}}`,
		// Two files of one name tempt a generator to tell them apart by path.
		"spec/one/item.yaml": `{properties: {next: {$ref: "../two/item.yaml"}}}`,
		"spec/two/item.yaml": `{properties: {size: {type: integer}}}`,
	}
	var want map[string]string
	for _, home := range []string{t.TempDir(), filepath.Join(t.TempDir(), "a b", "ç")} {
		for name, content := range files {
			path := filepath.Join(home, name)
			check(t, os.MkdirAll(filepath.Dir(path), 0o777))
			check(t, os.WriteFile(path, []byte(content), 0o666))
		}
		for from, document := range map[string]string{".": "spec/api.yaml", "spec": "./api.yaml", "spec/one": "../api.yaml", "..": filepath.Join(home, "spec/api.yaml")} {
			t.Chdir(filepath.Join(home, from))
			got := generated(t, document, "api")
			if want == nil {
				want = got
			}
			sameFiles(t, want, got)
		}
	}
}
