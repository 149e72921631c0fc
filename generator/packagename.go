package generator

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// packageName checks the name that is given, or chooses one for dir.
func packageName(dir, given string) (string, error) {
	if given != "" {
		if !isPackageName(given) {
			return "", fmt.Errorf("%q cannot be the name of a Go package", given)
		}
		return given, nil
	}
	if name := handwrittenPackage(dir); name != "" {
		return name, nil
	}
	folder, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	name := strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, filepath.Base(folder))
	if name == ignoredPackage {
		name += "api"
	}
	if !isPackageName(name) {
		return "", fmt.Errorf("the folder's name, %q, cannot be that of a Go package; give one with --package", filepath.Base(folder))
	}
	return name, nil
}

// The go command passes over the files of a package of this name.
const ignoredPackage = "documentation"

func isPackageName(name string) bool {
	return token.IsIdentifier(name) && name != "_" && name != ignoredPackage
}

// handwrittenPackage returns the package that go generate would name in dir, so
// that a run from a shell or from CI gives the same files.
func handwrittenPackage(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if built, _ := build.Default.MatchFile(dir, name); !built {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && !ast.IsGenerated(file) {
			return file.Name.Name
		}
	}
	return ""
}
