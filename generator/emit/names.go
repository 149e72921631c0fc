package emit

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// RuntimePath is the import path of the runtime, unless it is vendored.
const RuntimePath = "github.com/tenaz-go/tenaz/runtime"

// The runtime's packages, as paths under its root.
const (
	rootPackage       = ""
	descriptorPackage = "/descriptor"
	implPackage       = "/impl"
	downloadPackage   = "/download"
	uploadPackage     = "/upload"
	webhookPackage    = "/webhook"
	hooksPackage      = "/impl/hooks"
)

// rootNames are the names that generated code shares with its users.
var rootNames = []string{
	"CallOption", "ClientOption", "CodeOf", "Date", "Decimal", "Event", "File", "Lacking",
	"Meta", "Nullable", "Precondition", "RawJSON", "Recovered", "Time",
}

// runtime writes a name of the runtime: one of rootNames, or else one of impl.
func (e *emitter) runtime(name string) *jen.Statement {
	if slices.Contains(rootNames, name) {
		return e.from(rootPackage, name)
	}
	return e.from(implPackage, name)
}

// from writes a name of one of the runtime's packages.
func (e *emitter) from(pkg, name string) *jen.Statement {
	return jen.Qual(e.opts.RuntimePath+pkg, name)
}

// beside writes a name of the package that declares t.
func (e *emitter) beside(t reflect.Type, name string) *jen.Statement {
	return e.from(strings.TrimPrefix(t.PkgPath(), RuntimePath), name)
}

// reflected writes the type of a descriptor.
func (e *emitter) reflected(t reflect.Type) *jen.Statement {
	switch {
	case t.PkgPath() != "":
		return e.beside(t, t.Name())
	case t.Kind() == reflect.Slice:
		return join(jen.Op("[]"), e.reflected(t.Elem()))
	case t.Kind() == reflect.Pointer:
		return join(jen.Op("*"), e.reflected(t.Elem()))
	}
	return jen.Id(t.String())
}

func (e *emitter) typeOf(value any) *jen.Statement { return e.reflected(reflect.TypeOf(value)) }

var runtimeKinds = map[contract.Kind]string{contract.Raw: "RawJSON", contract.Decimal: "Decimal", contract.Time: "Time", contract.Date: "Date", contract.File: "File"}

// goType writes a type of the contract.
func (e *emitter) goType(t *contract.Type) *jen.Statement {
	switch t.Kind {
	case contract.Slice:
		return join(jen.Op("[]"), e.goType(t.Elem))
	case contract.Map:
		return join(jen.Id("map[string]"), e.goType(t.Elem))
	case contract.Pointer:
		return join(jen.Op("*"), e.goType(t.Elem))
	case contract.Nullable:
		return join(e.runtime("Nullable"), jen.Types(e.goType(t.Elem)))
	case contract.Raw, contract.Decimal, contract.Time, contract.Date, contract.File:
		return e.runtime(runtimeKinds[t.Kind])
	case contract.Stream:
		return jen.Qual("io", "ReadCloser")
	}
	if t.Import == "" {
		return jen.Id(t.String())
	}
	// An underscore keeps the name clear of every argument, declaration and other import.
	e.aliases[t.Import] = strings.Map(lowerLetter, path.Base(t.Import)) + "_" + checksum(t.Import)
	return jen.Qual(t.Import, t.Name)
}

func lowerLetter(r rune) rune {
	if r < 'a' || r > 'z' {
		return -1
	}
	return r
}

// packageNames returns the names of the packages that need no alias, by path.
func packageNames(runtimePath string) map[string]string {
	names := map[string]string{"context": "context", "io": "io", "iter": "iter", "net/http": "http", "time": "time"}
	for _, pkg := range []string{rootPackage, descriptorPackage, implPackage, downloadPackage, uploadPackage, webhookPackage, hooksPackage} {
		names[runtimePath+pkg] = path.Base(RuntimePath + pkg)
	}
	return names
}

// nameImports fixes what each package is called, whichever a file names first.
// No argument has the name of a package that a method's body uses.
func (e *emitter) nameImports(file *jen.File) {
	for importPath, alias := range e.aliases {
		file.ImportAlias(importPath, alias)
	}
	file.ImportNames(e.packageNames)
	if path.Base(e.opts.RuntimePath) != "runtime" {
		file.ImportAlias(e.opts.RuntimePath, "runtime")
	}
}

// join writes parts with no space between them.
func join(parts ...jen.Code) *jen.Statement { return jen.Custom(jen.Options{}, parts...) }
