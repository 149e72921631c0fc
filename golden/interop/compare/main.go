// Compare measures tenaz beside its peers, and prints the results of
// docs/benchmarks.md. Run it from golden/interop on a quiet machine:
//
//	go run ./compare [-sections calls,reliability] [-corpus DIR]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/golden/interop/compare/reliability"
)

// section prints one part of the results.
type section struct {
	name, title string
	run         func(context.Context, *workshop) error
}

var sections = []section{
	{"generation", "Generation", generation},
	{"size", "Size of the output", outputSize},
	{"compilation", "Compilation", compilation},
	{"largest", "Compilation of the largest clients", largest},
	{"scaling", "Scaling", scaling},
	{"calls", "Calls", calls},
	{"transfers", "Transfers", transfers},
	{"journal", "Journal", journal},
	{"reliability", "Reliability", faults},
	{"vendors", "Reliability beside the vendors' SDKs", vendorFaults},
	{graphSection, "Microsoft Graph", graph},
}

func main() {
	log.SetFlags(0)
	reliability.ActAsChild()
	actAsMeter()

	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	chosen := flag.String("sections", strings.Join(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == graphSection }), ","),
		"what to measure; there is also "+graphSection)
	corpus := flag.String("corpus", "../../../shared/corpus", "the `folder` of real documents, with specs/NAME/FILE beneath it")
	flag.Parse()
	wanted := strings.Split(*chosen, ",")
	if flag.NArg() > 0 || slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(wanted, *corpus); err != nil {
		log.Fatal(err)
	}
}

func run(wanted []string, corpus string) (failures error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	w, err := newWorkshop(corpus)
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.dir)

	fmt.Printf("## Results\n\n%s on %s/%s, %d cores of %s.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), processor())
	for _, s := range sections {
		if !slices.Contains(wanted, s.name) || ctx.Err() != nil {
			continue
		}
		fmt.Printf("\n### %s\n\n", s.title)
		start := time.Now()
		if err := s.run(ctx, w); errors.Is(err, errNoCorpus) {
			fmt.Printf("Not measured: %v.\n", err)
		} else if err != nil {
			fmt.Println("Failed.")
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.name, err))
		}
		log.Printf("(%s took %v)", s.name, time.Since(start).Round(time.Second))
	}
	return failures
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return "an unnamed processor"
}
