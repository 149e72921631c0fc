package contract_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/problem"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// decide builds the contract of a document, given from its third line on.
func decide(t testing.TB, text string, include ...string) (*contract.API, problem.List, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(path, []byte("openapi: 3.1.0\ninfo: {title: T, version: '1'}\n"+strings.TrimPrefix(text, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	doc, err := load.File(path, load.Options{})
	if err != nil {
		return nil, nil, err
	}
	return contract.Build(doc, contract.Options{Include: include})
}

// decideOne builds a document whose only operation has the given members, in YAML's flow style.
func decideOne(t *testing.T, method, members string) (*contract.Operation, problem.List) {
	t.Helper()
	api, warnings, err := decide(t, "paths: {/things: {"+method+": {operationId: act, "+members+"}}}")
	if err != nil {
		t.Fatal(err)
	}
	return api.Operations[0], warnings
}

func jsonBody(schema string) string { return "{content: {application/json: {schema: " + schema + "}}}" }
