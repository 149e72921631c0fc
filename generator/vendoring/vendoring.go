// Package vendoring makes the copy of the runtime that a module keeps in order
// not to require tenaz.
package vendoring

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/tenaz-go/tenaz"
	"github.com/tenaz-go/tenaz/generator/emit"
	"github.com/tenaz-go/tenaz/generator/write"
)

// ImportPath returns the import path of a folder, which need not exist yet,
// from the go.mod above it.
func ImportPath(dir string) (string, error) {
	folder, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for below := ""; ; folder, below = filepath.Dir(folder), path.Join(filepath.Base(folder), below) {
		name := filepath.Join(folder, "go.mod")
		content, err := os.ReadFile(name)
		switch {
		case err == nil:
			return joinImportPath(name, content, below)
		case !errors.Is(err, fs.ErrNotExist):
			return "", err
		case folder == filepath.Dir(folder):
			return "", fmt.Errorf("%s is in no Go module, so the runtime would have no import path; run go mod init first", dir)
		}
	}
}

func joinImportPath(goMod string, content []byte, below string) (string, error) {
	modulePath := modfile.ModulePath(content)
	switch {
	case modulePath == "":
		return "", fmt.Errorf("%s names no module", goMod)
	case slices.Contains(strings.Split(below, "/"), "vendor"):
		return "", errors.New("go does not import from a folder named vendor; choose one such as internal/tenaz")
	}
	importPath := path.Join(modulePath, below)
	return importPath, module.CheckImportPath(importPath)
}

// Folders returns the runtime as it is to stand in dir, under that import path.
// Folders that an earlier copy had and this one lacks are there, and empty.
func Folders(dir, importPath string) ([]write.Folder, error) {
	files := map[string]map[string][]byte{}
	err := fs.WalkDir(tenaz.Source, "runtime", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		folder := filepath.Join(dir, strings.TrimPrefix(path.Dir(name), "runtime"))
		if files[folder] == nil {
			files[folder] = map[string][]byte{}
		}
		files[folder][entry.Name()], err = relocate(name, importPath)
		return err
	})
	if err != nil {
		return nil, err
	}
	licence, err := marked("LICENSE")
	if err != nil {
		return nil, err
	}
	files[filepath.Clean(dir)]["LICENSE"] = licence

	var folders []write.Folder
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		// A folder that matters and cannot be read is reported when it is changed.
		if folder := filepath.Join(dir, name); err == nil && entry.IsDir() && files[folder] == nil {
			files[folder] = nil
		}
		return nil
	})
	for folder, content := range files {
		folders = append(folders, write.Folder{Path: folder, Files: content, Runtime: true})
	}
	slices.SortFunc(folders, func(a, b write.Folder) int { return strings.Compare(a.Path, b.Path) })
	return folders, nil
}

func marked(name string) ([]byte, error) {
	content, err := tenaz.Source.ReadFile(name)
	return append([]byte(write.RuntimeHeader+"\n\n"), content...), err
}

// relocate returns a file of the runtime with its imports pointed at the copy.
func relocate(name, importPath string) ([]byte, error) {
	source, err := marked(name)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, spec := range file.Imports {
		rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), emit.RuntimePath)
		if !ours {
			continue
		}
		spec.EndPos, spec.Path.Value = spec.End(), strconv.Quote(importPath+rest)
		if rest == "" && spec.Name == nil && path.Base(importPath) != "runtime" {
			spec.Name = &ast.Ident{NamePos: spec.Pos(), Name: "runtime"}
		}
	}
	var out bytes.Buffer
	err = format.Node(&out, positions, file)
	return out.Bytes(), err
}
