package send

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// Only these headers follow a request to another origin: any other could be a secret.
var harmlessHeaders = []string{
	"Accept", "Accept-Encoding", "Accept-Language", "Content-Type", "User-Agent",
	"Range", "If-Range", "If-None-Match", "If-Modified-Since", "If-Unmodified-Since",
}

// outgoing is a request with its small parts, in one allocation.
type outgoing struct {
	http.Request
	url    url.URL
	body   bytes.Reader
	values [5]string // of its first headers
	used   int
}

// set takes a name in its canonical form.
func (o *outgoing) set(name, value string) {
	if i := o.used; i < len(o.values) {
		o.values[i], o.used = value, i+1
		o.Header[name] = o.values[i : i+1 : i+1]
	} else {
		o.Header[name] = []string{value}
	}
}

// carry puts a secret in the request, unless that is for another to do.
func (o *outgoing) carry(s secrets.Secret) {
	switch s.At.In {
	case descriptor.InHeader:
		if !s.Extra && !s.Added {
			o.set(http.CanonicalHeaderKey(s.At.Name), s.Sent)
		}
	case descriptor.InCookie:
		secrets.AddCookie(o.Header, s.Sent)
	case descriptor.InQuery:
		// The URL of a link or redirect may have the parameter already.
		if o.url.RawQuery != "" {
			own, _ := url.ParseQuery(s.Sent)
			o.url.RawQuery = wire.WithoutPairs(o.url.RawQuery, func(name, _ string) bool { return own.Has(name) })
		}
		o.url.RawQuery = wire.JoinQuery(o.url.RawQuery, s.Sent)
	}
}

// newRequest builds the request for one URL of the attempt, without its body.
func (a *attempt) newRequest(target *url.URL) *outgoing {
	req, home := a.req, a.req.Server.Origin
	here := home
	if base := req.Server.Parsed; target.Host != base.Host || target.Scheme != base.Scheme {
		here = servers.OriginOf(target)
	}
	a.url, a.foreign = target, a.foreign || here != home || a.step.Signed

	out := &outgoing{url: *target}
	out.Request = *out.WithContext(a.line.ctx)
	out.Method, out.URL, out.Host, out.Header = req.Op.Method, &out.url, target.Host, make(http.Header, len(req.Header)+len(a.Secrets))
	out.Proto, out.ProtoMajor, out.ProtoMinor = "HTTP/1.1", 1, 1
	for name, values := range a.observed {
		if !a.foreign {
			out.Header[name] = values
		}
	}
	// A link is the server's own word on where the request belongs.
	whole := !a.foreign || a.status == 0 && !wire.IsRead(req.Op.Method)
	for _, field := range req.Header {
		if whole && (!a.foreign || field.Name != "Cookie") || slices.Contains(harmlessHeaders, field.Name) {
			out.set(field.Name, field.Value)
		}
	}
	if a.asGet {
		out.Method = http.MethodGet
		out.Header.Del("Content-Type")
	}
	if a.session.Call.Client.verify != nil && out.Header["Accept-Encoding"] == nil {
		out.set("Accept-Encoding", "identity") // a digest may be of the bytes as they travel
	}
	a.setExtraHeaders(out)
	if req.IfMatch != "" {
		out.set("If-Match", req.IfMatch)
	}
	if adjust := a.step.Adjust; adjust != nil {
		adjust(out.Header, target, a.foreign)
	}
	if a.foreign {
		// A redirect often carries the query along, with our credential in it.
		out.url.RawQuery = wire.WithoutPairs(out.url.RawQuery, func(_, value string) bool {
			return slices.ContainsFunc(a.Secrets, func(s secrets.Secret) bool { return slices.Contains(s.QueryValues(), value) })
		})
	} else {
		for _, s := range a.Secrets {
			out.carry(s)
		}
	}
	// A jar does not tell one port or scheme of a host from another.
	if jar := a.httpClient().Jar; jar != nil && !a.step.Signed && (here == home || here.Host != home.Host) {
		for _, cookie := range jar.Cookies(target) {
			out.AddCookie(cookie)
		}
	}
	if out.Header["Cookie"] != nil {
		a.conceal(sessionsIn(out.Header, req))
	}
	return out
}
