package load_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/load"
)

// Each of these heads is one line, so a case's own text starts on line 2.
const (
	v30 = "<<: {openapi: 3.0.3, info: {title: T, version: '1'}, paths: {}}\n"
	v31 = "<<: {openapi: 3.1.0, info: {title: T, version: '1'}}\n"
	v20 = "<<: {swagger: '2.0', info: {title: T, version: '1'}, paths: {}}\n"
	ok  = "responses: {204: {description: Done}}"
)

type files map[string]string

// A scenario is api.yaml with the files beside it, and what loading must give.
type scenario struct {
	name     string
	api      string
	files    files             // overlay.yaml is applied if present
	want     map[string]string // JSON by pointer into the result; "" for nothing there
	warnings []string
	errors   []string
}

// enter moves to a fresh repository that holds the files.
func enter(t testing.TB, all files) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, ".git", "")
	for name, text := range all {
		write(t, name, text)
	}
}

func write(t testing.TB, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (s scenario) load(t *testing.T) (*load.Document, error) {
	t.Helper()
	enter(t, s.files)
	write(t, "api.yaml", s.api)
	var opts load.Options
	if s.files["overlay.yaml"] != "" {
		opts.Overlays = []string{"overlay.yaml"}
	}
	return load.File("api.yaml", opts)
}

func (s scenario) mustLoad(t *testing.T) *load.Document {
	t.Helper()
	doc, err := s.load(t)
	if err != nil {
		t.Fatal(err)
	}
	if err := load.CheckNormalForm(doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func run(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			if s.errors != nil {
				_, err := s.load(t)
				if err == nil {
					t.Fatal("the document loaded")
				}
				sameLines(t, err.Error(), s.errors)
				return
			}
			doc := s.mustLoad(t)
			sameLines(t, doc.Warnings.Error(), s.warnings)
			for pointer, want := range s.want {
				if got := valueAt(t, doc, pointer); got != canonical(t, want) {
					t.Errorf("%s\n got %s\nwant %s", pointer, got, want)
				}
			}
		})
	}
}

func sameLines(t *testing.T, got string, want []string) {
	t.Helper()
	if got = filepath.ToSlash(got); got != strings.Join(want, "\n") {
		t.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
}

func canonical(t *testing.T, text string) string {
	t.Helper()
	value := jsontext.Value(text)
	if err := value.Canonicalize(); err != nil && text != "" {
		t.Fatalf("%s: %v", text, err)
	}
	return string(value)
}

func valueAt(t *testing.T, doc *load.Document, pointer string) string {
	t.Helper()
	text, err := doc.API.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	for _, token := range slices.Collect(jsontext.Pointer(pointer).Tokens()) {
		var members map[string]jsontext.Value
		if err := json.Unmarshal(text, &members); err != nil {
			t.Fatalf("%s at %s: %v", pointer, token, err)
		}
		text = members[token]
	}
	return canonical(t, string(text))
}

// schemaA returns a document whose schema A is on line 4.
func schemaA(head, schema string) string {
	return head + "components:\n schemas:\n  A: " + schema + "\n"
}

// getA returns a document with the operation GET /a, whose fields are on line 3.
func getA(head, fields string) string {
	return head + "paths: {/a: {get: {" + ok + ",\n " + fields + "}}}\n"
}

const a = "/components/schemas/A"
