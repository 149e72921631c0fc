// Package request turns an operation and its arguments into a [Request]: the path,
// headers, key and body bytes that every attempt has in common. It sends nothing.
package request

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Request is a prepared request: what every attempt of it has in common.
type Request struct {
	Op     *descriptor.Operation
	Server *servers.Endpoint
	Path   string   // escaped; {name} stands for a secret value
	Query  string   // escaped, without secrets
	Link   *url.URL // replaces the three above, or nil
	// Header holds the key too, but no secret and no If-Match.
	Header  []HeaderField
	Body    []byte
	Stream  *replay.Body // in place of Body, or nil
	IfMatch string
	// Claims says that the body is JSON that must travel as a JWT.
	Claims bool

	Key        string
	CallersKey bool            // a 409 may then be about an earlier call
	Dated      bool            // the time of the first send is ours to give
	Before     runtime.Outcome // of whatever was sent under the key before
	Guard      keys.Guard

	Secrets []secrets.Secret // parameters that are credentials

	firstForm bool           // as in Input
	room      [4]HeaderField // for Header, which is mostly no longer
}

type HeaderField struct{ Name, Value string }

// SetHeader takes a name in its canonical form.
func (r *Request) SetHeader(name, value string) {
	if i := r.headerIndex(name); i >= 0 {
		r.Header[i].Value = value
	} else {
		r.Header = append(r.Header, HeaderField{name, value})
	}
}

// HeaderValue takes a name in its canonical form, and returns "" for none.
func (r *Request) HeaderValue(name string) string {
	if i := r.headerIndex(name); i >= 0 {
		return r.Header[i].Value
	}
	return ""
}

func (r *Request) headerIndex(name string) int {
	return slices.IndexFunc(r.Header, func(field HeaderField) bool { return field.Name == name })
}

func (r *Request) setDefaultHeader(name, value string) {
	if value != "" && r.headerIndex(name) < 0 {
		r.Header = append(r.Header, HeaderField{name, value})
	}
}

// Close releases the files that preparing opened.
func (r *Request) Close() {
	if r.Stream != nil {
		r.Stream.Close()
	}
}

// Input is what a request is built from.
type Input struct {
	Operation *descriptor.Operation
	Server    *servers.Endpoint
	Path      []any // in the order of the template
	Params    any   // a pointer to the params struct, or nil
	// Values replace what the params have in the same places.
	Values  []Value
	URL     *url.URL // replaces the server, path and query, or nil
	Body    *Body    // replaces the body of the params, or nil
	IfMatch string
	Key     settings.Key
	// IfNoneMatch replaces the parameter of that name, unless it is empty.
	IfNoneMatch string
	// FirstForm asks for the path, query and body as they were written when journals
	// had format 1. An entry knows its request by a digest of those bytes.
	FirstForm bool
}

// Build fills an empty request, and sends nothing. The caller closes the request.
func (r *Request) Build(in *Input) *runtime.Error {
	op, fields := in.Operation, structs.Of(in.Params)
	r.Op, r.Server, r.Link, r.IfMatch, r.Before = op, in.Server, in.URL, in.IfMatch, runtime.NotSent
	r.Header, r.firstForm = r.room[:0], in.FirstForm
	if in.Key.Resumed {
		r.Before = runtime.Unknown
	}
	var err *runtime.Error
	if in.URL == nil {
		err = r.setPath(in.Path)
	} else if !servers.IsHTTP(in.URL) || in.URL.Scheme == "http" && r.Server.Origin.Scheme == "https" {
		err = fault.New(runtime.KindProtocol, runtime.NotSent, servers.ErrInsecureLink)
	}
	if err = cmp.Or(err, r.setParams(fields, in.Values)); err != nil {
		return err
	}
	body, err := draftBody(op, fields, in)
	if err != nil {
		return err
	}
	if err := r.setKey(in.Key, &body); err != nil {
		return err
	}
	if err := r.setBody(&body); err != nil {
		r.Close()
		return err
	}
	if in.IfNoneMatch != "" {
		r.SetHeader("If-None-Match", in.IfNoneMatch)
	}
	r.setDefaultHeader("Accept", op.Accept)
	if op.ETag || op.ETagFrom.In == descriptor.InHeader {
		// A proxy that compresses a response weakens its tag.
		r.setDefaultHeader("Accept-Encoding", "identity")
	}
	return nil
}

// setKey settles the key and puts it in its place.
func (r *Request) setKey(given settings.Key, body *bodyDraft) (err *runtime.Error) {
	grammar := r.Op.Key
	if grammar == nil {
		return nil
	}
	at, inBody := grammar.At, ""
	if at.In == descriptor.InBody {
		if !body.hasMembers(r.Op) {
			// The request goes without a key, and so is not repeated.
			if given.Set {
				return fault.Invalid("this form of the body has no place for an idempotency key")
			}
			return nil
		}
		inBody, _ = wire.Text(wire.Find(body.data, at.Name))
	}
	copied := grammar.CopyTo != "" && body.form != nil && body.hasMembers(r.Op)
	if copied {
		inBody, _ = wire.Text(wire.Find(body.data, grammar.CopyTo))
	}
	if r.Key, r.CallersKey, err = keys.Choose(grammar, given, inBody); err != nil {
		return err
	}
	switch sent := keys.AsSent(grammar, r.Key); at.In {
	case descriptor.InBody:
		return body.put(r.Op, at.Name, r.Key)
	case descriptor.InQuery:
		r.Query = wire.JoinQuery(r.Query, wire.Escape(at.Name)+"="+wire.Escape(sent))
	default:
		r.SetHeader(http.CanonicalHeaderKey(at.Name), sent)
		// OASIS Repeatable Requests takes neither header without the other.
		r.Dated = strings.EqualFold(at.Name, "Repeatability-Request-ID") && r.HeaderValue(FirstSentHeader) == ""
		if r.Dated {
			r.SetFirstSent(time.Now())
		}
	}
	if copied {
		return body.put(r.Op, grammar.CopyTo, r.Key)
	}
	return nil
}

const FirstSentHeader = "Repeatability-First-Sent"

func (r *Request) SetFirstSent(at time.Time) {
	r.SetHeader(FirstSentHeader, at.UTC().Format(http.TimeFormat))
}

// URL returns where the first request of an attempt goes.
func (r *Request) URL() (url.URL, *runtime.Error) {
	if r.Link != nil {
		link := *r.Link
		link.User, link.Fragment, link.RawQuery = nil, "", wire.EscapeSpaces(link.RawQuery)
		return link, nil
	}
	path, query := r.Path, r.Query
	for _, s := range r.Secrets {
		if s.At.In == descriptor.InPath {
			path = strings.ReplaceAll(path, "{"+s.At.Name+"}", s.Sent)
			query = strings.ReplaceAll(query, "{"+s.At.Name+"}", s.Sent)
		}
	}
	u := *r.Server.Parsed
	var err error
	u.RawPath, u.RawQuery = u.EscapedPath()+path, query
	if u.Path, err = url.PathUnescape(u.RawPath); u.Path == u.RawPath {
		u.RawPath = ""
	}
	if err != nil {
		return url.URL{}, fault.Invalid("the base URL and the path make no valid URL")
	}
	return u, nil
}

// AddressOf returns the URL of an operation with its path values, and no other parameter.
func AddressOf(op *descriptor.Operation, server *servers.Endpoint, path []any) (*url.URL, *runtime.Error) {
	req := &Request{Op: op, Server: server}
	if failure := req.setPath(path); failure != nil {
		return nil, failure
	}
	address, failure := req.URL()
	return &address, failure
}

// Value is a scalar, slice or model and its place in a request.
type Value struct {
	At    descriptor.Place
	Value any
}

// InSlot returns the value that puts text in a slot: as a number, if it is one and the slot takes one.
func InSlot(slot descriptor.Slot, text string) Value {
	if number := runtime.RawJSON(text); slot.Number && number.Kind() == '0' && number.IsValid() {
		return Value{slot.At, number}
	}
	return Value{slot.At, text}
}

// Body is a streamed request body.
type Body struct {
	// Open is called for each attempt, and its reader read from another
	// goroutine. Their failures are final, and an *Error keeps its Kind.
	Open   func() (io.ReadCloser, error)
	Length int64
	// ContentType defaults to the operation's.
	ContentType string
	// Member is the pointer of the file that it is in a multipart body, or "".
	Member string
}
