package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// onEachDocument runs work for tenaz and for oapi-codegen by turns.
func onEachDocument(rounds int, work func(generator, document) (figures, error), report func(name string, ours, theirs figures)) error {
	for _, d := range documents {
		results, err := byTurns(rounds,
			func() (figures, error) { return work(tenaz, d) },
			func() (figures, error) { return work(oapiCodegen, d) })
		if err != nil {
			return err
		}
		report(d.name, results[0], results[1])
	}
	return nil
}

func generation(ctx context.Context, w *workshop) error {
	if err := w.equip(ctx); err != nil {
		return err
	}
	ratioHeader("Document", "tenaz", "oapi-codegen")
	generate := func(g generator, d document) (figures, error) { return w.generate(ctx, g, d.name, w.source(d)) }
	ourProduct, theirProduct, count := 1.0, 1.0, 0.0
	err := onEachDocument(3, generate, func(name string, ours, theirs figures) {
		ratioRow(name+", time", "%.2f s", ours[seconds], theirs[seconds], atMost(0.5))
		ratioRow(name+", peak memory", "%.0f MiB", ours[mebibytes], theirs[mebibytes], atMost(1))
		ourProduct, theirProduct, count = ourProduct*ours[seconds], theirProduct*theirs[seconds], count+1
	})
	if err == nil {
		ratioRow("Geometric mean of the times", "%.2f s", math.Pow(ourProduct, 1/count), math.Pow(theirProduct, 1/count), atMost(0.33))
	}
	return err
}

func compilation(ctx context.Context, w *workshop) error {
	if err := w.generateMissing(ctx); err != nil {
		return err
	}
	ratioHeader("Document", "tenaz", "oapi-codegen")
	return onEachDocument(3, func(g generator, d document) (figures, error) {
		return compileAlone(ctx, w.folder(g, d.name))
	}, func(name string, ours, theirs figures) {
		ratioRow(name+", time", "%.1f s", ours[seconds], theirs[seconds], atMost(1))
		ratioRow(name+", processor time", "%.1f s", ours[cpuSeconds], theirs[cpuSeconds], noTarget)
	})
}

// compileAlone measures go build of one package, with what it imports already in the build cache.
func compileAlone(ctx context.Context, folder string) (figures, error) {
	imports, err := output(ctx, folder, "go", "list", "-mod=mod", "-f", `{{join .Imports " "}}`, ".")
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, folder, append([]string{"go", "build"}, strings.Fields(imports)...)...); err != nil {
		return nil, err
	}
	// A new constant makes the build cache miss this package, and no other.
	nonce := filepath.Join(folder, "nonce.go")
	defer os.Remove(nonce)
	if err := os.WriteFile(nonce, fmt.Appendf(nil, "package api\n\nconst _ = %q\n", rand.Text()), 0o600); err != nil {
		return nil, err
	}
	return metered(ctx, folder, "go", "build", ".")
}

func outputSize(ctx context.Context, w *workshop) error {
	if err := w.generateMissing(ctx); err != nil {
		return err
	}
	ratioHeader("Document", "tenaz", "oapi-codegen")
	return onEachDocument(1, w.size, func(name string, ours, theirs figures) {
		ratioRow(name+", lines per operation", "%.0f", ours["lines"], theirs["lines"], noTarget)
		ratioRow(name+", source", "%.1f MiB", ours[mebibytes], theirs[mebibytes], noTarget)
	})
}

// size counts all bytes, and the lines of code that are not part of a model.
func (w *workshop) size(g generator, d document) (figures, error) {
	files, err := filepath.Glob(filepath.Join(w.folder(g, d.name), "*.gen.go"))
	if err != nil {
		return nil, err
	}
	size := figures{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		size[mebibytes] += float64(len(content)) / (1 << 20)
		code := string(content)
		if g == oapiCodegen {
			_, code, _ = strings.Cut(code, "\ntype RequestEditorFn ") // its models come first
		} else if strings.HasPrefix(filepath.Base(file), "models.") {
			continue
		}
		for line := range strings.Lines(code) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
				size["lines"] += 1 / float64(d.operations)
			}
		}
	}
	return size, nil
}
