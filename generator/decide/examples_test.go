package decide_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/emit"
	"github.com/tenaz-go/tenaz/generator/load"
)

// The examples of real documents, where valid, come back equal from their Go
// types. TENAZ_CORPUS names a folder with manifest.tsv; this compiles each client.
func TestCorpusExamplesSurviveTheirTypes(t *testing.T) {
	corpus := os.Getenv("TENAZ_CORPUS")
	if corpus == "" {
		t.Skip("TENAZ_CORPUS is not set")
	}
	table := csv.NewReader(bytes.NewReader(decidetest.Must(os.ReadFile(filepath.Join(corpus, "manifest.tsv")))))
	table.Comma, table.LazyQuotes = '\t', true
	counts := map[string]int{}
	for _, row := range decidetest.Must(table.ReadAll())[1:] {
		t.Run(row[0], func(t *testing.T) {
			doc := decidetest.Must(load.File(filepath.Join(corpus, row[1]), load.Options{Root: filepath.Join(corpus, "specs", row[0])}))
			tryExamples(t, doc, counts)
		})
	}
	t.Log(counts)
}

var beyondInt64 = regexp.MustCompile(`number \d{19,} into Go (value of type )?int64|number into Go int64 .*: value out of range`)

func tryExamples(t *testing.T, doc *load.Document, counts map[string]int) {
	api, typed, err := decide.BuildWithSchemas(doc)
	if err != nil {
		t.Fatal(err)
	}
	var examples []load.Example
	var input bytes.Buffer
	types := map[string]string{}
	for example := range doc.Examples() {
		schema, ok := typed[example.Schema]
		var value any
		switch {
		case !ok:
			counts["of a schema with no type of its own"]++
		case json.Unmarshal(example.Value, &value) != nil || schema.Schema.VisitJSON(value, openapi3.DisablePatternValidation()) != nil:
			counts["invalid against their schema"]++
		default:
			name := schema.Type.String()
			types[name] = fmt.Sprintf("%q: new(%s),\n", name, name)
			input.Write(decidetest.Must(json.Marshal(map[string]any{"Type": name, "Value": json.RawMessage(example.Value)})))
			examples = append(examples, example)
		}
	}
	if examples == nil {
		return
	}
	results := json.NewDecoder(bytes.NewReader(runRoundTrip(t, api, types, &input)))
	for _, example := range examples {
		var result struct {
			Value json.RawMessage
			Error string
		}
		if err := results.Decode(&result); err != nil {
			t.Fatal(err)
		}
		counts["tried"]++
		switch sent, got := exact(example.Value), exact(result.Value); {
		case reflect.DeepEqual(sent, got):
		case result.Error == "" && reflect.DeepEqual(rounded(example.Value), rounded(result.Value)):
			counts["equal only as float64"]++
		case beyondInt64.MatchString(result.Error):
			counts["refused for an integer beyond int64"]++
		case result.Error != "" && contradictsAnAlternative(typed[example.Schema].Schema, example.Value):
			counts["refused for a member that is wrong in the alternative that lists it"]++
		default:
			counts["failed"]++
			t.Errorf("%s: %s %s", example.Place, result.Error, difference("", sent, got))
		}
	}
}

// contradictsAnAlternative reports whether an object is valid only because some
// alternative does not list a member that it has wrong. Alternatives that share
// a struct give that member one type.
func contradictsAnAlternative(schema *openapi3.Schema, example []byte) bool {
	members, _ := rounded(example).(map[string]any)
	for _, alternative := range slices.Concat(schema.OneOf, schema.AnyOf) {
		for name, value := range members {
			if listed := alternative.Value.Properties[name]; listed != nil && len(schema.Properties) > 0 && listed.Value.VisitJSON(value) != nil {
				return true
			}
		}
	}
	return false
}

// runRoundTrip compiles the client as a program that decodes and encodes each input.
func runRoundTrip(t *testing.T, api *contract.API, types map[string]string, input *bytes.Buffer) []byte {
	files := decidetest.Must(emit.Files(api, emit.Options{Package: "main", RuntimePath: emit.RuntimePath}))
	files["main.go"] = decidetest.Must(os.ReadFile("testdata/roundtrip/main.go"))
	files["types.go"] = fmt.Appendf(nil, "package main\nimport %q\nvar _ runtime.Time\nvar typesByName = map[string]any{\n", emit.RuntimePath)
	for _, line := range types {
		files["types.go"] = append(files["types.go"], line...)
	}
	files["types.go"] = append(files["types.go"], "}\n"...)
	dir := t.TempDir()
	arguments := []string{"run", "-gcflags=-N -l"}
	for name, content := range files {
		if strings.HasPrefix(name, "operations") || strings.HasPrefix(name, "client") {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, filepath.Join(dir, name))
	}
	command := exec.Command("go", arguments...)
	command.Stdin, command.Stderr = input, t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func rounded(data []byte) (value any) {
	_ = json.Unmarshal(data, &value)
	return value
}

// exact decodes JSON with each number as a fraction.
func exact(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	var convert func(any) any
	convert = func(value any) any {
		switch value := value.(type) {
		case json.Number:
			number, _ := new(big.Rat).SetString(string(value))
			return json.Number(number.RatString())
		case []any:
			for i := range value {
				value[i] = convert(value[i])
			}
		case map[string]any:
			for name := range value {
				value[name] = convert(value[name])
			}
		}
		return value
	}
	return convert(value)
}

func difference(pointer string, sent, got any) string {
	switch sent := sent.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for _, members := range []map[string]any{sent, got} {
			for name := range members {
				before, wasThere := sent[name]
				after, isThere := got[name]
				if wasThere != isThere {
					return fmt.Sprintf("%s/%s: %.60v was there: %v, is there: %v", pointer, name, fmt.Sprint(before), wasThere, isThere)
				} else if !reflect.DeepEqual(before, after) {
					return difference(pointer+"/"+name, before, after)
				}
			}
		}
	case []any:
		got, _ := got.([]any)
		for i := range min(len(sent), len(got)) {
			if !reflect.DeepEqual(sent[i], got[i]) {
				return difference(fmt.Sprintf("%s/%d", pointer, i), sent[i], got[i])
			}
		}
	}
	return fmt.Sprintf("%s: %.60s became %.60s", pointer, fmt.Sprint(sent), fmt.Sprint(got))
}
