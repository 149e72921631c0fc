// Command tenaz generates Go clients from OpenAPI documents.
package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tenaz-go/tenaz/generator"
)

func main() {
	root := &cobra.Command{Use: "tenaz", SilenceUsage: true}
	root.AddCommand(generateCommand())
	if root.Execute() != nil {
		os.Exit(1)
	}
}

func generateCommand() *cobra.Command {
	var opts generator.Options
	command := &cobra.Command{
		Use:  "generate DOCUMENT",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := filepath.Abs(opts.Dir)
			if err != nil {
				return err
			}
			opts.Document, opts.Package = args[0], cmp.Or(opts.Package, os.Getenv("GOPACKAGE"), filepath.Base(dir))
			warnings, err := generator.Generate(opts)
			for _, warning := range warnings {
				fmt.Fprintln(os.Stderr, warning.Kind+":", warning)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVarP(&opts.Dir, "output", "o", ".", "folder to write to")
	flags.StringVar(&opts.Package, "package", "", "name of the package")
	flags.StringArrayVar(&opts.Overlays, "overlay", nil, "OpenAPI Overlay to apply")
	flags.StringArrayVar(&opts.Include, "include", nil, "tag or operation to keep")
	flags.StringVar(&opts.Root, "root", "", "folder that references may not leave")
	flags.BoolVar(&opts.Strict, "strict", false, "make warnings errors")
	return command
}
