// Package generator turns an OpenAPI document into a Go client.
//
// Data moves one way, through one package for each stage: load reads the
// document, decide makes the contract of the client, emit prints it, and write
// puts the files in place.
package generator

import (
	"fmt"
	"path/filepath"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide"
	"github.com/tenaz-go/tenaz/generator/emit"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/problem"
	"github.com/tenaz-go/tenaz/generator/vendoring"
	"github.com/tenaz-go/tenaz/generator/write"
	"github.com/tenaz-go/tenaz/openapi/profiles"
)

// Source says which API to read.
type Source struct {
	Document string
	// Profile names the vendor's profile to apply before the overlays, or is "none".
	// The default is the one for the document's hosts, if there is one.
	Profile  string
	Overlays []string
	// LooseOverlays makes a target that matches nothing a warning, for overlays
	// that serve more than one version of the document.
	LooseOverlays bool
	// Root is the folder that references may not leave. The default is the
	// enclosing repository, or else the document's folder.
	Root string
	// Include keeps only these tags and operations, if it is not empty.
	Include []string
	// Webhooks adds a receiver for the webhooks and callbacks.
	Webhooks bool
	// Strict makes warnings errors.
	Strict bool
	// Examples gives each body of the contract its example.
	Examples bool
}

// Options says what to generate, and where.
type Options struct {
	Source
	Dir string
	// Package defaults to that of the Go files in Dir, or else to its name.
	Package string
	// VendorRuntime, if set, is a folder to copy the runtime into. The client
	// then imports that copy.
	VendorRuntime string
	// OnProfile, if set, is told which profile was applied, if one was.
	OnProfile func(name string)
	// OnLarge, if set, is told in one line what Include would save, if the client
	// is very large and Include is empty.
	OnLarge func(advice string)
}

// OptionError is an option that cannot be used, whatever the document says.
type OptionError struct{ error }

// Contract reads a document and decides its contract. What is wrong with the
// document comes back as a [problem.List] or [problem.Problem].
func Contract(source Source) (api *contract.API, warnings problem.List, err error) {
	if source.Profile != "" && source.Profile != profiles.None {
		if _, _, err := profiles.Read(source.Profile); err != nil {
			return nil, nil, OptionError{err}
		}
	}
	doc, err := load.File(source.Document, load.Options{Profile: source.Profile, Overlays: source.Overlays, LooseOverlays: source.LooseOverlays, Root: source.Root, Webhooks: source.Webhooks})
	if err != nil {
		return nil, nil, err
	}
	api, warnings, err = decide.Build(doc, decide.Options{Include: source.Include, Examples: source.Examples})
	warnings = append(warnings, doc.Warnings...).Sorted()
	if err == nil && source.Strict && len(warnings) > 0 {
		return nil, nil, warnings
	}
	return api, warnings, err
}

// Generate writes a client. After an error the folder is as it was, except
// that after [write.Interrupted] it holds the whole new client.
func Generate(opts Options) (warnings problem.List, err error) {
	changes, warnings, err := Changes(opts)
	if err != nil {
		return warnings, err
	}
	return warnings, write.Apply(changes)
}

// Changes returns what Generate would change, and writes nothing.
func Changes(opts Options) (changes []write.Change, warnings problem.List, err error) {
	opts.Dir = filepath.Clean(opts.Dir)
	target := emit.Options{Header: write.Header(filepath.Base(opts.Document)), RuntimePath: emit.RuntimePath}
	if target.Package, err = packageName(opts.Dir, opts.Package); err != nil {
		return nil, nil, OptionError{err}
	}
	var vendored []write.Folder
	if opts.VendorRuntime != "" {
		if target.RuntimePath, err = vendoring.ImportPath(opts.VendorRuntime); err != nil {
			return nil, nil, OptionError{fmt.Errorf("cannot vendor the runtime: %w", err)}
		}
		if vendored, err = vendoring.Folders(opts.VendorRuntime, target.RuntimePath); err != nil {
			return nil, nil, err
		}
	}
	api, warnings, err := Contract(opts.Source)
	if err != nil {
		return nil, warnings, err
	}
	if api.Profile != "" && opts.OnProfile != nil {
		opts.OnProfile(api.Profile)
	}
	var size sizes
	target.OnSizes = func(operations, models map[string]int) { size = sizes{operations, models} }
	files, err := emit.Files(api, target)
	if err != nil {
		return nil, warnings, err
	}
	if opts.OnLarge != nil && len(opts.Include) == 0 {
		if advice := size.advice(api, files); advice != "" {
			opts.OnLarge(advice)
		}
	}
	changes, err = write.Changes(append(vendored, write.Folder{Path: opts.Dir, Files: files})...)
	return changes, warnings, err
}
