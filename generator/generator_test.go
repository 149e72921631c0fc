package generator_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
)

func TestGenerateWritesWhatPlanAnnounces(t *testing.T) {
	opts := generator.Options{Source: generator.Source{Document: "../openapi/catalogo.yaml"}, Dir: filepath.Join(t.TempDir(), "api")}
	changed, _, err := generator.Changes(opts)
	if err != nil || len(changed) == 0 {
		t.Fatalf("changed %d files, %v", len(changed), err)
	}
	if _, err := generator.Generate(opts); err != nil {
		t.Fatal(err)
	}
	for _, change := range changed {
		if written, err := os.ReadFile(change.Path); err != nil || string(written) != string(change.New) {
			t.Errorf("%s is not as changed: %v", change.Path, err)
		}
	}
}
