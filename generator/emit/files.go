package emit

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"
)

// declaration is the source of one model or operation.
type declaration struct {
	name    string
	source  string
	imports []string // the lines that it needs in its file's import block
}

// render writes code without formatting it, and keeps the imports that jennifer
// found for it. Files are put together later, when the size of each part is known.
func (e *emitter) render(code ...jen.Code) (d declaration) {
	const endOfImports = "\f"
	file := jen.NewFile("p")
	file.NoFormat = true
	e.nameImports(file)
	file.Id(endOfImports)
	for _, c := range code {
		file.Add(c)
	}
	var text strings.Builder
	_ = file.Render(&text) // only formatting and writing can fail
	head, source, _ := strings.Cut(text.String(), endOfImports)
	for line := range strings.Lines(head) {
		if strings.Contains(line, `"`) {
			d.imports = append(d.imports, strings.TrimPrefix(line, "import "))
		}
	}
	d.source = strings.TrimSpace(source)
	return d
}

// declare renders all the code of one model or operation.
func (e *emitter) declare(name string, code ...jen.Code) declaration {
	d := e.render(code...)
	d.name, d.source = name, d.source+"\n\n"
	clear(e.aliases)
	return d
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

func sizes(declarations []declaration) map[string]int {
	byName := make(map[string]int, len(declarations))
	for _, d := range declarations {
		byName[d.name] += len(d.source)
	}
	return byName
}

// file puts declarations under a header and their imports, and formats them.
func (e *emitter) file(name string, declarations []declaration) ([]byte, error) {
	var source bytes.Buffer
	source.WriteString(e.opts.Header + "\n\n")
	if name == "client" {
		source.WriteString(e.packageDoc())
	}
	fmt.Fprintf(&source, "package %s\n\n", e.opts.Package)
	used := map[string]bool{}
	for _, d := range declarations {
		for _, line := range d.imports {
			used[line] = true
		}
	}
	if len(used) > 0 {
		fmt.Fprintf(&source, "import (\n%s)\n\n", strings.Join(slices.Sorted(maps.Keys(used)), ""))
	}
	source.Grow(size(declarations))
	for _, d := range declarations {
		source.WriteString(d.source)
	}
	// FormatOnly: searching for imports is what makes goimports slow.
	return imports.Process(name+".gen.go", source.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }
