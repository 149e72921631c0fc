package main

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/tenaz-go/tenaz/golden/interop/compare/reliability"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

func faults(ctx context.Context, _ *workshop) error {
	all := rivals.All()
	titles, totals := []string{"Fault"}, []string{"Scenarios with harm"}
	columns := make([][]reliability.Result, len(all))
	var group errgroup.Group // the scenarios mostly wait
	for i, rival := range all {
		titles, columns[i] = append(titles, rival.Name), make([]reliability.Result, len(reliability.Scenarios))
		for j, scenario := range reliability.Scenarios {
			group.Go(func() (err error) {
				columns[i][j], err = scenario.Run(ctx, rival)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}

	header(titles...)
	for j, scenario := range reliability.Scenarios {
		cells := []string{scenario.Name}
		for _, column := range columns {
			cells = append(cells, column[j].String())
		}
		row(cells...)
	}
	for _, column := range columns {
		harmed := 0
		for _, result := range column {
			if result != (reliability.Result{Ending: result.Ending}) {
				harmed++
			}
		}
		totals = append(totals, fmt.Sprint(harmed, " of ", len(column)))
	}
	row(totals...)
	return nil
}
