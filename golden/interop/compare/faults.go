package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tenaz-go/tenaz/golden/interop/compare/reliability"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

// column is one client in a table of faults.
type column struct {
	title string
	api   reliability.API
	ours  bool
	play  func(reliability.Scenario) (reliability.Result, error)
}

func faults(ctx context.Context, _ *workshop) error {
	var columns []column
	for _, rival := range rivals.All() {
		columns = append(columns, column{rival.Name, reliability.Shop, rival.Name == rivals.Tenaz.Name,
			func(s reliability.Scenario) (reliability.Result, error) { return s.Run(ctx, rival) }})
	}
	return faultTable(columns)
}

// vendor is an API with an SDK of its own. Its name and that with "-go" are
// folders of rivals/testdata.
type vendor struct {
	title, name, file string
	api               reliability.API
	operations        []string
}

var vendors = []vendor{
	{"Stripe", "stripe", "spec3.yaml", reliability.Stripe, []string{"PostCustomers", "GetCustomers", "GetCustomersCustomer"}},
	{"OpenAI", "openai", "openapi.yaml", reliability.OpenAI, []string{"createBatch", "listBatches", "retrieveBatch", "createChatCompletion", "createResponse"}},
}

func vendorFaults(ctx context.Context, w *workshop) error {
	var columns []column
	for _, v := range vendors {
		ours, theirs, err := v.build(ctx, w)
		if err != nil {
			return err
		}
		on := func(p rivals.Program) func(reliability.Scenario) (reliability.Result, error) {
			return func(s reliability.Scenario) (reliability.Result, error) { return s.RunProgram(ctx, p) }
		}
		columns = append(columns, column{v.title + ": tenaz", v.api, true, on(ours)}, column{v.name + "-go", v.api, false, on(theirs)})
	}
	return faultTable(columns)
}

// build makes the vendor's two programs. Ours has the profile and no overlay.
func (v vendor) build(ctx context.Context, w *workshop) (ours, theirs rivals.Program, err error) {
	source := w.source(document{name: v.name, file: v.file})
	if _, err := os.Stat(source); err != nil {
		return "", "", errNoCorpus
	}
	programs, folder := filepath.Join(w.interop, "compare", "rivals", "testdata", v.name), filepath.Join(w.dir, v.name)
	if err := errors.Join(w.equip(ctx), os.CopyFS(folder, os.DirFS(programs))); err != nil {
		return "", "", err
	}
	generate := []string{filepath.Join(w.dir, "bin", string(tenaz)), "generate", "-o", "api", "--package", "api", source}
	for _, operation := range v.operations {
		generate = append(generate, "--include", operation)
	}
	ours, theirs = rivals.Program(filepath.Join(folder, "tenaz.exe")), rivals.Program(filepath.Join(folder, "sdk.exe"))
	for _, command := range [][]string{generate, {"go", "build", "-o", string(ours)}, {"go", "build", "-C", programs + "-go", "-o", string(theirs)}} {
		if _, err := output(ctx, folder, command...); err != nil {
			return "", "", err
		}
	}
	return ours, theirs, nil
}

// faultTable prints the scenarios that any of the columns can meet. Harm from
// tenaz is an error too.
func faultTable(columns []column) (harm error) {
	scenarios := slices.DeleteFunc(slices.Clone(reliability.Scenarios), func(s reliability.Scenario) bool {
		return !slices.ContainsFunc(columns, func(c column) bool { return s.On&c.api != 0 })
	})
	results := make([][]reliability.Result, len(scenarios))
	var group errgroup.Group // the scenarios mostly wait
	for i, scenario := range scenarios {
		results[i] = make([]reliability.Result, len(columns))
		for j, c := range columns {
			if results[i][j].Ending = "n/a"; scenario.On&c.api != 0 {
				group.Go(func() (err error) {
					results[i][j], err = c.play(scenario)
					return err
				})
			}
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}

	titles, finished, harmed := []string{"Fault"}, []string{"Done with no harm"}, []string{"With harm"}
	for j, c := range columns {
		var played, done, harmful int
		for i, scenario := range scenarios {
			switch result := results[i][j]; {
			case scenario.On&c.api == 0:
				continue
			case result.Harmful():
				if harmful++; c.ours {
					harm = errors.Join(harm, fmt.Errorf("harm from tenaz: %s: %v", scenario.Name, result))
				}
			case result.Ending == "done":
				done++
			}
			played++
		}
		titles, finished, harmed = append(titles, c.title), append(finished, fmt.Sprint(done, " of ", played)), append(harmed, fmt.Sprint(harmful, " of ", played))
	}
	header(titles...)
	for i, scenario := range scenarios {
		cells := []string{scenario.Name}
		for _, result := range results[i] {
			cells = append(cells, result.String())
		}
		row(cells...)
	}
	row(finished...)
	row(harmed...)
	return harm
}
