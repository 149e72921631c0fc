package probe

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/impl"
)

// triedKey is what a write with no key is tried with.
var triedKey = descriptor.Key{At: descriptor.Place{In: descriptor.InHeader, Name: "Idempotency-Key"}, Lifetime: 5 * time.Minute}

// call is an operation with its arguments: what generated code would hand to the runtime.
type call struct {
	op      *contract.Operation
	key     *descriptor.Key // nil for a read
	schemes []*descriptor.Scheme
	path    []any
	fields  []reflect.StructField // of the params struct
	values  []any                 // of those fields
}

// result is that of any operation. The runtime leaves a body undecoded that has no field here.
type result struct {
	runtime.Meta
	Stream io.ReadCloser
}

var locationTags = map[descriptor.Location]string{descriptor.InQuery: "query", descriptor.InHeader: "header", descriptor.InCookie: "cookie"}

// newCall gives op its values. Those of its path may come from the write that it serves.
func (p *Plan) newCall(op *contract.Operation, serves ...*contract.Operation) (*call, error) {
	c := &call{op: op, schemes: p.credentials.schemesFor(op)}
	if op.Key != nil {
		c.key = &op.Key.Key
	} else if op.IsWrite() {
		c.key = &triedKey
	}
	var lacking []string
	for _, param := range op.PathParams {
		value := argument(p.opts.Values, param, append([]*contract.Operation{op}, serves...)...)
		if c.path = append(c.path, value); value == nil {
			lacking = append(lacking, "--value "+param.At.Name+"=VALUE")
		}
	}
	for i, param := range op.Params {
		switch value := argument(p.opts.Values, param, op); {
		case c.key != nil && contract.SamePlace(param.At, c.key.At):
		case value != nil:
			tag := fmt.Sprintf("%s:%q style:%q", locationTags[param.At.In], param.At.Name, param.Style)
			c.fields = append(c.fields, reflect.StructField{Name: "Param" + strconv.Itoa(i), Type: reflect.TypeOf(value), Tag: reflect.StructTag(tag)})
			c.values = append(c.values, value)
		case param.Required:
			lacking = append(lacking, "--value "+param.At.Name+"=VALUE")
		}
	}
	if lacking != nil {
		return nil, fmt.Errorf("%s needs %s", op.ID, strings.Join(lacking, " and "))
	}
	return c, nil
}

// newKey draws a key of the operation's grammar, or "" for a read.
func (c *call) newKey() string {
	if c.key == nil {
		return ""
	}
	return impl.NewKey(&descriptor.API{Keyed: []*descriptor.Operation{{Key: c.key}}}, "")
}

// descriptor leaves out the operation's own servers, so that it goes to the base URL.
func (c *call) descriptor(r request) *descriptor.Operation {
	op := c.op
	d := &descriptor.Operation{
		ID: op.ID, Method: op.Method, Path: op.Template, Repeats: op.Repeats, Key: c.key,
		ETag: op.ETag, ETagFrom: op.ETagFrom, Accept: op.Accept, Replies: slices.Clone(op.Replies),
	}
	for _, param := range op.PathParams {
		style, _, _ := strings.Cut(param.Style, ",const=")
		d.PathStyles = append(d.PathStyles, style)
	}
	for i, reply := range d.Replies {
		if reply.As == descriptor.AsStream {
			d.Replies[i].Field = "Stream"
		} else if reply.Field != "" {
			d.Replies[i].Field = "Unread"
		}
	}
	if !r.anonymous {
		d.Security = [][]*descriptor.Scheme{c.schemes}
	}
	if r.ifMatch != "" {
		d.IfMatch = cmp.Or(r.match, &descriptor.Match{Weak: true, Unquoted: true, Star: true, List: true})
	}
	if r.body != nil {
		form := r.body.form.BodyForm
		form.Field, form.Remove = "Body", ""
		d.Bodies = []descriptor.BodyForm{form}
	}
	if e := op.Errors; e != nil {
		d.Errors = &descriptor.Envelope{Codes: e.Codes, Message: e.Message, RequestID: e.RequestID, Field: e.Field}
	}
	return d
}

// params returns a pointer to a struct as the emitter would declare it.
func (c *call) params(b *body) any {
	fields, values := slices.Clip(c.fields), slices.Clip(c.values)
	if b != nil {
		value := b.argument()
		fields, values = append(fields, reflect.StructField{Name: "Body", Type: reflect.TypeOf(value)}), append(values, value)
	}
	params := reflect.New(reflect.StructOf(fields))
	for i, value := range values {
		params.Elem().Field(i).Set(reflect.ValueOf(value))
	}
	return params.Interface()
}
