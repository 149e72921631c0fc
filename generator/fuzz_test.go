package generator_test

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/emit"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// awkwardNames clash with what a client declares, with Go, or with each other.
var awkwardNames = strings.Fields(`Client New NewKey Code CodeOf code Recover recover Extra extra Body body BodyForm Meta Union String string
	error int64 nil type func init main runtime context time io iter upload download ctx c params opts ifMatch core err v yield _ - -1 +1 1 1.0
	a A a_b aB a-b AB a.b AParams AResult AAll AEvents AWait ABody AResponse AItem AFromString AString WithA WithAFunc CodeA opA Base Value Any
	marshalJSON readByte ß ǅ İ ı 日付 ٣ é é ́ id ID Id data items next next_cursor cursor page limit has_more errors message idempotency_key`)

// hostileTexts try to become code wherever they are printed.
var hostileTexts = []string{
	"", " ", "\n", "\x00", "\ufeff", "\f", "`", `"`, `\`, ",", "%s", "{{.}}", "*/ var Injected int /*", "\nvar Injected int\n", "\rvar Injected int",
	"`\nvar Injected = `", `"; var Injected = "`, "\n//go:generate x", "go:build ignore", "\n+build ignore\n", "line x.go:1", "\u2028var Injected int",
}

// vandal draws documents that are rarely sensible, and whose text is hostile.
type vandal struct {
	*rand.Rand
	names      []string
	components []string
}

func pick[T any](v *vandal, choices ...T) T { return choices[v.IntN(len(choices))] }

func (v *vandal) text() string {
	if v.IntN(8) == 0 {
		return pick(v, hostileTexts...)
	}
	return pick(v, v.names...)
}

func (v *vandal) list(most int, draw func() any) []any {
	list := []any{}
	for range v.IntN(most + 1) {
		list = append(list, draw())
	}
	return list
}

func (v *vandal) members(most int, key func() string, draw func() any) object {
	members := object{}
	for range v.IntN(most + 1) {
		members[key()] = draw()
	}
	return members
}

func (v *vandal) scalar() any { return pick[any](v, v.text(), v.text(), 1, -1, 0.5, 1e30, true, nil) }

func (v *vandal) described(o object) object {
	for _, keyword := range []string{"description", "title", "x-go-name"} {
		if v.IntN(6) == 0 {
			o[keyword] = v.text()
		}
	}
	return o
}

func (v *vandal) reference() string { return "#/components/schemas/" + pick(v, v.components...) }

func (v *vandal) schema(depth int) object {
	if depth == 0 || v.IntN(4) == 0 {
		return pick(v, object{"$ref": v.reference()}, object{"$ref": v.reference()}, object{"type": "string"}, object{"type": "integer"}, object{})
	}
	s, below := v.described(object{}), func() any { return v.schema(depth - 1) }
	kind := func() any { return pick(v, "string", "integer", "number", "boolean", "array", "object", "null") }
	for range 1 + v.IntN(3) {
		switch v.IntN(12) {
		case 0, 1, 2:
			s["properties"], s["required"] = v.members(4, v.text, below), v.list(4, func() any { return v.text() })
		case 3:
			s["type"] = pick[any](v, kind(), v.list(3, kind))
		case 4:
			s["enum"], s["x-enum-varnames"] = v.list(3, v.scalar), v.list(3, v.scalar)
		case 5, 6, 7:
			s[pick(v, "allOf", "oneOf", "anyOf")] = v.list(3, below)
		case 8:
			s[pick(v, "items", "additionalProperties")] = pick(v, below(), below(), any(false))
		case 9:
			s["discriminator"] = object{"propertyName": v.text(), "mapping": v.members(2, v.text, func() any { return v.reference() })}
		case 10:
			s[pick(v, "nullable", "readOnly", "writeOnly", "deprecated")] = true
		default:
			s["format"] = pick(v, "binary", "date-time", "uuid", "uint64")
		}
	}
	return s
}

func (v *vandal) content() object {
	media := func() string {
		return pick(v, "application/json", "application/json", "application/problem+json", "multipart/form-data",
			"application/x-www-form-urlencoded", "text/plain", "text/event-stream", "*/*", "a/b;"+v.text())
	}
	return v.described(object{"required": v.IntN(2) == 0, "content": v.members(2, media, func() any { return object{"schema": v.schema(3)} })})
}

func (v *vandal) operation() any {
	parameter := func() any {
		name := pick(v, pick(v, v.names...), "x"+v.text(), "Idempotency-Key", "If-Match")
		return v.described(object{"name": name, "in": pick(v, "path", "query", "query", "header", "cookie"), "required": v.IntN(2) == 0, "schema": v.schema(2)})
	}
	response := func() any {
		r := v.content()
		r["headers"] = v.members(1, func() string { return pick(v, "Link", "ETag", "X-Error-Code") }, func() any { return object{"schema": v.schema(1)} })
		return r
	}
	status := func() string { return pick(v, "200", "200", "202", "2XX", "302", "400", "428", "default") }
	return v.described(object{
		"operationId": v.text(), "parameters": v.list(4, parameter), "requestBody": v.content(), "responses": v.members(3, status, response),
		"security": []any{object{v.text(): []any{}}},
	})
}

func vandalised(seed uint64) object {
	v := &vandal{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range 8 {
		v.names = append(v.names, pick(v, awkwardNames...))
	}
	v.names, v.components = append(v.names, "a"), v.names[:4]
	schemas := object{}
	for _, name := range v.components {
		schemas[name] = v.schema(3)
	}
	path := func() string {
		return "/" + pick(v, v.names...) + "/{" + pick(v, v.names...) + "}/" + strings.Trim(v.text(), "{}")
	}
	method := func() string { return pick(v, "get", "post", "put") }
	scheme := func() any {
		return v.described(object{"type": pick(v, "http", "apiKey"), "scheme": pick(v, "basic", v.text()), "in": "query", "name": v.text()})
	}
	return object{
		"openapi": pick(v, "3.0.3", "3.1.0"), "info": object{"title": v.text()}, "servers": []any{object{"url": v.text()}},
		"paths":      v.members(3, path, func() any { return v.members(2, method, v.operation) }),
		"components": object{"schemas": schemas, "securitySchemes": v.members(2, v.text, scheme)},
	}
}

// allowedImports is all that a client may import.
type allowedImports map[string]*types.Package

func loadAllowedImports(tb testing.TB) allowedImports {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "context", "io", "iter", "time",
		emit.RuntimePath, emit.RuntimePath+"/descriptor", emit.RuntimePath+"/impl", emit.RuntimePath+"/download")
	if err != nil {
		tb.Fatal(err)
	}
	allowed := allowedImports{}
	for _, p := range loaded {
		allowed[p.PkgPath] = p.Types
	}
	return allowed
}

func (allowed allowedImports) Import(path string) (*types.Package, error) {
	if allowed[path] == nil {
		return nil, errors.New("a client may not import this")
	}
	return allowed[path], nil
}

func (allowed allowedImports) compile(sources map[string]string) error {
	positions := token.NewFileSet()
	var files []*ast.File
	for name, source := range sources {
		file, err := parser.ParseFile(positions, name, source, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if _, ok := ast.ParseDirective(comment.Slash, comment.Text); ok || strings.HasPrefix(comment.Text, "//line ") || strings.HasPrefix(comment.Text, "// +build") {
					return errors.New("text became a directive: " + comment.Text)
				}
			}
		}
		files = append(files, file)
	}
	checked, err := (&types.Config{Importer: allowed}).Check("api", positions, files, nil)
	if _, injected := checked.Scope().Lookup("Injected").(*types.Var); injected {
		return errors.New("text became code")
	}
	return err
}

// FuzzClientsCompile requires of any document a problem with a place, or a client that
// compiles and is the same on every run.
func FuzzClientsCompile(f *testing.F) {
	allowed := loadAllowedImports(f)
	for seed := range uint64(40) {
		f.Add(seed)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, seed uint64) {
		document, err := json.Marshal(vandalised(seed))
		check(t, err)
		opts := generator.Options{Source: generator.Source{Document: filepath.Join(folder, "api.json")}, Dir: filepath.Join(folder, "api")}
		check(t, os.WriteFile(opts.Document, document, 0o600))
		_, _, err = generator.Contract(opts.Source)
		if list, ok := errors.AsType[problem.List](err); ok && list[0].Place.Line > 0 {
			return
		}
		t.Logf("%s", document)
		sources := generated(t, opts.Document, opts.Dir)
		check(t, allowed.compile(sources))
		sameFiles(t, sources, generated(t, opts.Document, opts.Dir))
	})
}
