package models

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// manyModels is the number of structs and unions past which compiling them takes long
// enough to be worth a weaker check of types.
const manyModels = 1000

// ShareAlike lets the inline schemas of a large package that are alike share one
// type, under all their names. The compiler's time goes by the number of types, and
// such documents spell out the same object hundreds of times.
//
// Types that a program tells apart by a type switch stay apart: the variants of one
// union, and the bodies of errors.
func ShareAlike(api *contract.API) {
	costly := 0
	for _, m := range api.Models {
		if m.Kind == contract.Struct || m.Kind == contract.Union {
			costly++
		}
	}
	if costly <= manyModels {
		return
	}
	c := &classes{of: map[*contract.Model]int{}, byShape: map[string]int{}, roles: rolesIn(api)}
	first := map[int]*contract.Model{} // the shortest name says least that is untrue of the others
	for _, m := range api.Models {
		if class := c.classOf(m); first[class] == nil || len(m.Name) < len(first[class].Name) {
			first[class] = m
		}
	}
	for _, m := range api.Models {
		if shared := first[c.of[m]]; shared != m {
			m.SameAs = shared
		}
	}
}

// rolesIn returns what a model must have in common with another, beside its shape.
func rolesIn(api *contract.API) map[*contract.Model]string {
	roles := map[*contract.Model]string{}
	cast := func(t *contract.Type, role string) {
		for t.Elem != nil {
			t = t.Elem
		}
		if t.Model == nil {
			return
		}
		if role == "" || roles[t.Model] != "" && roles[t.Model] != role {
			role = "only " + t.Model.Name
		}
		roles[t.Model] = role
	}
	for _, m := range api.Models {
		for _, v := range m.Variants {
			cast(v.Type, v.Accessor)
		}
	}
	for _, op := range api.Operations {
		if op.Errors != nil {
			for _, body := range op.Errors.Bodies {
				cast(body.Type, "")
			}
		}
	}
	return roles
}

// classes gives models that are alike one number.
type classes struct {
	of      map[*contract.Model]int
	byShape map[string]int
	roles   map[*contract.Model]string
}

func (c *classes) classOf(m *contract.Model) int {
	if class, known := c.of[m]; known {
		return class
	}
	c.of[m] = len(c.of) // also what it is to itself, so one that holds itself is like no other
	if m.Inline {
		shape := c.shapeOf(m)
		if class, known := c.byShape[shape]; known {
			c.of[m] = class
		}
		c.byShape[shape] = c.of[m]
	}
	return c.of[m]
}

// shapeOf writes all that a model's type declares. Its own comment, and the names of
// its constants and constructors, are declared again for each alias.
func (c *classes) shapeOf(m *contract.Model) string {
	var shape strings.Builder
	fmt.Fprintln(&shape, m.Kind, c.roles[m], c.shapeOfType(m.Base), c.shapeOfType(m.Extra))
	for _, f := range m.Fields {
		field := *f
		field.Type, field.WriteOnly, field.Limits = nil, false, contract.Limits{}
		fmt.Fprintf(&shape, "%#v %s\n", field, c.shapeOfType(f.Type))
	}
	for _, value := range m.Values {
		fmt.Fprintln(&shape, value.Literal)
	}
	for _, v := range m.Variants {
		variant := *v
		variant.Type, variant.Constructor = nil, ""
		fmt.Fprintf(&shape, "%#v %s\n", variant, c.shapeOfType(v.Type))
	}
	return shape.String()
}

func (c *classes) shapeOfType(t *contract.Type) string {
	switch {
	case t == nil:
		return ""
	case t.Model != nil:
		return "#" + strconv.Itoa(c.classOf(t.Model))
	}
	return strconv.Itoa(int(t.Kind)) + "(" + t.Import + " " + t.Name + c.shapeOfType(t.Elem) + ")"
}
