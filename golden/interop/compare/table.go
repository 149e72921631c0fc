package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func header(titles ...string) {
	row(titles...)
	fmt.Printf("|%s\n", strings.Repeat("---|", len(titles)))
}

// target is the range that a figure should lie in.
type target struct{ low, high float64 }

func atMost(limit float64) target  { return target{0, limit} }
func atLeast(limit float64) target { return target{limit, math.Inf(1)} }

// noTarget is for a figure that is only reported.
var noTarget target

// verdict returns the cells under Target and Holds.
func (t target) verdict(figure float64) (goal, holds string) {
	switch {
	case t == noTarget:
		return "none", ""
	case t.low == 0:
		goal = fmt.Sprint("≤ ", t.high)
	case math.IsInf(t.high, 1):
		goal = fmt.Sprint("≥ ", t.low)
	default:
		goal = fmt.Sprint(t.low, " to ", t.high)
	}
	if t.low <= figure && figure <= t.high {
		return goal, "yes"
	}
	return goal, "**no**"
}

func ratioHeader(work, ours, theirs string) { header(work, ours, theirs, "Ratio", "Target", "Holds") }

// ratioRow prints two figures in one format, and the first as a share of the second.
func ratioRow(work, format string, ours, theirs float64, t target) {
	goal, holds := t.verdict(ours / theirs)
	row(work, fmt.Sprintf(format, ours), fmt.Sprintf(format, theirs), fmt.Sprintf("%.2f", ours/theirs), goal, holds)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// figures are what one run gave, by unit.
type figures map[string]float64

func medians(runs []figures) figures {
	middle := figures{}
	for unit := range runs[0] {
		var values []float64
		for _, run := range runs {
			values = append(values, run[unit])
		}
		middle[unit] = median(values)
	}
	return middle
}

// byTurns runs each of the works once a round, starting with another each time,
// so that all meet the same machine. It returns each one's medians.
func byTurns(rounds int, works ...func() (figures, error)) ([]figures, error) {
	runs := make([][]figures, len(works))
	for round := range rounds {
		for turn := range works {
			i := (round + turn) % len(works)
			run, err := works[i]()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], run)
		}
	}
	results := make([]figures, len(works))
	for i := range works {
		results[i] = medians(runs[i])
	}
	return results, nil
}
