package tenaz_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz"
)

// A standard package has no dot in its first element.
var allowedImport = regexp.MustCompile(`^"([^./]+|github.com/tenaz-go/tenaz/runtime|github.com/go-json-experiment/json|golang.org/x/text/encoding)(/.*)?"$`)

// Whatever the runtime imports, on any platform, every client links and every
// vendored copy requires.
func TestTheRuntimeImportsOnlyItselfJSONAndCharsets(t *testing.T) {
	imports := 0
	err := fs.WalkDir(tenaz.Source, "runtime", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		for _, spec := range file.Imports {
			if imports++; !allowedImport.MatchString(spec.Path.Value) {
				t.Errorf("%s imports %s", name, spec.Path.Value)
			}
		}
		return err
	})
	if err != nil || imports == 0 {
		t.Fatalf("read %d imports: %v", imports, err)
	}
}
