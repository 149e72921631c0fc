// Package document is the loaded document as every subject sees it. Values go by
// their JSON pointers, which become files and lines in problems and evidence.
// A problem stops nothing, so one run reports them all.
package document

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// Document is a loaded document with the problems that have been found in it.
type Document struct {
	*load.Document
	Warned, Failed problem.List
	files          map[string]string // as From writes them
}

// New starts with no problems.
func New(loaded *load.Document) *Document {
	if loaded.API.Components == nil {
		loaded.API.Components = &openapi3.Components{}
	}
	return &Document{Document: loaded, files: map[string]string{}}
}

func (d *Document) Warn(pointer, kind, format string, args ...any) {
	d.Warned = append(d.Warned, d.Problem(pointer, kind, format, args...))
}

func (d *Document) Fail(pointer, kind, format string, args ...any) {
	d.Failed = append(d.Failed, d.Problem(pointer, kind, format, args...))
}

func (d *Document) Problem(pointer, kind, format string, args ...any) problem.Problem {
	return problem.Problem{Place: d.Locate(pointer), Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// From writes where a value stands as FILE:LINE, the same in any working folder.
func (d *Document) From(pointer string) string {
	at := d.Locate(pointer)
	if d.FromProfile(pointer) {
		return fmt.Sprint(at.File, ":", at.Line) // it is in no folder of the user's
	}
	if d.files[at.File] == "" {
		entry, _ := filepath.Abs(d.Locate("").File)
		file, _ := filepath.Abs(at.File)
		relative, _ := filepath.Rel(filepath.Dir(entry), file)
		d.files[at.File] = filepath.ToSlash(cmp.Or(relative, filepath.Base(file)))
	}
	return fmt.Sprint(d.files[at.File], ":", at.Line)
}
