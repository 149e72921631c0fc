package golden_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var directive = regexp.MustCompile(`(?m)^//go:generate go run github.com/tenaz-go/tenaz/cmd/tenaz (generate .*)$`)

func TestCommittedClientsAreCurrent(t *testing.T) {
	tenaz := filepath.Join(t.TempDir(), "tenaz.exe")
	if output, err := exec.Command("go", "build", "-o", tenaz, "../cmd/tenaz").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// go test caches a pass until a file that the test itself has looked at changes.
	for _, folder := range []string{".", "../openapi", "../cmd", "../generator", "../templates"} {
		if err := filepath.WalkDir(folder, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	checked := 0
	for _, pattern := range []string{"*/doc.go", "*/*/doc.go", "*/*/*/doc.go", "*/*/*/*/doc.go"} {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range directive.FindAllStringSubmatch(string(source), -1) {
				command := exec.Command(tenaz, append(strings.Fields(match[1]), "--check")...)
				command.Dir = filepath.Dir(file)
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("%s is stale; run go generate there\n%s", command.Dir, output)
				}
				checked++
			}
		}
	}
	if checked < 2 {
		t.Errorf("found only %d clients", checked)
	}
}

// An operation is its method, params, result and descriptor, and its share of client.gen.go.
func TestAnOperationTakesAtMost25Lines(t *testing.T) {
	for _, client := range []string{"catalogo", "artifacts"} {
		var sizes []int
		for _, declaration := range codeLines(t, filepath.Join(client, "operations.gen.go")) {
			if declaration.startsOperation {
				sizes = append(sizes, 0)
			}
			sizes[len(sizes)-1] += declaration.lines
		}
		shared := 0
		for _, declaration := range codeLines(t, filepath.Join(client, "client.gen.go")) {
			shared += declaration.lines
		}
		slices.Sort(sizes)
		median, share := sizes[len(sizes)/2], shared/len(sizes)
		t.Logf("%s: %d lines at the median, and %d of shared code for each", client, median, share)
		if median+share > 25 {
			t.Errorf("%s: an operation takes %d lines", client, median+share)
		}
	}
}

type measured struct {
	lines           int
	startsOperation bool
}

// codeLines counts the lines of each declaration that are neither blank nor comments.
func codeLines(t *testing.T, path string) (declarations []measured) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range file.Decls {
		if general, ok := declaration.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			continue
		}
		text := string(source[declaration.Pos()-file.FileStart : declaration.End()-file.FileStart])
		m := measured{startsOperation: strings.Contains(text, "impl.Do(")}
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
				m.lines++
			}
		}
		declarations = append(declarations, m)
	}
	return declarations
}
