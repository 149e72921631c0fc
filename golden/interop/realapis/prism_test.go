//go:build unix

package realapis

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
)

// Between them these have JSON, form, multipart and binary bodies, unions, keys
// in headers and bodies, preconditions, and operations with servers of their own.
var prismDocuments = []string{
	"acp-checkout", "adyen-checkout", "circle", "dialogporten", "lakefs", "line-messaging", "paypal-orders", "resend", "twilio",
}

// call is what testdata/prism reads: a method, and JSON values for its arguments.
type call struct {
	Method     string
	Path       []any
	Parameters map[string]any // under "query:limit" and the like
	Body       any
	Servers    []string
}

var (
	pathVariable     = regexp.MustCompile(`\{([^}]+)\}`)
	outsideReference = regexp.MustCompile(`"\$ref":"[^#]`)
	credentialOption = regexp.MustCompile(`(?m)^func (With\w+)\((\w+|\w+, \w+) string\) runtime\.ClientOption`)

	awkward = sampler{"é &+=?#%/,x"}
	plain   = sampler{"text"}
)

func TestPrismAcceptsARequestForEveryOperation(t *testing.T) {
	for _, name := range prismDocuments {
		t.Run(name, func(t *testing.T) {
			path := corpusDocument(t, name)
			// Read apart from tenaz's own loader, so that no misreading is shared.
			doc, err := openapi3.NewLoader().LoadFromFile(path)
			check(t, err)
			calls := planCalls(t, doc, path)

			m := generate(t, "prism", path)
			m.write("calls.json", encode(t, calls))
			m.write("credentials_test.go", credentials(read(t, filepath.Join(m.dir, "api", "client.gen.go"))))
			m.run("PRISM_URL=" + servers.Prism(t, m.write("requests.json", requestsOnly(t, doc))))
		})
	}
}

func encode(t *testing.T, value any) []byte {
	text, err := json.Marshal(value)
	check(t, err)
	return text
}

func planCalls(t *testing.T, doc *openapi3.T, path string) []call {
	var explained struct {
		Operations []struct{ Go, Method, Path string }
	}
	check(t, json.Unmarshal(tenaz(t, "explain", "--json", path), &explained))
	methods := map[string]string{}
	for _, op := range explained.Operations {
		methods[op.Method+" "+op.Path] = op.Go
	}

	var calls []call
	for template, item := range doc.Paths.Map() {
		for method, op := range item.Operations() {
			c := planCall(t, template, item, op)
			if c.Method = methods[method+" "+template]; c.Method == "" {
				t.Fatalf("no method for %s %s", method, template)
			}
			calls = append(calls, c)
		}
	}
	slices.SortFunc(calls, func(a, b call) int { return strings.Compare(a.Method, b.Method) })
	return calls
}

func planCall(t *testing.T, template string, item *openapi3.PathItem, op *openapi3.Operation) call {
	c := call{Parameters: map[string]any{}}
	for _, ref := range slices.Concat(item.Parameters, op.Parameters) {
		p, g := ref.Value, awkward
		if p.In == openapi3.ParameterInHeader || p.In == openapi3.ParameterInCookie {
			g = plain
		}
		if strings.EqualFold(p.Name, "Authorization") {
			continue // left to the client's credential
		}
		schema := p.Schema
		for _, media := range p.Content {
			schema = media.Schema
		}
		if value, ok := g.value(schema.Value, 0); ok {
			c.Parameters[p.In+":"+p.Name] = value
		}
	}
	for _, variable := range pathVariable.FindAllStringSubmatch(template, -1) {
		c.Path = append(c.Path, c.Parameters["path:"+variable[1]])
		delete(c.Parameters, "path:"+variable[1])
	}
	if schema := bodySchema(op); schema != nil {
		var ok bool
		if c.Body, ok = awkward.value(schema, 0); !ok {
			// A required file is missing until the driver adds it.
			c.Body = awkward.build(variants(schema)[0], 0)
			t.Logf("%s: the body is not known to be valid", op.OperationID)
		}
	}

	own := item.Servers
	if op.Servers != nil {
		own = *op.Servers
	}
	for _, server := range own {
		c.Servers = append(c.Servers, server.URL)
	}
	return c
}

// bodySchema gives the schema of the form that the driver will choose.
func bodySchema(op *openapi3.Operation) *openapi3.Schema {
	if op.RequestBody == nil || len(op.RequestBody.Value.Content) == 0 {
		return nil
	}
	content := op.RequestBody.Value.Content
	types := slices.Sorted(maps.Keys(content))
	chosen := 0
	for _, preferred := range []string{"json", "x-www-form-urlencoded", "form-data"} {
		if i := slices.IndexFunc(types, func(media string) bool { return strings.HasSuffix(media, preferred) }); i >= 0 {
			chosen = i
			break
		}
	}
	if schema := content[types[chosen]].Schema; schema != nil {
		return schema.Value
	}
	return &openapi3.Schema{}
}

// requestsOnly gives the document with 204 as the only response, so that the
// status is Prism's verdict on the request and nothing else. It drops callbacks,
// which Prism would call.
func requestsOnly(t *testing.T, doc *openapi3.T) []byte {
	accepted := &openapi3.ResponseRef{Value: openapi3.NewResponse().WithDescription("accepted")}
	for _, item := range doc.Paths.Map() {
		for _, op := range item.Operations() {
			op.Responses, op.Callbacks = openapi3.NewResponses(openapi3.WithStatus(http.StatusNoContent, accepted)), nil
			spellOutFormArrays(op)
		}
	}
	doc.Webhooks = nil
	text := encode(t, doc)
	if outsideReference.Match(text) {
		t.Fatal("the document refers outside itself, and Prism would follow")
	}
	return text
}

// spellOutFormArrays states OpenAPI's default encoding for the arrays of a form,
// since Prism reads a field as an array only where an encoding is given. With
// one, it takes the + that stands for a space for a reserved character.
func spellOutFormArrays(op *openapi3.Operation) {
	if op.RequestBody == nil {
		return
	}
	form := op.RequestBody.Value.Content["application/x-www-form-urlencoded"]
	if form == nil || form.Schema == nil {
		return
	}
	for name, property := range form.Schema.Value.Properties {
		if property.Value.Type.Is("array") && form.Encoding[name] == nil {
			form.WithEncoding(name, &openapi3.Encoding{Style: "form", Explode: new(true), AllowReserved: true})
		}
	}
}

// credentials gives the source that sets every credential of a client, since
// reflection cannot reach a package's functions.
func credentials(client []byte) []byte {
	source := []byte("package driver\n\nimport \"driver/api\"\n\nvar _ api.Client\n\nfunc init() {\n")
	for _, option := range credentialOption.FindAllSubmatch(client, -1) {
		arguments := strings.Repeat(`"secret",`, len(strings.Fields(string(option[2]))))
		source = fmt.Appendf(source, "\tcredentials = append(credentials, api.%s(%s))\n", option[1], arguments)
	}
	return append(source, "}\n"...)
}
