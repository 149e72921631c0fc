package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/probe"
)

// probeFlags are the flags of probe as they were given.
type probeFlags struct {
	source                              generator.Source
	server, overlay                     string
	credentials, values, writes, bodies []string
	asJSON                              bool
}

func probeCommand() *cobra.Command {
	var given probeFlags
	command := &cobra.Command{
		Use:   "probe --server URL [flags] DOCUMENT",
		Short: "Ask a sandbox whether it does what a client relies on",
		Long: `Test keys, preconditions, ranges and error codes against a sandbox of your own.

Only --server is contacted, and no write is sent that --write does not name. A
named write is sent several times, and has its effects. The most requests that
will be sent are shown first, on standard error.

A result is holds, fails or unclear. The exit status is 1 if something fails
that the client relies on.`,
		Example: `  tenaz probe --server http://localhost:8080 --credential bearerAuth=API_TOKEN \
    --write createOrder --body createOrder=order.json --save-overlay probed.yaml api.yaml
  tenaz probe --server http://localhost:8080 --value name=v1.zip --json api.yaml`,
		Args: arguments("DOCUMENT"),
		RunE: func(command *cobra.Command, args []string) error {
			given.source.Document, given.source.Examples = args[0], true
			return given.run(command)
		},
	}
	flags := command.Flags()
	flags.StringVar(&given.server, "server", "", "base `URL` of the sandbox (required)")
	flags.StringArrayVar(&given.credentials, "credential", nil, "read a credential from the environment, as `SCHEME=ENV_VAR`; a scheme given twice tests the scope of keys")
	flags.StringArrayVar(&given.values, "value", nil, "give a parameter its value, as `NAME=VALUE` or OPERATION.NAME=VALUE; may be repeated")
	flags.StringArrayVar(&given.writes, "write", nil, "allow and test the write `OPERATION`; may be repeated")
	flags.StringArrayVar(&given.bodies, "body", nil, "give a write its body, as `OPERATION=FILE` (default the document's example); may be repeated")
	flags.StringArrayVar(&given.source.Include, "include", nil, "look only at this `TAG|OPERATION`; may be repeated")
	flags.BoolVar(&given.asJSON, "json", false, "print JSON")
	flags.StringVar(&given.overlay, "save-overlay", "", "write what was shown to `FILE`, as an overlay for generate")
	addSourceFlags(command, &given.source)
	return command
}

func (f *probeFlags) run(command *cobra.Command) error {
	opts, err := f.options()
	if err != nil {
		return usageError{err}
	}
	// The document's warnings are for generate and explain to show.
	api, _, err := generator.Contract(f.source)
	if err != nil {
		return err
	}
	plan, err := probe.NewPlan(api, opts)
	if err != nil {
		return usageError{err}
	}
	fmt.Fprint(command.ErrOrStderr(), plan)

	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
	defer stop()
	report, err := plan.Run(ctx)
	switch {
	case err != nil:
		fmt.Fprint(command.ErrOrStderr(), report.Traces())
	case f.asJSON:
		err = printJSON(command, report)
	default:
		_, err = fmt.Fprint(command.OutOrStdout(), report.Table())
	}
	if err == nil && f.overlay != "" {
		err = saveOverlay(report, f.overlay)
	}
	if broken := report.Broken(); err == nil && broken > 0 {
		return fmt.Errorf("the client relies on %d of the checks that fail", broken)
	}
	return err
}

func saveOverlay(report *probe.Report, name string) error {
	// Reading a pipe or a terminal would wait for ever.
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		earlier, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		report.Keep(earlier)
	}
	text, err := report.Overlay()
	if err != nil {
		return err
	}
	return os.WriteFile(name, text, 0o666)
}

// A name of another form may be the credential itself, given by mistake.
var variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$|^[A-Za-z_]{1,20}$`)

// options reads the variables and files that the flags name.
func (f *probeFlags) options() (probe.Options, error) {
	opts := probe.Options{Server: f.server, Writes: f.writes, Credentials: map[string][]string{}, Values: map[string]string{}, Bodies: map[string][][]byte{}}
	var problems []error
	if f.server == "" {
		problems = append(problems, errors.New("--server is required: probe never uses the document's own address"))
	}
	each := func(pairs []string, usage string, take func(name, value string) error) {
		for _, pair := range pairs {
			if name, value, ok := strings.Cut(pair, "="); ok && name != "" {
				problems = append(problems, take(name, value))
			} else {
				problems = append(problems, errors.New(usage))
			}
		}
	}
	each(f.credentials, "--credential takes SCHEME=ENV_VAR", func(scheme, variable string) error {
		value := os.Getenv(variable)
		switch opts.Credentials[scheme] = append(opts.Credentials[scheme], value); {
		case value != "":
			return nil
		case variableName.MatchString(variable):
			return fmt.Errorf("the variable %s is unset or empty, and should hold the credential of %s", variable, scheme)
		}
		return errors.New("--credential names no variable that is set; give the name of one, never the credential itself")
	})
	each(f.values, "--value takes NAME=VALUE", func(name, value string) error {
		opts.Values[name] = value
		return nil
	})
	each(f.bodies, "--body takes OPERATION=FILE", func(operation, file string) error {
		content, err := os.ReadFile(file)
		if opts.Bodies[operation] = append(opts.Bodies[operation], content); err != nil {
			return fmt.Errorf("the body of %s: %w", operation, err)
		}
		return nil
	})
	return opts, errors.Join(append(problems, f.checkOverlayPath())...)
}

// checkOverlayPath finds out before any write is sent that the overlay could not be saved.
func (f *probeFlags) checkOverlayPath() error {
	if f.overlay == "" {
		return nil
	}
	folder, _ := os.Stat(filepath.Dir(f.overlay))
	target, _ := os.Stat(f.overlay)
	if folder == nil || !folder.IsDir() || target != nil && target.IsDir() {
		return fmt.Errorf("--save-overlay needs a file in a folder that exists, and %s is none", f.overlay)
	}
	isTarget := func(name string) bool {
		input, _ := os.Stat(name)
		return os.SameFile(input, target)
	}
	if isTarget(f.source.Document) || slices.ContainsFunc(f.source.Overlays, isTarget) {
		return fmt.Errorf("--save-overlay would replace %s, which probe reads, and lose what it says", f.overlay)
	}
	return nil
}
