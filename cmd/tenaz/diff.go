package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/diff"
)

func diffCommand() *cobra.Command {
	source := generator.Source{LooseOverlays: true}
	var asJSON bool
	command := &cobra.Command{
		Use:   "diff [flags] OLD NEW",
		Short: "Show how a new document changes the client",
		Long: `Compare the clients that two documents give. Exit 1 if the new one breaks Go
callers or programs that are already built, or changes what makes a call safe;
exit 0 for additions.

Overlays apply to both documents, each action where its target exists.`,
		Example: `  git show main:api/api.yaml > old.yaml && tenaz diff old.yaml api/api.yaml
  tenaz diff --json --overlay fixes.yaml old.yaml api.yaml`,
		Args: arguments("OLD", "NEW"),
		RunE: func(command *cobra.Command, args []string) error {
			source.Document = args[0]
			before, _, err := generator.Contract(source)
			if err != nil {
				return err
			}
			source.Document = args[1]
			after, warnings, err := generator.Contract(source)
			printProblems(command, "warning", warnings)
			if err != nil {
				return err
			}
			report := diff.Compare(before, after)
			if asJSON {
				err = printJSON(command, report)
			} else {
				_, err = fmt.Fprint(command.OutOrStdout(), report)
			}
			if err == nil && report.Breaking {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().BoolVar(&source.Webhooks, "webhooks", false, "also compare the webhooks and callbacks")
	addSourceFlags(command, &source)
	return command
}
