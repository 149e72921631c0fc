// Package decidetest builds contracts from scraps of YAML.
package decidetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/problem"
)

func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Build builds the contract of a document, given from its third line on.
func Build(t testing.TB, text string, include ...string) (*contract.API, problem.List, error) {
	t.Helper()
	doc, err := Load(t, text)
	if err != nil {
		return nil, nil, err
	}
	return decide.Build(doc, decide.Options{Include: include})
}

// Load loads a document, given from its third line on.
func Load(t testing.TB, text string) (*load.Document, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(path, []byte("openapi: 3.1.0\ninfo: {title: T, version: '1'}\n"+strings.TrimPrefix(text, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return load.File(path, load.Options{})
}

// BuildOne builds a document whose only operation has the given members, in YAML's flow style.
func BuildOne(t *testing.T, method, members string) (*contract.Operation, problem.List) {
	t.Helper()
	api, warnings, err := Build(t, "paths: {/things: {"+method+": {operationId: act, "+members+"}}}")
	if err != nil {
		t.Fatal(err)
	}
	return api.Operations[0], warnings
}

func JSONBody(schema string) string { return "{content: {application/json: {schema: " + schema + "}}}" }

const NoContent = "responses: {'204': {description: d}}"

func Header(name, more string) string {
	return "{name: " + name + ", in: header, " + more + "}"
}

func Object(properties string) string { return "{type: object, properties: {" + properties + "}}" }

// Rules checks the evidence for some facts. A row is a method, the members of an
// operation, and the evidence as "FACT RULE LINE, …". The members start on line 3.
func Rules(t *testing.T, facts []string, rows [][3]string) {
	t.Helper()
	for _, row := range rows {
		op, _ := BuildOne(t, row[0], strings.ReplaceAll(row[1], "\n", "\n "))
		var got []string
		for _, e := range op.Evidence {
			if slices.Contains(facts, e.Fact) {
				got = append(got, e.Fact+" "+e.Rule+" "+strings.TrimPrefix(e.From, "api.yaml:"))
			}
		}
		if strings.Join(got, ", ") != row[2] {
			t.Errorf("%s %s:\ngot  %s\nwant %s", row[0], row[1], strings.Join(got, ", "), row[2])
		}
	}
}
