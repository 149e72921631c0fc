// Package load reads an OpenAPI 3 or Swagger 2.0 document, in one file or
// many, and returns it as kin-openapi's types in one normal form:
//
//   - Every reference is resolved, and names a component of its own kind. A
//     schema reference with siblings is an allOf of the reference.
//   - Nullable says whether null is allowed, const is an enum of one, arrays
//     have items, and no schema is a boolean.
//   - An operation holds its path item's parameters, servers and x-tenaz
//     extensions, a path parameter for each variable, and Responses.
//   - What no client needs is left out: webhooks, callbacks, long examples,
//     and components other than schemas that no operation uses.
//
// The types are filled straight from a [tree.Node] tree, so that each repair
// knows its place and nothing is parsed twice.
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
	// Overlays are OpenAPI Overlay files, applied in order.
	Overlays []string
	// LooseOverlays makes a target that matches nothing a warning, not an error.
	LooseOverlays bool
	// Root is the folder that references may not leave. The default is the
	// enclosing repository, or else the document's folder.
	Root string
}

// A Document is a loaded API.
type Document struct {
	API      *openapi3.T
	Name     string // base name of the entry file
	Warnings problem.List

	sources *sources
	origins map[any]*tree.Node
	targets map[*openapi3.Operation]string
}

// File loads the document at path. The error is a [problem.Problem] or a
// [problem.List].
func File(path string, opts Options) (*Document, error) {
	src, err := openSources(path, opts.Root)
	if err != nil {
		return nil, err
	}
	b := newBuilder(src)
	for _, name := range opts.Overlays {
		if err := b.applyOverlay(name, opts.LooseOverlays); err != nil {
			return nil, err
		}
	}
	if err := b.readVersion(); err != nil {
		return nil, err
	}
	api := b.document()
	if err := b.errors.Err(); err != nil {
		return nil, err
	}
	return &Document{API: api, Name: filepath.Base(path), Warnings: src.warnings.Sorted(), sources: src, origins: b.origins, targets: b.targets}, nil
}

func (b *builder) readVersion() error {
	openapi, swagger := b.root.Get("openapi"), b.root.Get("swagger")
	declared := openapi
	if declared == nil {
		declared = swagger
	}
	switch major, _, _ := strings.Cut(strings.TrimPrefix(declared.Str(), "v"), "."); {
	case b.root.Get("overlay") != nil && declared == nil:
		return b.root.Problem("not OpenAPI", "this is an overlay; pass it with --overlay, beside the document")
	case declared == nil && !b.root.Get("paths").Is(tree.Map):
		return b.root.Problem("not OpenAPI", `this is not an OpenAPI document: it has no "openapi" or "swagger" field`)
	case declared == nil:
		b.swagger = b.root.Get("definitions") != nil || b.root.Get("host") != nil || b.root.Get("basePath") != nil
		b.warn(b.root, "missing field", `there is no "openapi" or "swagger" field; the version is told from the content`)
	case major == "2" || major == "3":
		b.swagger = major == "2"
	default:
		return declared.Problem("not OpenAPI", "version %q is not supported; tenaz reads Swagger 2.0 and OpenAPI 3", declared.Str())
	}
	b.version = "3.0.3"
	if strings.HasPrefix(declared.Str(), "3.") {
		b.version = declared.Text
	}
	return nil
}
