// Package operations names the operations and decides their form on the wire:
// parameters, bodies, and which responses are results. Its [Operation] is what
// the other subjects read, and add their facts and evidence to.
package operations

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/models"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/load"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Operation is a [contract.Operation] under construction, with what it is built from.
type Operation struct {
	*contract.Operation
	Spec    *openapi3.Operation
	Pointer string
	Label   *schemas.Label
	doc     *document.Document

	Parameters []*Parameter
	Requests   []*schemas.Written // the schemas of its JSON, form and multipart bodies
	Successes  []*schemas.Written // those of its JSON results
}

var queryTemplate = regexp.MustCompile(`\{[?&][^{}]*\}`) // RFC 6570's {?page,size}

// Declare lists and names every operation.
func Declare(doc *document.Document, names, methods *goname.Scope) (all []*Operation) {
	paths := doc.API.Paths.Map()
	for _, path := range ordered.Keys(paths) {
		specs := paths[path].Operations()
		for _, method := range ordered.Keys(specs) {
			spec := specs[method]
			template, _, _ := strings.Cut(queryTemplate.ReplaceAllString(path, ""), "#")
			op := &Operation{
				Operation: &contract.Operation{Method: method, Path: path, Template: template, Target: doc.Target(spec), Deprecated: spec.Deprecated, Tags: spec.Tags},
				Spec:      spec,
				doc:       doc,
				Pointer:   jsonptr.Below("/paths", path, strings.ToLower(method)),
			}
			all = append(all, op)
			methods.Add(models.WithChosenName(methodClaim(op), spec.Extensions))
		}
	}
	methods.Settle()

	ids := map[string]int{}
	for _, op := range all {
		ids[op.Spec.OperationID]++
	}
	var distinct goname.Scope
	distinct.Reserve(ordered.Keys(ids)...)
	for _, op := range all {
		op.Label = &schemas.Label{Word: op.Name}
		op.ParamsName, op.ResultName = names.Take(op.Name+"Params"), names.Take(op.Name+"Result")
		if op.ID = op.Spec.OperationID; op.ID != "" && ids[op.ID] > 1 {
			doc.Warn(op.Pointer+"/operationId", "repeated operationId", "%q names several operations; this one is %s", op.ID, op.Name)
			op.ID = ""
		}
		if op.ID == "" {
			op.ID = distinct.Take(op.Name)
		}
	}
	return all
}

func methodClaim(op *Operation) goname.Claim {
	route := strings.ToLower(op.Method) + " " + load.PathVariable.ReplaceAllString(op.Path, " by $1 ")
	claim := goname.Claim{Name: &op.Name, Want: goname.Exported(route), Rank: 2, Source: op.Path + " " + op.Method}
	if strings.HasSuffix(op.Path, "/") {
		claim.Else = claim.Want + "Slash"
	}
	if id := op.Spec.OperationID; id != "" {
		claim.Want, claim.Else, claim.Rank = goname.Exported(id), goname.Exported(id)+claim.Want, 1
	}
	return claim
}

// Included returns the operations that a list of tags, ids and method names selects.
// A name must select one, unless isWebhook says that it selects a webhook.
func Included(doc *document.Document, all []*Operation, include []string, isWebhook func(string) bool) []*Operation {
	if len(include) == 0 {
		return all
	}
	var selected []*Operation
	for _, name := range include {
		matches := slices.DeleteFunc(slices.Clone(all), func(op *Operation) bool {
			return name != op.Spec.OperationID && name != op.Name && !slices.Contains(op.Spec.Tags, name)
		})
		if len(matches) == 0 && !isWebhook(name) {
			doc.Fail("", "include", "no tag or operation is named %q; tenaz explain lists the operations", name)
		}
		selected = append(selected, matches...)
	}
	return selected
}

// Decider gives operations their parameters, bodies and replies.
type Decider struct {
	doc      *document.Document
	ext      *extension.Reader
	schemas  *schemas.Reader
	models   *models.Decider
	Servers  []descriptor.Server // of the API
	expected map[expectedID]*descriptor.Expected
}

// New reads the servers that all operations share.
func New(doc *document.Document, ext *extension.Reader, reader *schemas.Reader, types *models.Decider) *Decider {
	return &Decider{doc, ext, reader, types, servers(doc.API.Servers), map[expectedID]*descriptor.Expected{}}
}

// Decide settles what op sends and gets back. Its parameters are only read:
// DecideParams follows, once it is known which of them the runtime sends.
func (d *Decider) Decide(op *Operation) {
	op.Doc = strings.TrimSpace(op.Spec.Description)
	if summary := strings.TrimSpace(op.Spec.Summary); !strings.HasPrefix(op.Doc, summary) {
		op.Doc = strings.TrimSpace(summary + "\n\n" + op.Doc)
	}
	if op.Spec.Servers != nil {
		if own := servers(*op.Spec.Servers); !reflect.DeepEqual(own, d.Servers) {
			op.Servers = own
		}
	}
	d.ext.CheckNames(op.Spec.Extensions, op.Pointer, extension.OnOperation)
	d.readParameters(op)
	d.decideBodies(op)
	d.decideReplies(op)
	d.models.Fill()
}

// Record notes that a rule gave op a fact, from the value at pointer. A rule keeps its first place, and an
// extension its last, since an operation's own overrides the document's.
func (op *Operation) Record(fact, rule, pointer string) {
	switch i := slices.IndexFunc(op.Evidence, func(e contract.Evidence) bool { return e.Fact == fact && e.Rule == rule }); {
	case i < 0:
		op.Evidence = append(op.Evidence, contract.Evidence{Fact: fact, Rule: rule, From: op.doc.From(pointer)})
	case strings.HasPrefix(rule, "x-"):
		op.Evidence[i].From = op.doc.From(pointer)
	}
}

// RetryMark returns the x-tenaz-retry of op: safe, never or "".
func (op *Operation) RetryMark() string {
	mark, _ := op.Spec.Extensions["x-tenaz-retry"].(string)
	return mark
}

func servers(declared openapi3.Servers) (list []descriptor.Server) {
	for _, server := range declared {
		if server == nil || slices.ContainsFunc(list, func(s descriptor.Server) bool { return s.URL == server.URL }) {
			continue
		}
		out := descriptor.Server{URL: server.URL}
		for _, name := range ordered.Keys(server.Variables) {
			variable := cmp.Or(server.Variables[name], &openapi3.ServerVariable{})
			allowed := slices.Sorted(slices.Values(variable.Enum))
			out.Variables = append(out.Variables, descriptor.ServerVariable{Name: name, Default: variable.Default, Allowed: allowed})
		}
		list = append(list, out)
	}
	return list
}

// Home returns the label and pointer for the inline schemas of a parameter, body
// or response. One under components is named after itself, whoever uses it.
func Home(ref, suffix string, own *schemas.Label, pointer string) (*schemas.Label, string) {
	if ref == "" {
		return own, pointer
	}
	return &schemas.Label{Word: strings.TrimSuffix(goname.Type(jsonptr.Last(ref)), suffix) + suffix}, strings.TrimPrefix(ref, "#")
}

// OverlayFor shows the action that sets an extension on op.
func OverlayFor(op *Operation, extension string) string {
	return fmt.Sprintf("{target: %s, update: {%s}}", document.JSONString(op.Target), extension)
}
