package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// document is a real OpenAPI document that oapi-codegen can do too.
type document struct {
	name, file string
	operations int
}

var documents = []document{
	{"asana", "asana_oas.yaml", 167},
	{"discord", "openapi.json", 242},
	{"klaviyo", "stable.json", 345},
	oxide,
	{"xero-accounting", "xero_accounting.yaml", 235},
}

var oxide = document{"oxide", "oxide.json", 315}

// generator is a program's name, and that of the folder of its packages.
type generator string

const (
	tenaz       generator = "tenaz"
	oapiCodegen generator = "oapi-codegen"
)

var errNoCorpus = errors.New("it needs the corpus of real documents, whose folder -corpus names")

// workshop is a scratch module in which both generators write, with this
// module's dependencies.
type workshop struct {
	dir, interop, corpus string
	equipped             bool
}

func newWorkshop(corpus string) (w *workshop, err error) {
	if _, err := os.Stat("peers/openapi.yaml"); err != nil {
		return nil, fmt.Errorf("run this from golden/interop: %w", err)
	}
	w = &workshop{}
	if w.interop, err = os.Getwd(); err != nil {
		return nil, err
	}
	if w.corpus, err = filepath.Abs(corpus); err != nil {
		return nil, err
	}
	w.dir, err = os.MkdirTemp("", "compare")
	return w, err
}

func (w *workshop) root() string             { return filepath.Join(w.interop, "..", "..") }
func (w *workshop) source(d document) string { return filepath.Join(w.corpus, "specs", d.name, d.file) }

func (w *workshop) folder(g generator, name string) string {
	return filepath.Join(w.dir, string(g), name)
}

// equip is prepare for the sections that need the corpus.
func (w *workshop) equip(ctx context.Context) error {
	for _, d := range documents {
		if _, err := os.Stat(w.source(d)); err != nil {
			return errNoCorpus
		}
	}
	return w.prepare(ctx)
}

// prepare builds the generators and makes the module, the first time.
func (w *workshop) prepare(ctx context.Context) error {
	if w.equipped {
		return nil
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(w.dir, name), content, 0o600)
		}
		if err != nil {
			return err
		}
	}
	bin := filepath.Join(w.dir, "bin") + string(filepath.Separator)
	for dir, command := range map[string][]string{
		w.root():  {"go", "build", "-o", bin, "./cmd/tenaz"},
		w.interop: {"go", "build", "-o", bin, "github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen"},
		w.dir:     {"go", "mod", "edit", "-module", "scratch", "-replace", "github.com/tenaz-go/tenaz=" + w.root()},
	} {
		if _, err := output(ctx, dir, command...); err != nil {
			return err
		}
	}
	w.equipped = true
	return nil
}

// generate writes the package name afresh from the document at source.
func (w *workshop) generate(ctx context.Context, g generator, name, source string) (figures, error) {
	folder, program := w.folder(g, name), filepath.Join(w.dir, "bin", string(g))
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o700)); err != nil {
		return nil, err
	}
	if g == tenaz {
		return metered(ctx, folder, program, "generate", "--package", "api", source)
	}
	return metered(ctx, folder, program, "-config", filepath.Join(w.interop, "peers", "oapi-codegen.yaml"), "-o", "client.gen.go", source)
}

// generateMissing makes the packages that no earlier section has left.
func (w *workshop) generateMissing(ctx context.Context) error {
	if err := w.equip(ctx); err != nil {
		return err
	}
	for _, d := range documents {
		for _, g := range []generator{tenaz, oapiCodegen} {
			if _, err := os.Stat(w.folder(g, d.name)); err == nil {
				continue
			}
			if _, err := w.generate(ctx, g, d.name, w.source(d)); err != nil {
				return err
			}
		}
	}
	return nil
}
