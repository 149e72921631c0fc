// Package decide turns a loaded document into its contract.
//
// It holds only the order of the steps. Each subject is a package below it, which
// keeps its own state and sets its own fields of a [contract.Operation]: security,
// operations, errors, safety, paging, events, jobs and transfers; webhooks come last.
// They read the document through document, extension and schemas, and ask models for Go types.
//
// What a document does not state outright is inferred by a named rule, which
// leaves its [contract.Evidence] on the operation.
package decide

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/errors"
	"github.com/tenaz-go/tenaz/generator/decide/events"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/jobs"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/paging"
	"github.com/tenaz-go/tenaz/generator/decide/safety"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/decide/security"
	"github.com/tenaz-go/tenaz/generator/decide/transfers"
	"github.com/tenaz-go/tenaz/generator/decide/webhooks"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// Options narrows a contract.
type Options struct {
	// Include lists tags, operationIds or method names. If it is not empty,
	// only those operations and the types that they reach are kept.
	Include []string
	// Examples gives each body its example, which no client needs.
	Examples bool
}

// Build decides the contract of a document. The error, if any, is a problem.List.
func Build(loaded *load.Document, opts Options) (api *contract.API, warnings problem.List, err error) {
	api, _, warnings, err = build(loaded, opts)
	return api, warnings, err
}

// parts holds what a contract was made from, for the tests that compare the two.
type parts struct {
	reader *schemas.Reader
	types  *models.Decider
	all    []*operations.Operation
}

func build(loaded *load.Document, opts Options) (*contract.API, parts, problem.List, error) {
	var names, methods goname.Scope // of the package, and of Client
	names.Reserve("Client", "New", "NewKey", "Code", "CodeOf")
	// go vet holds a method of one of the later names to its signature in the standard library.
	methods.Reserve("Recover", "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "UnmarshalJSON", "UnmarshalXML",
		"ReadByte", "ReadRune", "UnreadByte", "UnreadRune", "WriteByte")

	// Everything is named before anything is left out, so Include renames nothing.
	doc := document.New(loaded)
	credentials := security.New(doc, &names)
	all := operations.Declare(doc, &names, &methods)
	reader := schemas.NewReader(doc, &names)

	ext, types := extension.NewReader(doc), models.New(doc, reader, &names)
	wire, envelopes, keys := operations.New(doc, ext, reader, types), errors.New(doc, ext, reader, types), safety.New(doc, ext, reader)
	lists, streams := paging.New(doc, ext, reader, &methods, all), events.New(doc, ext, reader, types, &methods)
	info := cmp.Or(doc.API.Info, &openapi3.Info{})
	api := &contract.API{Title: info.Title, Doc: info.Description, Profile: doc.Profile, Servers: wire.Servers, Schemes: credentials.All}

	var bindings *transfers.Decider
	var waits *jobs.Decider
	added := map[*operations.Operation]bool{}
	add := func(op *operations.Operation) {
		if added[op] {
			return
		}
		added[op], api.Operations = true, append(api.Operations, op.Operation)
		credentials.Decide(op)
		wire.Decide(op)
		envelopes.Decide(op)
		keys.Decide(op)
		wire.DecideParams(op)
		if opts.Examples {
			wire.DecideExamples(op)
		}
		lists.Decide(op)
		streams.Decide(op)
		// These come last, as they add the operations that they name.
		waits.Decide(op)
		bindings.Decide(op)
	}
	bindings, waits = transfers.New(doc, ext, &methods, all, add), jobs.New(doc, ext, &methods, all, add)
	hooks := webhooks.Declare(doc, ext, reader)
	for _, op := range operations.Included(doc, all, opts.Include, hooks.Has) {
		add(op)
	}
	if len(opts.Include) == 0 {
		for _, name := range ordered.Keys(reader.Components) {
			types.DeclareComponent(reader.Components[name])
		}
	}

	credentials.CheckSchemesAreUsed(all)
	envelopes.ShareEnvelope(all)
	envelopes.AddProfilePlaces(all)
	keys.CheckKeys(all)
	waits.Suggest(added)
	ext.CheckPlacesWereFound(len(added) < len(all))
	api.Codes = errors.DeclareCodes(api.Operations, &names)
	api.Models = types.Finish()
	if hooks != nil {
		api.Webhooks = hooks.Decide(types, &names, opts.Include, added)
		api.Models = types.Finish()
	}
	models.ShareAlike(api)
	methods.Settle()
	slices.SortFunc(api.Operations, func(x, y *contract.Operation) int { return cmp.Compare(x.Name, y.Name) })
	slices.SortFunc(api.Codes, func(x, y *contract.Code) int { return cmp.Compare(x.Name, y.Name) })

	if reader.Refusal != nil {
		return nil, parts{}, nil, reader.Refusal // anything else may come of types that were cut short
	}
	if err := doc.Failed.Err(); err != nil {
		return nil, parts{}, doc.Warned.Sorted(), err
	}
	return api, parts{reader, types, all}, doc.Warned.Sorted(), nil
}
