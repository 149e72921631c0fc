package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// release is the commit whose clients the present ones are compiled beside.
const release = "c53b177"

// largestDocuments are too much for the peers.
var largestDocuments = []document{{name: "github", file: "api.github.com.json"}, {name: "stripe", file: "spec3.yaml"}}

const mostMebibytes = 1280

// largest measures the compilation of the largest clients beside those of the release.
func largest(ctx context.Context, w *workshop) error {
	for _, d := range largestDocuments {
		if _, err := os.Stat(w.source(d)); err != nil {
			return errNoCorpus
		}
	}
	released, err := w.checkOutRelease(ctx)
	if err = errors.Join(err, w.prepare(ctx)); err != nil {
		return err
	}
	ratioHeader("Document", "tenaz", "`"+release+"`")
	for _, d := range largestDocuments {
		var builds []func() (figures, error)
		for _, module := range []string{w.dir, released} {
			folder := filepath.Join(module, "largest", d.name)
			if _, err := output(ctx, module, filepath.Join(module, "bin", string(tenaz)), "generate", "--package", "api", "-o", folder, w.source(d)); err != nil {
				return err
			}
			builds = append(builds, func() (figures, error) { return compileAlone(ctx, folder) })
		}
		results, err := byTurns(3, builds...)
		if err != nil {
			return err
		}
		ours, theirs := results[0], results[1]
		ratioRow(d.name+", processor time", "%.1f s", ours[cpuSeconds], theirs[cpuSeconds], atMost(0.5))
		_, holds := atMost(mostMebibytes).verdict(ours[mebibytes])
		row(d.name+", peak memory", fmt.Sprintf("%.0f MiB", ours[mebibytes]), fmt.Sprintf("%.0f MiB", theirs[mebibytes]),
			fmt.Sprintf("%.2f", ours[mebibytes]/theirs[mebibytes]), fmt.Sprintf("≤ %d MiB", mostMebibytes), holds)
	}
	return nil
}

// checkOutRelease returns the folder of the release's module, with its generator in bin.
func (w *workshop) checkOutRelease(ctx context.Context) (string, error) {
	// The go command passes over a folder with such a name.
	folder, archive := filepath.Join(w.dir, "_release"), filepath.Join(w.dir, "release.tar")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return "", err
	}
	for _, command := range [][]string{
		{"git", "-C", w.root(), "archive", "-o", archive, release},
		{"tar", "-xf", archive},
		{"go", "build", "-o", "bin" + string(filepath.Separator), "./cmd/tenaz"},
	} {
		if _, err := output(ctx, folder, command...); err != nil {
			return "", err
		}
	}
	return folder, nil
}
