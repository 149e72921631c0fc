// Command tenaz generates Go clients from OpenAPI documents, and helps to keep
// them right as the documents change.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/problem"
	"github.com/tenaz-go/tenaz/generator/write"
	"github.com/tenaz-go/tenaz/vet"
)

const (
	exitFailure = 1 // a bad document, stale output, a breaking change or a finding
	exitUsage   = 2
)

// errReported is a failure that the command has put into words already.
var errReported = errors.New("failure")

// usageError is a wrong call.
type usageError struct{ error }

func main() {
	if calledByGoVet(os.Args[1:]) {
		unitchecker.Main(vet.Analyzer)
	}
	os.Exit(run())
}

func run() int {
	// Whatever fails before a command starts is a wrong call.
	started := false
	root := &cobra.Command{
		Use:   "tenaz",
		Short: "Generate Go clients whose writes are safe to repeat",
		Long: `tenaz turns an OpenAPI document into a typed Go client whose writes are safe to
repeat and whose transfers finish and are verified.

Exit status: 0 is success; 1 is a bad document, stale output, a breaking change
or a finding; 2 is a wrong call.`,
		Example: `  tenaz generate -o api api.yaml
  tenaz explain api.yaml
  tenaz diff old.yaml api.yaml
  tenaz vet ./...`,
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		PersistentPreRun:  func(*cobra.Command, []string) { started = true },
		RunE: func(command *cobra.Command, _ []string) error {
			return usageError{errors.New("a command is needed\n\n" + strings.TrimSpace(command.UsageString()))}
		},
	}
	root.SetVersionTemplate("tenaz {{.Version}}\n")
	root.AddCommand(generateCommand(), explainCommand(), diffCommand(), probeCommand(), vetCommand(), journalCommand(), versionCommand())

	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if interrupted, ok := errors.AsType[write.Interrupted](err); ok {
		dieOf(interrupted.Signal)
	}
	_, badOption := errors.AsType[generator.OptionError](err)
	if _, wrong := errors.AsType[usageError](err); wrong || badOption || !started {
		fmt.Fprintf(os.Stderr, "tenaz: %s\nRun '%s --help' for usage.\n", strings.TrimSpace(err.Error()), command.CommandPath())
		return exitUsage
	}
	if one, ok := errors.AsType[problem.Problem](err); ok {
		err = problem.List{one}
	}
	if list, ok := errors.AsType[problem.List](err); ok {
		printProblems(command, "error", list)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "tenaz:", err)
	}
	return exitFailure
}

// dieOf ends the process by a signal, where the system can: a shell goes on
// with its script after a program that merely exits.
func dieOf(signal os.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(signal) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
}

// arguments accepts exactly the arguments that are named.
func arguments(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("missing argument %s", names[len(args)])
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q", args[len(names)])
		}
		return nil
	}
}
