package generator_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/emit"
)

// Packages, arguments and models all take the names that generated code imports.
func TestImportsClashWithNothing(t *testing.T) {
	names := []string{"runtime", "descriptor", "impl", "download", "upload", "context", "io", "iter", "time"}
	foreign := map[string]string{"context": "Context", "io": "Reader", "time": "Month", emit.RuntimePath: "Date"}
	files := map[string]string{"go.mod": "module shop\ngo 1.26\n"}
	var route, parameters, schemas, actions string
	for _, name := range names {
		for _, folder := range []string{"a/" + name, "b/" + name} {
			files[folder+"/t.go"], foreign["shop/"+folder] = "package "+name+"\ntype T string\n", "T"
		}
		route += "/{" + name + "}"
		parameters += fmt.Sprintf("{name: %s, in: path, required: true, schema: {$ref: '#/components/schemas/%[1]s'}},", name)
		schemas += name + ": {type: string, enum: [a]},"
	}
	var properties string
	for path, name := range foreign {
		id := strings.NewReplacer("/", "", ".", "", "-", "").Replace("Of" + path)
		schemas += id + ": {type: string},"
		properties += fmt.Sprintf("%s: {$ref: '#/components/schemas/%[1]s'},", id)
		parameters += fmt.Sprintf("{name: %s, in: query, schema: {$ref: '#/components/schemas/%[1]s'}},", id)
		actions += fmt.Sprintf("{target: $.components.schemas.%s, update: {x-go-type: p.%s, x-go-type-import: {path: %s}}},", id, name, path)
	}
	const content = "{description: D, content: {application/json: {schema: {$ref: '#/components/schemas/%s'}}}}"
	files["api.yaml"] = fmt.Sprintf("openapi: 3.0.3\ninfo: {title: T, version: '1'}\n"+
		"paths: {'%s': {get: {parameters: [%s], responses: {200: "+content+", 400: "+content+"}}}}\n"+
		"components: {schemas: {%s All: {properties: {%s}}}}\n", route, parameters, "All", "Ofshopaimpl", schemas, properties)
	files["overlay.yaml"] = "overlay: 1.0.0\ninfo: {title: T, version: '1'}\nactions: [" + actions + "]\n"

	project, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	files["go.work"] = fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", project)
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source := generator.Source{Document: "api.yaml", Overlays: []string{"overlay.yaml"}}
	for dir, vendor := range map[string]string{"linked": "", "vendored": "internal/impl"} {
		if _, err := generator.Generate(generator.Options{Source: source, Dir: dir, VendorRuntime: vendor}); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.CommandContext(t.Context(), "go", "build", "./linked", "./vendored")
	build.Env = append(os.Environ(), "GOFLAGS=", "GOWORK=")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
