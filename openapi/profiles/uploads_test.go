package profiles_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
)

func TestAnUploadThatTheDocumentDoesNotFitIsLeftOut(t *testing.T) {
	for profile, path := range map[string]string{
		"openai": "/uploads", "box": "/files/upload_sessions", "lakefs": "'/repositories/{repository}/branches/{branch}/staging/pmpu'",
	} {
		values := ""
		if profile == "lakefs" {
			values = "parameters: [{name: repository, in: path, required: true, schema: {type: string}}, {name: branch, in: path, required: true, schema: {type: string}}], "
		}
		if op := build(t, profile, one("example.com", "post "+path, values)).Operations[0]; op.Upload != nil {
			t.Errorf("%s: %v", profile, op.Upload.Binding())
		}
	}
}

func TestCorpusUploadsAreBound(t *testing.T) {
	corpus := os.Getenv("TENAZ_CORPUS")
	if corpus == "" {
		t.Skip("TENAZ_CORPUS is not set")
	}
	for _, c := range []struct {
		file, profile string
		want          int
	}{{"openai/openapi.yaml", "", 1}, {"box/openapi.json", "", 2}, {"lakefs/swagger.yml", "lakefs", 1}} {
		api, _, err := generator.Contract(generator.Source{Document: filepath.Join(corpus, "specs", c.file), Profile: c.profile})
		if err != nil {
			t.Fatal(err)
		}
		bound := 0
		for _, op := range api.Operations {
			if op.Upload != nil {
				bound++
			}
		}
		if bound != c.want {
			t.Errorf("%s: %d uploads, want %d", c.file, bound, c.want)
		}
	}
}
