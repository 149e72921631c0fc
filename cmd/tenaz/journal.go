package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

var outcomesByWord = map[string]runtime.Outcome{
	"unknown": runtime.Unknown, "not-sent": runtime.NotSent, "rejected": runtime.Rejected, "applied": runtime.Applied,
}

func outcomeWord(outcome runtime.Outcome) string {
	return strings.ReplaceAll(outcome.String(), " ", "-")
}

func journalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "journal",
		Short: "List, settle and prune the calls in a journal's folder",
		Long: `Look after a folder that journal.Open keeps. Programs may go on using it
meanwhile. For a journal that is sealed or in PostgreSQL, call List, Settle and
Prune of the package runtime/journal.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("a command is needed: list, settle or prune")}
		},
	}
	command.AddCommand(journalListCommand(), journalSettleCommand(), journalPruneCommand())
	return command
}

func journalListCommand() *cobra.Command {
	var only string
	var asJSON bool
	command := &cobra.Command{
		Use:     "list [flags] DIR",
		Short:   "Show the named calls, oldest first, without their bodies",
		Example: `  tenaz journal list --outcome unknown state/journal`,
		Args:    arguments("DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			outcome, filtered := outcomesByWord[only]
			if !filtered && only != "" {
				return usageError{fmt.Errorf("--outcome is unknown, not-sent, rejected or applied, not %q", only)}
			}
			j, err := journal.OpenExisting(args[0])
			if err != nil {
				return err
			}
			var entries []journal.Entry
			var unreadable error
			for e, err := range journal.List(command.Context(), j) {
				if err != nil {
					fmt.Fprintln(command.ErrOrStderr(), "tenaz:", err)
					unreadable = errReported
				} else if !filtered || e.Outcome == outcome {
					entries = append(entries, e)
				}
			}
			slices.SortFunc(entries, func(a, b journal.Entry) int {
				return cmp.Or(a.FirstSent.Compare(b.FirstSent), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
			})
			if asJSON {
				return cmp.Or(printJSON(command, entriesAsJSON(entries)), unreadable)
			}
			return cmp.Or(printEntries(command.OutOrStdout(), entries), unreadable)
		},
	}
	command.Flags().StringVar(&only, "outcome", "", "show only calls that are unknown, not-sent, rejected or applied")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printEntries(out io.Writer, entries []journal.Entry) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "OUTCOME\tFIRST SENT\tACCOUNT\tOPERATION\tKEY\tNAME")
	for _, e := range entries {
		outcome, sent := outcomeWord(e.Outcome), "-"
		if e.Outcome == runtime.Unknown && e.Key != "" && e.UploadID == "" && time.Now().After(e.Expires) {
			outcome += " (expired)"
		}
		if !e.FirstSent.IsZero() {
			sent = e.FirstSent.Format(time.RFC3339)
		}
		// The name comes last, so that a long one widens no other line.
		fmt.Fprintln(table, strings.Join([]string{outcome, sent, cell(e.Account), cell(e.Operation), cell(e.Key), cell(e.Name)}, "\t"))
	}
	return table.Flush()
}

// cell quotes a text that would break the table or steer a terminal.
func cell(text string) string {
	if quoted := strconv.Quote(text); text == "" || strings.Contains(text, " ") || quoted != `"`+text+`"` {
		return quoted
	}
	return text
}

func entriesAsJSON(entries []journal.Entry) any {
	type listed struct {
		ID        string    `json:"id"`
		Account   string    `json:"account"`
		Name      string    `json:"name"`
		Operation string    `json:"operation"`
		Server    string    `json:"server"`
		Key       string    `json:"key"`
		Outcome   string    `json:"outcome"`
		Status    int       `json:"status,omitzero"`
		FirstSent time.Time `json:"first_sent,omitzero"`
		Expires   time.Time `json:"expires,omitzero"`
		Ended     time.Time `json:"ended,omitzero"`
	}
	list := make([]listed, len(entries))
	for i, e := range entries {
		list[i] = listed{e.ID, e.Account, e.Name, e.Operation, e.Server, e.Key, outcomeWord(e.Outcome), e.Status, e.FirstSent, e.Expires, e.Ended}
	}
	return map[string]any{"entries": list}
}

func journalSettleCommand() *cobra.Command {
	var account string
	command := &cobra.Command{
		Use:   "settle [flags] DIR NAME applied|rejected",
		Short: "Record how a call of unknown outcome ended",
		Long: `Record what you have found out about a call whose outcome is unknown, or whose
entry is damaged. After "applied" nothing is sent for the name again. After
"rejected" its next call is sent under a new key.

NAME may also be the id that "list --json" shows.`,
		Example: `  tenaz journal settle state/journal checkout/42 applied
  tenaz journal settle --account my-shop state/journal checkout/43 rejected`,
		Args: arguments("DIR", "NAME", "applied|rejected"),
		RunE: func(command *cobra.Command, args []string) error {
			outcome := outcomesByWord[args[2]]
			if outcome != runtime.Applied && outcome != runtime.Rejected {
				return usageError{fmt.Errorf("a call is settled as applied or rejected, not as %q", args[2])}
			}
			j, err := journal.OpenExisting(args[0])
			if err != nil {
				return err
			}
			hasAccount := command.Flags().Changed("account")
			found := findEntries(command.Context(), j, func(e journal.Entry) bool {
				return (e.Name == args[1] || e.ID == args[1]) && (!hasAccount || e.Account == account)
			})
			name := args[1]
			switch {
			case len(found) == 1:
				account, name = found[0].Account, found[0].Name
			case hasAccount:
			case len(found) == 0:
				return fmt.Errorf("no readable entry is named %q; for a damaged one, give --account", name)
			default:
				return fmt.Errorf("%d accounts have an entry named %q; give --account", len(found), name)
			}
			if err := journal.Settle(command.Context(), j, account, name, outcome); err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s is settled as %s\n", cell(name), args[2])
			return err
		},
	}
	command.Flags().StringVar(&account, "account", "", "the entry's account, where several have the name or the entry is damaged")
	return command
}

func findEntries(ctx context.Context, j runtime.Journal, match func(journal.Entry) bool) (found []journal.Entry) {
	for e, err := range journal.List(ctx, j) {
		if err == nil && match(e) {
			found = append(found, e)
		}
	}
	return found
}

func journalPruneCommand() *cobra.Command {
	var age time.Duration
	command := &cobra.Command{
		Use:   "prune [flags] DIR",
		Short: "Drop old receipts, and keep their names as done",
		Long: `Drop the stored responses of calls that succeeded. A later call under such a name
sends nothing, and fails with the outcome Applied. No other call is touched.
Webhook deliveries are pruned too, and forgotten once they are 30 days old.`,
		Example: `  tenaz journal prune --older-than 168h state/journal`,
		Args:    arguments("DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			if age < 0 {
				return usageError{errors.New("--older-than cannot be negative")}
			}
			j, err := journal.OpenExisting(args[0])
			if err != nil {
				return err
			}
			pruned, err := journal.Prune(command.Context(), j, time.Now().Add(-age))
			fmt.Fprintf(command.OutOrStdout(), "pruned %d of the receipts, those older than %s\n", pruned, age)
			return err
		},
	}
	command.Flags().DurationVar(&age, "older-than", 30*24*time.Hour, "keep receipts younger than this; 0 keeps none")
	return command
}
