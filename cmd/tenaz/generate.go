package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/write"
)

func generateCommand() *cobra.Command {
	var opts generator.Options
	var check bool
	command := &cobra.Command{
		Use:   "generate [flags] DOCUMENT",
		Short: "Write a client for an OpenAPI document",
		Long: `Write a Go client for an OpenAPI 3 or Swagger 2.0 document, in YAML or JSON.

Only files with tenaz's header are replaced or removed, unchanged ones are left
alone, and a run that fails changes nothing. One that is interrupted leaves the
old output or the new, whole.`,
		Example: `  //go:generate go tool tenaz generate api.yaml
  tenaz generate -o internal/shop --overlay fixes.yaml --include orders api.yaml
  tenaz generate -o internal/shop --vendor-runtime internal/tenaz api.yaml
  tenaz generate -o internal/shop --check api.yaml`,
		Args: arguments("DOCUMENT"),
		RunE: func(command *cobra.Command, args []string) error {
			opts.Document = args[0]
			if opts.Package == "" {
				opts.Package = packageFromEnvironment(opts.Dir)
			}
			opts.OnProfile = func(name string) {
				fmt.Fprintf(command.ErrOrStderr(), "tenaz: applied the profile %s; --profile none leaves it out\n", name)
			}
			if !check {
				opts.OnLarge = func(advice string) { fmt.Fprintln(command.ErrOrStderr(), "tenaz:", advice) }
			}
			changes, warnings, err := generator.Changes(opts)
			printProblems(command, "warning", warnings)
			switch {
			case err != nil:
				return err
			case check:
				return reportStale(command, changes)
			}
			return write.Apply(changes)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&opts.Dir, "output", "o", ".", "write the package to `DIR`")
	flags.StringVar(&opts.Package, "package", "", "`NAME` of the package (default $GOPACKAGE, or the folder's)")
	flags.StringArrayVar(&opts.Include, "include", nil, "keep only this `TAG|OPERATION` and the types it needs; may be repeated")
	flags.BoolVar(&opts.Strict, "strict", false, "make warnings errors")
	flags.BoolVar(&check, "check", false, "write nothing; name the stale files and exit 1 if there are any")
	flags.StringVar(&opts.VendorRuntime, "vendor-runtime", "", "copy the runtime to `DIR` and import it from there")
	flags.BoolVar(&opts.Webhooks, "webhooks", false, "also write NewWebhooks, which receives the webhooks and callbacks")
	addSourceFlags(command, &opts.Source)
	return command
}

func addSourceFlags(command *cobra.Command, source *generator.Source) {
	flags := command.Flags()
	flags.StringArrayVar(&source.Overlays, "overlay", nil, "apply the OpenAPI Overlay in `FILE`; may be repeated")
	flags.StringVar(&source.Profile, "profile", "", "apply the vendor's profile `NAME`, or none (default the one for the document's hosts)")
	flags.StringVar(&source.Root, "root", "", "`DIR` that references may not leave (default the repository, or the document's folder)")
	flags.BoolP(verboseFlag, "v", false, "list every warning and error, however many there are")
}

// packageFromEnvironment returns $GOPACKAGE, unless go generate has set it for
// a file in another folder than dir.
func packageFromEnvironment(dir string) string {
	here, _ := os.Stat(".")
	there, _ := os.Stat(dir)
	if os.Getenv("GOFILE") != "" && !os.SameFile(here, there) {
		return ""
	}
	return strings.TrimSuffix(os.Getenv("GOPACKAGE"), "_test")
}

func reportStale(command *cobra.Command, changes []write.Change) error {
	for _, change := range changes {
		state := "out of date"
		switch {
		case change.Leftover:
			state = "left by a run that was killed"
		case change.Old == nil:
			state = "missing"
		case change.New == nil:
			state = "no longer generated"
		}
		fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", change.Path, state)
	}
	if len(changes) > 0 {
		return errors.New("the generated code is stale; run go generate, or this command without --check")
	}
	return nil
}
