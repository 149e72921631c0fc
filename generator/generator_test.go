package generator_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
)

func TestGenerateWritesWhatPlanAnnounces(t *testing.T) {
	opts := generator.Options{Source: generator.Source{Document: "../openapi/catalogo.yaml"}, Dir: filepath.Join(t.TempDir(), "api")}
	planned, _, err := generator.Plan(opts)
	if err != nil || len(planned) == 0 {
		t.Fatalf("planned %d files, %v", len(planned), err)
	}
	if _, err := generator.Generate(opts); err != nil {
		t.Fatal(err)
	}
	for _, change := range planned {
		if written, err := os.ReadFile(change.Path); err != nil || string(written) != string(change.New) {
			t.Errorf("%s is not as planned: %v", change.Path, err)
		}
	}
}
