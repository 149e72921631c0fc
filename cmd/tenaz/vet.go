package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func vetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "vet [PACKAGES]",
		Short: "Find unsafe uses of generated clients",
		Long: `Report code that compiles and yet undoes what a client promises:

  an ETag built from a number, or stripped of its quotes
  a decision on Message, or on the text of an error
  a constant idempotency key, or a fresh one inside a retry loop
  a write with no key inside a retry loop
  a verified download whose error is dropped

Tests and generated files are not checked, nor is a line that has a
//tenaz:ignore comment on it or above it. PACKAGES defaults to ./...`,
		Example: `  tenaz vet ./...
  go vet -vettool="$(which tenaz)" -tags integration ./...`,
		RunE: func(command *cobra.Command, packages []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			if len(packages) == 0 {
				packages = []string{"./..."}
			}
			// go vet loads the packages, and caches what it finds.
			goVet := exec.Command("go", append([]string{"vet", "-vettool=" + self}, packages...)...)
			goVet.Stdout, goVet.Stderr = command.OutOrStdout(), command.ErrOrStderr()
			err = goVet.Run()
			if _, ran := errors.AsType[*exec.ExitError](err); ran {
				return errReported
			}
			return err
		},
	}
}

// calledByGoVet recognises the three calls that go vet makes of a -vettool.
func calledByGoVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := len(args) - 1
	return last == 0 && (args[0] == "-V=full" || args[0] == "-flags") ||
		strings.HasSuffix(args[last], "vet.cfg") && !slices.ContainsFunc(args[:last], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}
