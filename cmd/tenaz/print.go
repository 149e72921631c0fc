package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/generator/problem"
)

const (
	verboseFlag = "verbose"
	// Up to longReport problems are all shown; past it, shownOfKind of each kind.
	longReport  = 40
	shownOfKind = 5
)

// printProblems writes problems to standard error, grouped by kind.
func printProblems(command *cobra.Command, level string, problems problem.List) {
	verbose, _ := command.Flags().GetBool(verboseFlag)
	out := command.ErrOrStderr()
	for rest := problems.Sorted(); len(rest) > 0; {
		count := slices.IndexFunc(rest, func(p problem.Problem) bool { return p.Kind != rest[0].Kind })
		if count < 0 {
			count = len(rest)
		}
		shown := count
		if !verbose && len(problems) > longReport && count > shownOfKind+1 {
			shown = shownOfKind
		}
		heading := level + ": " + rest[0].Kind
		if count > 1 {
			heading += fmt.Sprintf(" (%d)", count)
		}
		fmt.Fprintln(out, heading)
		for _, p := range rest[:shown] {
			fmt.Fprintln(out, " ", explain.Printable(p.Error()))
		}
		if shown < count {
			fmt.Fprintf(out, "  and %d more, which --%s lists\n", count-shown, verboseFlag)
		}
		rest = rest[count:]
	}
}

func printJSON(command *cobra.Command, value any) error {
	encoder := json.NewEncoder(command.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
