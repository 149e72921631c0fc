package request

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func (r *Request) setPath(values []any) *runtime.Error {
	t := templateOf(r.Op)
	if len(values) != len(t.names) {
		return fault.Invalid("the path takes %d values, not %d", len(t.names), len(values))
	}
	texts := make([]string, 0, 4)
	for i, name := range t.names {
		style := t.styles[i]
		node, err := style.Value(codec.OrConstant(reflect.ValueOf(values[i]), style.Constant))
		if err != nil {
			return fault.Invalid("the path value %s: %w", name, codec.Describe(err, reflect.TypeOf(values[i])))
		}
		r.spellNumbers(&node)
		style.Segments = style.Segments && !r.firstForm
		text := style.Path(name, node)
		if style.Segments && slices.ContainsFunc(strings.Split(text, "/"), isNoSegment) {
			return fault.Invalid(`no segment of the path value %s can be empty, "." or ".."`, name)
		}
		if len(node.Items) == 0 && isNoSegment(node.Text) || isNoSegment(text) {
			return fault.Invalid(`the path value %s cannot be empty, "." or ".."`, name)
		}
		if style.Secret {
			r.Secrets = append(r.Secrets, secrets.Secret{At: descriptor.Place{In: descriptor.InPath, Name: name}, Sent: text, Token: node.Text})
			text = "{" + name + "}"
		}
		texts = append(texts, text)
	}
	r.Path, r.Query = fill(t.path, texts), fill(t.query, texts)
	return nil
}

func (r *Request) spellNumbers(node *wire.Node) {
	if !r.firstForm {
		node.DropExponents()
	}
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

func (r *Request) setParams(fields reflect.Value, values []Value) *runtime.Error {
	var declared []structs.Param
	if fields.IsValid() {
		declared = structs.Params(fields)
	}
	var overrides []structs.Param
	for i, value := range values {
		if in := value.At.In; in != descriptor.InPath && in != descriptor.InBody {
			overrides = append(overrides, structs.NewParam(i, value.At, ""))
		}
	}
	for _, p := range declared {
		v := codec.OrConstant(fields.Field(p.Field), p.Style.Constant)
		if i := slices.IndexFunc(overrides, func(o structs.Param) bool { return o.At == p.At }); i >= 0 {
			overrides[i].Style = p.Style
		} else if structs.IsUnset(v) && p.Style.Required {
			return fault.Invalid("the parameter %s is required", p.At.Name)
		} else if !structs.IsUnset(v) {
			if err := r.setParam(p, v); err != nil {
				return err
			}
		}
	}
	for _, p := range overrides {
		if v := reflect.ValueOf(values[p.Field].Value); v.IsValid() {
			if err := r.setParam(p, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Request) setParam(p structs.Param, v reflect.Value) *runtime.Error {
	name := p.At.Name
	node, err := p.Style.Value(v)
	if err != nil {
		return fault.Invalid("the parameter %s: %w", name, codec.Describe(err, v.Type()))
	}
	r.spellNumbers(&node)
	var text string
	switch p.At.In {
	case descriptor.InQuery:
		text = string(p.Style.AppendQuery(nil, name, node))
	case descriptor.InCookie:
		var ok bool
		if text, ok = p.Style.Cookie(name, node); !ok {
			return fault.Invalid("the cookie %s holds a semicolon or a control character, and its style has no escapes", name)
		}
	default:
		if text = p.Style.Header(node); !wire.ValidHeaderName(name) || !wire.ValidHeaderValue(text) {
			return fault.Invalid("the header %q holds a line break or another character that cannot be sent", name)
		}
	}
	switch {
	case text == "" && (p.At.In != descriptor.InHeader || p.Style.Secret):
		// An empty list has no pairs, and an empty secret must not displace the client's.
	case p.Style.Secret:
		r.Secrets = append(r.Secrets, secrets.Secret{At: p.At, Sent: text, Token: cmp.Or(node.Text, text)})
	case p.At.In == descriptor.InQuery:
		r.Query = wire.JoinQuery(r.Query, text)
	case p.At.In == descriptor.InHeader && name != "Cookie":
		r.SetHeader(name, text)
	default:
		if i := r.headerIndex("Cookie"); i >= 0 {
			text = r.Header[i].Value + "; " + text
		}
		r.SetHeader("Cookie", text)
	}
	return nil
}
