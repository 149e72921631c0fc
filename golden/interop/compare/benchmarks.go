package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var resultLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+(.+)$`)

// benchmark runs Go benchmarks that take turns with a baseline by themselves,
// and returns for each name the run whose metric ratio is the median. A skipped
// one is absent.
func benchmark(ctx context.Context, dir, ratio string, arguments ...string) (map[string]figures, error) {
	printed, err := output(ctx, dir, append([]string{"go", "test", "-run", "^$"}, arguments...)...)
	if err != nil {
		return nil, err
	}
	runs := map[string][]figures{}
	for _, match := range resultLine.FindAllStringSubmatch(printed, -1) {
		run := figures{}
		for fields := strings.Fields(match[2]); len(fields) >= 2; fields = fields[2:] {
			if run[fields[1]], err = strconv.ParseFloat(fields[0], 64); err != nil {
				return nil, err
			}
		}
		runs[match[1]] = append(runs[match[1]], run)
	}
	results := map[string]figures{}
	for name, repeats := range runs {
		slices.SortFunc(repeats, func(a, b figures) int { return cmp.Compare(a[ratio], b[ratio]) })
		results[name] = repeats[len(repeats)/2]
	}
	return results, nil
}

func skippedRow(work string) { row(work, "skipped: a server is not installed", "", "", "", "") }

func transfers(ctx context.Context, w *workshop) error {
	results, err := benchmark(ctx, w.interop, "x-baseline", "-bench", ".", "-benchtime", "2x", "-count", "3", "./transfers")
	if err != nil {
		return err
	}
	ratioHeader("1 GiB, and baseline", "tenaz", "Baseline")
	for _, r := range []struct {
		benchmark, work string
		speed, memory   target
	}{
		{"VerifiedDownload/nginx", "Verified download from nginx, one GET into SHA-256", atLeast(1.3), atMost(32)},
		{"VerifiedDownload/go", "Verified download from a Go server, the same", atLeast(1.3), atMost(32)},
		{"VerifiedDownload/ceiling", "That download, SHA-256 alone from memory", noTarget, atMost(32)},
		{"ResumableDownload/Open", "Resumable stream from nginx, the verified one", atLeast(0.9), atMost(32)},
		{"ResumableDownload/SaveTo", "Resumable `SaveTo`, the verified one", atLeast(0.9), atMost(32)},
		{"ParallelDownloadWithLatency", "`Parallel(4)` at 20 ms of latency, sequential", atLeast(2), noTarget},
		{"ResumableUpload/parts", "Upload in parts, hashing and one PUT", atLeast(0.7), atMost(32)},
		{"ResumableUpload/tus", "Upload by tus, the same", atLeast(0.7), atMost(32)},
		{"UploadWithReceipts/signed", "Upload to signed URLs with receipts, the same", atLeast(0.7), atMost(32)},
		{"UploadWithReceipts/signed-named", "That with `Once`", noTarget, atMost(32)},
		{"UploadWithReceipts/ranges", "Upload in ranges with receipts and two SHA-1s, the same", atLeast(0.7), atMost(32)},
		{"UploadWithReceipts/ranges-named", "That with `Once`", noTarget, atMost(32)},
	} {
		result := results[r.benchmark]
		if result == nil {
			skippedRow(r.work)
			continue
		}
		ratioRow(r.work, "%.0f MiB/s", result["tenaz-MiB/s"], result["baseline-MiB/s"], r.speed)
		goal, holds := r.memory.verdict(result["MiB-allocated"])
		row("… allocated", fmt.Sprintf("%.1f MiB", result["MiB-allocated"]), "", "", goal, holds)
	}
	return nil
}

func journal(ctx context.Context, w *workshop) error {
	const folder = "./golden/fixtures/journal"
	cycles, err := benchmark(ctx, w.root(), "ratio", "-bench", "CallsAgainstBareCycles", "-count", "5", folder)
	if err != nil {
		return err
	}
	// Calls add entries, so this run is kept short.
	entries, err := benchmark(ctx, w.root(), "ratio", "-bench", "CallsAmongManyEntries", "-benchtime", "50x", folder)
	if err != nil {
		return err
	}
	ratioHeader("Journaled calls, and baseline", "tenaz", "Baseline")
	for _, r := range []struct {
		result             figures
		work, ours, theirs string
		target             target
	}{
		{cycles["CallsAgainstBareCycles/goroutines=1"], "1 goroutine, two bare cycles", "calls/s", "bare/s", atLeast(0.7)},
		{cycles["CallsAgainstBareCycles/goroutines=32"], "32 goroutines, two bare cycles", "calls/s", "bare/s", atLeast(0.7)},
		{entries["CallsAmongManyEntries/folder"], "Folder of 100,000 entries, of 1,000", "among-100000/s", "among-1000/s", target{0.8, 1.2}},
		{entries["CallsAmongManyEntries/sql"], "PostgreSQL with 100,000 entries, with 1,000", "among-100000/s", "among-1000/s", target{0.8, 1.2}},
	} {
		if r.result == nil {
			skippedRow(r.work)
			continue
		}
		ratioRow(r.work, "%.0f/s", r.result[r.ours], r.result[r.theirs], r.target)
	}
	return nil
}
