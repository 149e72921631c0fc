package runtime

import (
	"cmp"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// request is a prepared request: what every attempt of it has in common.
type request struct {
	op     *Operation
	server *endpoint
	path   string   // escaped; {name} stands for a secret value
	query  string   // escaped, without secrets
	link   *url.URL // replaces the three above, or nil
	// header holds the key too, but no secret and no If-Match.
	header  []headerField
	body    []byte
	stream  *replay.Body // in place of body, or nil
	ifMatch string

	key        string
	callersKey bool    // a 409 may then be about an earlier call
	dated      bool    // the time of the first send is ours to give
	before     Outcome // of whatever was sent under the key before

	secrets []secret // parameters that are credentials
}

type headerField struct{ name, value string }

// setHeader takes a name in its canonical form.
func (r *request) setHeader(name, value string) {
	if i := r.headerIndex(name); i >= 0 {
		r.header[i].value = value
	} else {
		r.header = append(r.header, headerField{name, value})
	}
}

func (r *request) headerIndex(name string) int {
	return slices.IndexFunc(r.header, func(field headerField) bool { return field.name == name })
}

func (r *request) setDefaultHeader(name, value string) {
	if value != "" && r.headerIndex(name) < 0 {
		r.header = append(r.header, headerField{name, value})
	}
}

// close releases the files that preparing opened.
func (r *request) close() {
	if r.stream != nil {
		r.stream.Close()
	}
}

// prepare builds the request of a step, under the given key if one is set. It
// sends nothing and can be done again; the caller closes the request.
func (s *Session) prepare(step *Step, key givenKey) (*request, *Error) {
	op, params := step.Operation, step.Params
	req := &request{before: NotSent, header: make([]headerField, 0, 4)}
	if op == nil {
		op, params = s.call.op, s.call.params
		if s.config.ifMatch != nil {
			req.ifMatch = string(s.config.ifMatch.tag)
		}
	}
	if key.resumed {
		req.before = Unknown
	}
	req.op, req.link = op, step.URL
	fields := structOf(params)

	var err *Error
	if req.server, err = s.call.client.serverFor(op); err != nil {
		return nil, err
	}
	if step.URL == nil {
		err = req.setPath(s.pathValues(step))
	} else if !isHTTP(step.URL) || step.URL.Scheme == "http" && req.server.origin.scheme == "https" {
		err = NewError(KindProtocol, NotSent, errInsecureLink)
	}
	if err = cmp.Or(err, req.setParams(fields, step.Values)); err != nil {
		return nil, err
	}
	body, err := draftBody(op, fields, step)
	if err != nil {
		return nil, err
	}
	if err := req.setKey(key, &body); err != nil {
		return nil, err
	}
	if err := req.setBody(&body); err != nil {
		req.close()
		return nil, err
	}
	req.setDefaultHeader("Accept", op.Accept)
	if op.ETag || op.ETagFrom.In == InHeader {
		// A proxy that compresses a response weakens its tag.
		req.setDefaultHeader("Accept-Encoding", "identity")
	}
	return req, nil
}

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

// setKey settles the key and puts it in its place.
func (r *request) setKey(given givenKey, body *bodyDraft) (err *Error) {
	grammar := r.op.Key
	if grammar == nil {
		return nil
	}
	at, inBody := grammar.At, ""
	if at.In == InBody {
		if !body.hasMembers(r.op) {
			// The request goes without a key, and so is not repeated.
			if given.set {
				return invalid("this form of the body has no place for an idempotency key")
			}
			return nil
		}
		inBody, _ = wire.Text(wire.Find(body.data, at.Name))
	}
	copied := grammar.CopyTo != "" && body.form != nil && body.hasMembers(r.op)
	if copied {
		inBody, _ = wire.Text(wire.Find(body.data, grammar.CopyTo))
	}
	if r.key, r.callersKey, err = grammar.settle(given, inBody); err != nil {
		return err
	}
	switch sent := grammar.sent(r.key); at.In {
	case InBody:
		return body.put(r.op, at.Name, r.key)
	case InQuery:
		r.query = joinQuery(r.query, wire.Escape(at.Name)+"="+wire.Escape(sent))
	default:
		r.setHeader(http.CanonicalHeaderKey(at.Name), sent)
		// OASIS Repeatable Requests takes neither header without the other.
		r.dated = strings.EqualFold(at.Name, "Repeatability-Request-ID") && r.headerValue(firstSentHeader) == ""
		if r.dated {
			r.setFirstSent(time.Now())
		}
	}
	if copied {
		return body.put(r.op, grammar.CopyTo, r.key)
	}
	return nil
}

const firstSentHeader = "Repeatability-First-Sent"

func (r *request) setFirstSent(at time.Time) {
	r.setHeader(firstSentHeader, at.UTC().Format(http.TimeFormat))
}

// url returns where the first request of an attempt goes.
func (r *request) url() (*url.URL, error) {
	if r.link != nil {
		link := *r.link
		link.User, link.Fragment = nil, ""
		return &link, nil
	}
	path, query := r.path, r.query
	for _, s := range r.secrets {
		if s.at.In == InPath {
			path = strings.ReplaceAll(path, "{"+s.at.Name+"}", s.sent)
			query = strings.ReplaceAll(query, "{"+s.at.Name+"}", s.sent)
		}
	}
	u := *r.server.parsed
	var err error
	u.RawPath, u.RawQuery = u.EscapedPath()+path, query
	if u.Path, err = url.PathUnescape(u.RawPath); u.Path == u.RawPath {
		u.RawPath = ""
	}
	return &u, err
}

func joinQuery(query, more string) string {
	if query == "" || more == "" {
		return query + more
	}
	return query + "&" + more
}

// withoutPairs drops pairs from a query, and leaves the rest byte for byte.
func withoutPairs(query string, drop func(name, value string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		return drop(name, value)
	}), "&")
}
