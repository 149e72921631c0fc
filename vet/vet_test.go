package vet_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/tenaz-go/tenaz/vet"
)

// The cases call the golden clients, so the module's root is the test's folder.
func TestFindings(t *testing.T) {
	module, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, module, vet.Analyzer, "./vet/testdata/etag", "./vet/testdata/errortext", "./vet/testdata/key", "./vet/testdata/stream")
}
