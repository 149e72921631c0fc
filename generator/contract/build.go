package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// Options narrows a contract.
type Options struct {
	// Include lists tags, operationIds or method names. If it is not empty,
	// only those operations and the types that they reach are kept.
	Include []string
}

// Build decides the contract of a document. The error, if any, is a problem.List.
func Build(doc *load.Document, opts Options) (api *API, warnings problem.List, err error) {
	return (&builder{doc: doc}).build(opts)
}

func (b *builder) build(opts Options) (api *API, warnings problem.List, err error) {
	doc := b.doc
	b.api, b.keyPlans = &API{}, map[string]keygrammar.Plan{}
	if doc.API.Info != nil {
		b.api.Title = doc.API.Info.Title
	}
	if doc.API.Components == nil {
		doc.API.Components = &openapi3.Components{}
	}
	b.names.Reserve("Client", "New", "NewKey", "Code", "CodeOf")
	// go vet holds a method of one of the later names to its signature in the standard library.
	b.methods.Reserve("Recover", "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "UnmarshalJSON", "UnmarshalXML",
		"ReadByte", "ReadRune", "UnreadByte", "UnreadRune", "WriteByte")
	b.api.Servers = servers(doc.API.Servers)
	b.readDefaults()
	b.collectKeyTexts()
	b.declareSchemes()
	// Everything is named before anything is left out, so Include renames nothing.
	b.declareOperations()
	b.declareComponents()

	for _, op := range b.included(opts.Include) {
		b.buildOperation(op)
	}
	if len(opts.Include) == 0 {
		for _, name := range sortedKeys(b.components) {
			b.declareComponent(b.components[name])
		}
	}
	b.checkSchemesAreUsed()
	b.shareEnvelope()
	b.checkAnswersCanMatch()
	b.checkKeyScopes()
	b.checkPlacesWereFound()
	b.declareCodes()
	b.finishModels()
	b.methods.Settle()

	slices.SortFunc(b.api.Operations, func(x, y *Operation) int { return cmp.Compare(x.Name, y.Name) })
	slices.SortFunc(b.api.Codes, func(x, y *Code) int { return cmp.Compare(x.Name, y.Name) })
	if b.growth.refusal != nil {
		return nil, nil, b.growth.refusal // anything else may come of types that were cut short
	}
	if err := b.errors.Err(); err != nil {
		return nil, b.warnings.Sorted(), err
	}
	return b.api, b.warnings.Sorted(), nil
}

// builder holds the state of one Build.
type builder struct {
	doc *load.Document
	api *API

	names   goname.Scope // of the package
	methods goname.Scope // of Client

	schemas
	keyTexts
	operations []*operation
	schemes    map[string]*Scheme
	defaults   extensions
	keyPlans   map[string]keygrammar.Plan
	// placesFound says, for each place that an extension names, whether some
	// operation has it.
	placesFound map[string]bool
	// nextInProse lists the `next…` names in descriptions; it is nil until needed.
	nextInProse []string

	warnings problem.List
	errors   problem.List
}

func (b *builder) warn(pointer, kind, format string, args ...any) {
	b.warnings = append(b.warnings, b.problem(pointer, kind, format, args))
}

func (b *builder) fail(pointer, kind, format string, args ...any) {
	b.errors = append(b.errors, b.problem(pointer, kind, format, args))
}

func (b *builder) problem(pointer, kind, format string, args []any) problem.Problem {
	return problem.Problem{Place: b.doc.Locate(pointer), Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func sortedKeys[M ~map[string]V, V any](m M) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}

// appendNew appends the items that list does not hold yet.
func appendNew[T comparable](list []T, items ...T) []T {
	if len(items) <= 4 || len(list)+len(items) <= 32 {
		for _, item := range items {
			if !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
	held := make(map[T]bool, len(list)+len(items))
	for _, item := range list {
		held[item] = true
	}
	for _, item := range items {
		if !held[item] {
			held[item] = true
			list = append(list, item)
		}
	}
	return list
}
