// Package load reads an OpenAPI 3 or Swagger 2.0 document, in one file or
// many, and returns it as kin-openapi's types made regular:
//
//   - Every reference is resolved, and names a component of its own kind. A
//     schema reference with siblings is an allOf of the reference.
//   - Nullable says whether null is allowed, const is an enum of one, arrays
//     have items, and no schema is a boolean.
//   - An operation holds its path item's parameters, servers and x-tenaz
//     extensions, a path parameter for each variable, and Responses.
//   - What no client needs is left out: long examples, components other than
//     schemas that no operation uses, and webhooks and callbacks unless asked for.
//
// Each file is parsed once, into a tree whose nodes know their line. Three
// layers stand on those trees, and each uses only the ones before it:
//
//   - sources opens files and follows references. The hops of a reference are
//     the nodes from it to its target.
//   - reader applies overlays, and reads a node as text, a list, a flag and so
//     on, with a warning for each repair.
//   - builder, with schemaBuilder and securityBuilder, fills kin-openapi's
//     types, from Swagger 2.0 and OpenAPI 3 alike. A registry for each kind of
//     component builds a node once and names it.
package load

import (
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// Options say what else to read.
type Options struct {
	// Profile names the profile to apply before the overlays, or is "none". The
	// default is the one for the document's hosts, if there is one.
	Profile string
	// Overlays are OpenAPI Overlay files, applied in order.
	Overlays []string
	// LooseOverlays makes a target that matches nothing a warning, not an error.
	LooseOverlays bool
	// Root is the folder that references may not leave. The default is the
	// enclosing repository, or else the document's folder.
	Root string
	// Webhooks has webhooks and callbacks read too.
	Webhooks bool
}

// A Document is a loaded API.
type Document struct {
	API      *openapi3.T
	Name     string // base name of the entry file
	Profile  string // the name of the one that was applied, or ""
	Warnings problem.List
	Webhooks *Webhooks // nil unless asked for

	sources   *sources
	origins   map[any]*tree.Node
	targets   map[*openapi3.Operation]string
	elsewhere map[*openapi3.Operation]bool
}

// File loads the document at path. The error is a [problem.Problem] or a
// [problem.List].
func File(path string, opts Options) (*Document, error) {
	src, err := openSources(path, opts.Root)
	if err != nil {
		return nil, err
	}
	r := &reader{sources: src, origins: map[any]*tree.Node{}}
	profile, err := r.applyProfile(opts.Profile)
	if err != nil {
		return nil, err
	}
	for _, name := range opts.Overlays {
		if err := r.applyOverlay(name, opts.LooseOverlays); err != nil {
			return nil, err
		}
	}
	if err := r.readVersion(); err != nil {
		return nil, err
	}
	b := newBuilder(r)
	api := b.document()
	var webhooks *Webhooks
	if opts.Webhooks {
		webhooks = b.webhooks(api)
	}
	if err := r.errors.Err(); err != nil {
		return nil, err
	}
	return &Document{
		API: api, Name: filepath.Base(path), Profile: profile, Warnings: src.warnings.Sorted(), Webhooks: webhooks,
		sources: src, origins: r.origins, targets: b.targets, elsewhere: b.elsewhere,
	}, nil
}

func (r *reader) readVersion() error {
	openapi, swagger := r.root.Get("openapi"), r.root.Get("swagger")
	declared := openapi
	if declared == nil {
		declared = swagger
	}
	switch major, _, _ := strings.Cut(strings.TrimPrefix(declared.Str(), "v"), "."); {
	case r.root.Get("overlay") != nil && declared == nil:
		return r.root.Problem("not OpenAPI", "this is an overlay; pass it with --overlay, beside the document")
	case declared == nil && !r.root.Get("paths").Is(tree.Map):
		return r.root.Problem("not OpenAPI", `this is not an OpenAPI document: it has no "openapi" or "swagger" field`)
	case declared == nil:
		r.swagger = r.root.Get("definitions") != nil || r.root.Get("host") != nil || r.root.Get("basePath") != nil
		r.warn(r.root, "missing field", `there is no "openapi" or "swagger" field; the version is told from the content`)
	case major == "2" || major == "3":
		r.swagger = major == "2"
	default:
		return declared.Problem("not OpenAPI", "version %q is not supported; tenaz reads Swagger 2.0 and OpenAPI 3", declared.Str())
	}
	r.version = "3.0.3"
	if strings.HasPrefix(declared.Str(), "3.") {
		r.version = declared.Text
	}
	return nil
}
