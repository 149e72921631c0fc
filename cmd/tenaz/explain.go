package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/explain"
)

func explainCommand() *cobra.Command {
	var source generator.Source
	var asJSON bool
	command := &cobra.Command{
		Use:   "explain [flags] DOCUMENT",
		Short: "Show what each operation will do",
		Long: `Show each operation's idempotency key, precondition, error codes and retry class:

  keyed  repeated after a passing failure, under one key
  safe   repeated, because the server makes that harmless
  read   repeated only with Retry.Reads, or where x-tenaz-retry says reads
  never  sent once, unless an attempt provably had no effect and Retry.Refused is on`,
		Example: `  tenaz explain --overlay fixes.yaml api.yaml
  tenaz explain --json api.yaml | jq -r '.operations[] | select(.retry == "never") | .go'`,
		Args: arguments("DOCUMENT"),
		RunE: func(command *cobra.Command, args []string) error {
			source.Document = args[0]
			api, warnings, err := generator.Contract(source)
			printProblems(command, "warning", warnings)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(command, explain.Of(api))
			}
			_, err = fmt.Fprint(command.OutOrStdout(), explain.Table(api))
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().BoolVar(&source.Webhooks, "webhooks", false, "also show the webhooks and callbacks")
	addSourceFlags(command, &source)
	return command
}
