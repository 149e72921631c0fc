package runtime

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// structOf returns the struct that params points to; a nil pointer is an empty one.
func structOf(params any) reflect.Value {
	pointer := reflect.ValueOf(params)
	if !pointer.IsValid() {
		return pointer
	}
	if pointer.IsNil() {
		pointer = reflect.New(pointer.Type().Elem())
	}
	return pointer.Elem()
}

// pathValues returns a step's path values in the order of its template.
func (s *Session) pathValues(step *Step) []any {
	if step.Operation == nil && len(step.Values) == 0 {
		return s.call.path
	}
	own := templates.get(s.call.op, parseTemplate).names
	names := templates.get(cmp.Or(step.Operation, s.call.op), parseTemplate).names
	values := make([]any, len(names))
	for i, name := range names {
		if inherited := slices.Index(own, name); inherited >= 0 && inherited < len(s.call.path) {
			values[i] = s.call.path[inherited]
		}
		for _, value := range step.Values {
			if value.At == (Place{InPath, name}) {
				values[i] = value.Value
			}
		}
	}
	return values
}

func (r *request) setPath(values []any) *Error {
	t := templates.get(r.op, parseTemplate)
	if len(values) != len(t.names) {
		return invalid("the path takes %d values, not %d", len(t.names), len(values))
	}
	texts := make([]string, 0, 4)
	for i, name := range t.names {
		style := t.styles[i]
		node, err := style.Value(reflect.ValueOf(values[i]))
		if err != nil {
			return invalid("the path value %s: %w", name, describeJSON(err, reflect.TypeOf(values[i])))
		}
		text := style.Path(name, node)
		if len(node.Items) == 0 && isNoSegment(node.Text) || isNoSegment(text) {
			return invalid(`the path value %s cannot be empty, "." or ".."`, name)
		}
		if style.Secret {
			r.secrets = append(r.secrets, secret{at: Place{InPath, name}, sent: text, token: node.Text})
			text = "{" + name + "}"
		}
		texts = append(texts, text)
	}
	r.path, r.query = fill(t.path, texts), fill(t.query, texts)
	return nil
}

func isNoSegment(text string) bool { return text == "" || text == "." || text == ".." }

func fill(pieces []piece, values []string) string {
	var text string
	for _, p := range pieces {
		if p.value < 0 {
			text += p.text
		} else {
			text += p.text + values[p.value]
		}
	}
	return text
}

func (r *request) setParams(fields reflect.Value, values []Value) *Error {
	var declared []param
	if fields.IsValid() {
		declared = structPlans.get(fields.Type(), planStruct).params
	}
	var overrides []param
	for i, value := range values {
		if in := value.At.In; in != InPath && in != InBody {
			overrides = append(overrides, newParam(i, value.At, ""))
		}
	}
	for _, p := range declared {
		v := fields.Field(p.field)
		if i := slices.IndexFunc(overrides, func(o param) bool { return o.at == p.at }); i >= 0 {
			overrides[i].style = p.style
		} else if isUnset(v) && p.style.Required {
			return invalid("the parameter %s is required", p.at.Name)
		} else if !isUnset(v) {
			if err := r.setParam(p, v); err != nil {
				return err
			}
		}
	}
	for _, p := range overrides {
		if v := reflect.ValueOf(values[p.field].Value); v.IsValid() {
			if err := r.setParam(p, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *request) setParam(p param, v reflect.Value) *Error {
	name := p.at.Name
	node, err := p.style.Value(v)
	if err != nil {
		return invalid("the parameter %s: %w", name, describeJSON(err, v.Type()))
	}
	var text string
	switch p.at.In {
	case InQuery:
		text = string(p.style.AppendQuery(nil, name, node))
	case InCookie:
		text = p.style.Cookie(name, node)
	default:
		if text = p.style.Header(node); !wire.ValidHeaderName(name) || !wire.ValidHeaderValue(text) {
			return invalid("the header %q holds a line break or another character that cannot be sent", name)
		}
	}
	switch {
	case text == "" && (p.at.In != InHeader || p.style.Secret):
		// An empty list has no pairs, and an empty secret must not displace the client's.
	case p.style.Secret:
		r.secrets = append(r.secrets, secret{at: p.at, sent: text, token: cmp.Or(node.Text, text)})
	case p.at.In == InQuery:
		r.query = joinQuery(r.query, text)
	case p.at.In == InHeader && name != "Cookie":
		r.setHeader(name, text)
	default:
		if i := r.headerIndex("Cookie"); i >= 0 {
			text = r.header[i].value + "; " + text
		}
		r.setHeader("Cookie", text)
	}
	return nil
}
