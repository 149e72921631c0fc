package contract

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// operation is an Operation under construction, with what it is built from.
type operation struct {
	*Operation
	spec    *openapi3.Operation
	pointer string
	target  string // what selects it in an overlay
	label   *label
	built   bool

	extensions extensions
	parameters []*parameter
	requests   []*node // the schemas of its JSON, form and multipart bodies
	successes  []*node // those of its JSON results
}

var (
	pathVariable  = regexp.MustCompile(`\{([^{}]+)\}`)
	queryTemplate = regexp.MustCompile(`\{[?&][^{}]*\}`) // RFC 6570's {?page,size}
)

// declareOperations lists and names every operation.
func (b *builder) declareOperations() {
	paths := b.doc.API.Paths.Map()
	for _, path := range sortedKeys(paths) {
		methods := paths[path].Operations()
		for _, method := range sortedKeys(methods) {
			spec := methods[method]
			template, _, _ := strings.Cut(queryTemplate.ReplaceAllString(path, ""), "#")
			op := &operation{
				Operation: &Operation{Method: method, Path: path, Template: template, Deprecated: spec.Deprecated},
				spec:      spec,
				target:    b.doc.Target(spec),
				pointer:   below("/paths", path, strings.ToLower(method)),
			}
			b.operations = append(b.operations, op)
			b.methods.Add(withChosenName(methodClaim(op), spec.Extensions))
		}
	}
	b.methods.Settle()

	ids := map[string]int{}
	for _, op := range b.operations {
		ids[op.spec.OperationID]++
	}
	var distinct goname.Scope
	distinct.Reserve(sortedKeys(ids)...)
	for _, op := range b.operations {
		op.label = &label{word: op.Name}
		op.ParamsName, op.ResultName = b.names.Take(op.Name+"Params"), b.names.Take(op.Name+"Result")
		if op.ID = op.spec.OperationID; op.ID != "" && ids[op.ID] > 1 {
			b.warn(op.pointer+"/operationId", "repeated operationId", "%q names several operations; this one is %s", op.ID, op.Name)
			op.ID = ""
		}
		if op.ID == "" {
			op.ID = distinct.Take(op.Name)
		}
	}
}

func methodClaim(op *operation) goname.Claim {
	route := strings.ToLower(op.Method) + " " + pathVariable.ReplaceAllString(op.Path, " by $1 ")
	claim := goname.Claim{Name: &op.Name, Want: goname.Exported(route), Rank: 2, Source: op.Path + " " + op.Method}
	if strings.HasSuffix(op.Path, "/") {
		claim.Else = claim.Want + "Slash"
	}
	if id := op.spec.OperationID; id != "" {
		claim.Want, claim.Else, claim.Rank = goname.Exported(id), goname.Exported(id)+claim.Want, 1
	}
	return claim
}

// included returns the operations that a list of tags, ids and method names selects.
func (b *builder) included(include []string) []*operation {
	if len(include) == 0 {
		return b.operations
	}
	var selected []*operation
	for _, name := range include {
		matches := slices.DeleteFunc(slices.Clone(b.operations), func(op *operation) bool {
			return name != op.spec.OperationID && name != op.Name && !slices.Contains(op.spec.Tags, name)
		})
		if len(matches) == 0 {
			b.fail("", "include", "no tag or operation is named %q; tenaz explain lists the operations", name)
		}
		selected = append(selected, matches...)
	}
	return selected
}

// buildOperation adds op to the contract, unless it is there already. Its
// models are complete on return, but for their names.
func (b *builder) buildOperation(op *operation) {
	if op.built {
		return
	}
	op.built = true
	b.api.Operations = append(b.api.Operations, op.Operation)

	op.Doc = strings.TrimSpace(op.spec.Description)
	if summary := strings.TrimSpace(op.spec.Summary); !strings.HasPrefix(op.Doc, summary) {
		op.Doc = strings.TrimSpace(summary + "\n\n" + op.Doc)
	}
	if op.spec.Servers != nil {
		if own := servers(*op.spec.Servers); !reflect.DeepEqual(own, b.api.Servers) {
			op.Servers = own
		}
	}
	op.extensions = b.readExtensions(op.spec.Extensions, op.pointer, onOperation)
	b.decideSecurity(op)
	b.readParameters(op)
	b.decideBodies(op)
	b.decideReplies(op)
	b.fillModels()
	b.decideEnvelope(op)
	b.decideKey(op)
	b.decidePrecondition(op)
	b.decideParams(op)
	b.fillModels()
	b.decidePages(op)
	b.decideEvents(op)
	// Last, as these build the operations that they name.
	b.decideDownload(op)
	b.decideUpload(op)
}

func servers(declared openapi3.Servers) (list []descriptor.Server) {
	for _, server := range declared {
		if server == nil || slices.ContainsFunc(list, func(s descriptor.Server) bool { return s.URL == server.URL }) {
			continue
		}
		out := descriptor.Server{URL: server.URL}
		for _, name := range sortedKeys(server.Variables) {
			variable := cmp.Or(server.Variables[name], &openapi3.ServerVariable{})
			allowed := slices.Sorted(slices.Values(variable.Enum))
			out.Variables = append(out.Variables, descriptor.ServerVariable{Name: name, Default: variable.Default, Allowed: allowed})
		}
		list = append(list, out)
	}
	return list
}

// home returns the label and pointer for the inline schemas of a parameter, body
// or response. One under components is named after itself, whoever uses it.
func home(ref, suffix string, own *label, pointer string) (*label, string) {
	if ref == "" {
		return own, pointer
	}
	return &label{word: strings.TrimSuffix(goname.Type(refName(ref)), suffix) + suffix}, strings.TrimPrefix(ref, "#")
}
