package load

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// CheckNormalForm returns what breaks the promises of the package comment.
func CheckNormalForm(d *Document) error {
	c := formCheck{api: d.API, inside: map[*openapi3.Schema]bool{}}
	c.visit("", d.API)
	return errors.Join(c.faults[:min(len(c.faults), 5)]...)
}

type formCheck struct {
	api    *openapi3.T
	inside map[*openapi3.Schema]bool
	faults []error
}

func (c *formCheck) expect(holds bool, pointer, fault string) bool {
	if !holds {
		c.faults = append(c.faults, fmt.Errorf("%s: %s", pointer, fault))
	}
	return holds
}

func visitMap[M ~map[string]V, V any](c *formCheck, pointer string, m M) {
	for key, value := range sorted(m) {
		c.visit(pointer+"/"+key, value)
	}
}

func visitRef[V, R any, M ~map[string]*R](c *formCheck, pointer, ref string, value *V, section string, named M) {
	if !c.expect(value != nil, pointer, "no value") {
		return
	}
	if ref == "" {
		c.visit(pointer, value)
		return
	}
	c.expect(named[strings.TrimPrefix(ref, "#/components/"+section+"/")] != nil, pointer, "no component "+ref)
}

func (c *formCheck) visit(pointer string, value any) {
	all := c.api.Components
	switch v := value.(type) {
	case *openapi3.Paths:
		for path, item := range v.Map() {
			for method, op := range item.Operations() {
				c.operation(path, op)
				c.visit(pointer+path+"/"+method, op)
			}
		}
	case *openapi3.Responses:
		visitMap(c, pointer, v.Map())
	case openapi3.Schemas:
		visitMap(c, pointer, v)
	case openapi3.ParametersMap:
		visitMap(c, pointer, v)
	case openapi3.RequestBodies:
		visitMap(c, pointer, v)
	case openapi3.ResponseBodies:
		visitMap(c, pointer, v)
	case openapi3.Headers:
		visitMap(c, pointer, v)
	case openapi3.Content:
		visitMap(c, pointer, v)
	case openapi3.SchemaRefs:
		for i, schema := range v {
			c.visit(pointer+"/"+strconv.Itoa(i), schema)
		}
	case openapi3.Parameters:
		for i, parameter := range v {
			c.visit(pointer+"/"+strconv.Itoa(i), parameter)
		}
	case *openapi3.SchemaRef:
		visitRef(c, pointer, v.Ref, v.Value, "schemas", all.Schemas)
		if named := all.Schemas[strings.TrimPrefix(v.Ref, "#/components/schemas/")]; named != nil {
			c.expect(named.Value == v.Value, pointer, "not the value of "+v.Ref)
		}
	case *openapi3.ParameterRef:
		visitRef(c, pointer, v.Ref, v.Value, "parameters", all.Parameters)
	case *openapi3.RequestBodyRef:
		visitRef(c, pointer, v.Ref, v.Value, "requestBodies", all.RequestBodies)
	case *openapi3.ResponseRef:
		visitRef(c, pointer, v.Ref, v.Value, "responses", all.Responses)
	case *openapi3.HeaderRef:
		visitRef(c, pointer, v.Ref, v.Value, "headers", all.Headers)
	case *openapi3.Header:
		c.visit(pointer, &v.Parameter)
	case *openapi3.Parameter:
		c.expect(v.Schema != nil && v.Content == nil || v.Schema == nil && len(v.Content) == 1, pointer, "neither a schema nor one content")
	case *openapi3.Schema:
		if !c.expect(!c.inside[v], pointer, "holds itself without a reference") {
			return
		}
		c.inside[v] = true
		defer delete(c.inside, v)
		c.expect(v.Items != nil || !v.Type.Includes("array"), pointer, "an array without items")
		c.expect(v.Type.Is("null") || !v.Type.Includes("null"), pointer, "null among the types")
		c.expect(len(Enum(v)) == len(v.Enum), pointer, "an enum member that is not JSON")
	}
	for name, field := range fields(value) {
		c.visit(pointer+"/"+name, field)
	}
}

func (c *formCheck) operation(path string, op *openapi3.Operation) {
	var variables, parameters []string
	for _, match := range PathVariable.FindAllStringSubmatch(path, -1) {
		variables = append(variables, match[1])
	}
	for _, parameter := range op.Parameters {
		if parameter.Value.In == "path" {
			parameters = append(parameters, parameter.Value.Name)
		}
	}
	slices.Sort(variables)
	slices.Sort(parameters)
	c.expect(slices.Equal(slices.Compact(variables), parameters), path, "variables and path parameters differ")
	c.expect(op.Responses != nil, path, "no responses")
}
