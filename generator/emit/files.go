package emit

import (
	"bytes"
	"fmt"
	"go/scanner"
	"go/token"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/imports"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// declaration is the source of one model or operation.
type declaration struct {
	name   string
	source string
}

const (
	largestFile  = 400 << 10
	smallestFile = largestFile / 16
)

// split shares declarations among files by the start of their names, so that a
// new declaration moves no others unless its own file has grown too large.
func split(base string, declarations []declaration) map[string][]declaration {
	files := map[string][]declaration{}
	var place func(prefix string, group []declaration)
	place = func(prefix string, group []declaration) {
		// A dot, as go build reads a name that ends in _js or _arm as a constraint.
		name := strings.TrimSuffix(base+"."+prefix, ".")
		if size(group) <= largestFile || len(prefix) >= 64 {
			files[name] = group
			return
		}
		byLetter := map[string][]declaration{}
		for _, d := range group {
			byLetter[letterAt(d.name, len(prefix))] = append(byLetter[letterAt(d.name, len(prefix))], d)
		}
		for _, letter := range slices.Sorted(maps.Keys(byLetter)) {
			if next := byLetter[letter]; letter == "" || size(next) < smallestFile {
				files[name] = append(files[name], next...)
			} else {
				place(prefix+letter, next)
			}
		}
	}
	if len(declarations) > 0 {
		place("", declarations)
	}
	return files
}

// letterAt returns a character for byte i of name that suits any file system.
func letterAt(name string, i int) string {
	switch {
	case i >= len(name):
		return ""
	case name[i] == '_' || name[i] >= 0x80:
		return string(rune('0' + name[i]%10))
	}
	return strings.ToLower(name[i : i+1])
}

func size(declarations []declaration) (total int) {
	for _, d := range declarations {
		total += len(d.source)
	}
	return total
}

// file puts declarations under a header, imports what they name, and formats them.
func (e *emitter) file(name string, declarations []declaration) ([]byte, error) {
	body := make([]byte, 0, size(declarations))
	for _, d := range declarations {
		body = append(body, d.source...)
	}
	var source bytes.Buffer
	source.WriteString(e.opts.Header + "\n\n")
	if name == "client" {
		source.WriteString(comment(fmt.Sprintf("Package %s is a client for %s.", e.opts.Package, e.title())))
	}
	fmt.Fprintf(&source, "package %s\n\n", e.opts.Package)
	if used := e.packagesNamedIn(body); len(used) > 0 {
		source.WriteString("import (\n")
		for _, alias := range used {
			importPath := e.imports[alias]
			if alias == path.Base(importPath) {
				alias = ""
			}
			fmt.Fprintf(&source, "%s %q\n", alias, importPath)
		}
		source.WriteString(")\n\n")
	}
	source.Write(body)
	// FormatOnly: searching for imports is what makes goimports slow.
	return imports.Process(name+".gen.go", source.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
}

func (e *emitter) packagesNamedIn(source []byte) []string {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	used := map[string]bool{}
	previous := ""
	for {
		_, kind, text := tokens.Scan()
		if kind == token.EOF {
			return slices.Sorted(maps.Keys(used))
		}
		if kind == token.PERIOD && e.imports[previous] != "" {
			used[previous] = true
		}
		previous = text
	}
}

// goType writes a type, and notes the packages that it needs.
func (e *emitter) goType(t *contract.Type) string {
	return t.Source(func(importPath string) string {
		// An underscore keeps the name clear of every argument and declaration.
		alias := fmt.Sprintf("%s_%s", strings.Map(lowerLetter, path.Base(importPath)), checksum(importPath))
		if importPath == "time" {
			alias = importPath
		}
		e.importMutex.Lock()
		defer e.importMutex.Unlock()
		e.imports[alias] = importPath
		return alias
	})
}

func lowerLetter(r rune) rune {
	if r < 'a' || r > 'z' {
		return -1
	}
	return r
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }
