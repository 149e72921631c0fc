package runtime

import (
	"cmp"
	"net/http"
	"net/url"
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
	guard      keyGuard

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
	// The other steps of a transfer are harmless to repeat, with or without a key.
	if step.Repeat == RepeatAsDeclared {
		s.call.client.guardKey(req, key)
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
