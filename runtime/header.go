package runtime

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const defaultUserAgent = "tenaz"

// WithUserAgent sets the User-Agent header. The default is "tenaz", and an
// empty one inherits.
func WithUserAgent(userAgent string) Option {
	return sharedOption(func(s *settings) { s.userAgent = cmp.Or(userAgent, s.userAgent) })
}

// WithHeader adds a header that the document does not list. A client's header
// yields to an operation's parameter or credential of that name; a call's
// replaces them. An empty value takes back an earlier WithHeader.
//
// The value is treated as a credential: it goes only to the operation's own
// origin, and into no error, log or journal. The idempotency key, If-Match and
// the headers that frame the body cannot be set this way.
func WithHeader(name, value string) Option {
	return headerOption{http.CanonicalHeaderKey(name), func() string { return value }}
}

type headerOption struct {
	name  string
	value func() string // a func shows nothing when a client or an option is printed
}

type extraHeader struct {
	headerOption
	ofCall bool
}

func (o headerOption) applyToClient(c *clientConfig) { c.addHeader(extraHeader{o, false}) }
func (o headerOption) applyToCall(c *callConfig)     { c.addHeader(extraHeader{o, true}) }

func (s *settings) addHeader(header extraHeader) {
	// A call starts out sharing its client's list.
	s.headers = slices.DeleteFunc(slices.Clone(s.headers), func(h extraHeader) bool { return h.name == header.name })
	if header.value() != "" {
		s.headers = append(s.headers, header)
	}
}

func (s *settings) hasCallHeader() bool {
	return slices.ContainsFunc(s.headers, func(h extraHeader) bool { return h.ofCall })
}

var framingHeaders = []string{"Content-Length", "Content-Type", "Transfer-Encoding", "Connection", "Host"}

// checkHeaders holds the extra headers against the operations that they will go with.
func (s *settings) checkHeaders(ops ...*Operation) *Error {
	if !wire.ValidHeaderValue(s.userAgent) {
		return invalid("the User-Agent holds a line break or another character that cannot be sent")
	}
	for _, h := range s.headers {
		switch {
		case !wire.ValidHeaderName(h.name):
			// It may be a whole header line, secret included.
			return invalid("WithHeader was given a name that no header can have")
		case !wire.ValidHeaderValue(h.value()):
			return invalid("the header %s holds a line break or another character that cannot be sent", h.name)
		case h.name == "If-Match":
			return invalid("WithHeader cannot set If-Match; use IfMatch")
		case slices.ContainsFunc(ops, func(op *Operation) bool { return op.hasKeyIn(h.name) }):
			return invalid("WithHeader cannot set the idempotency key %s; use WithKey", h.name)
		case slices.Contains(framingHeaders, h.name):
			return invalid("WithHeader cannot set %s, which follows from the request", h.name)
		}
	}
	return nil
}

func (op *Operation) hasKeyIn(header string) bool {
	return op.Key != nil && op.Key.At.isHeader(header)
}

func (p Place) isHeader(name string) bool { return p.In == InHeader && strings.EqualFold(p.Name, name) }

// withExtraHeaders adds to the secrets of a request the extra headers that it sends.
func (s *Session) withExtraHeaders(sent []secret, step *Step, req *request) []secret {
	for _, h := range s.config.headers {
		displaced := func(s secret) bool { return s.at.isHeader(h.name) }
		// Accept is the one header that a request has without the caller's asking.
		given := req.headerValue(h.name) != "" && h.name != "Accept" && h.name != "Cookie"
		switch {
		case req.op.hasKeyIn(h.name), slices.ContainsFunc(step.Values, func(v Value) bool { return v.At.isHeader(h.name) }):
			continue
		case h.ofCall:
			sent = slices.DeleteFunc(sent, displaced)
		case given, slices.ContainsFunc(sent, displaced):
			continue
		}
		extra := secret{at: Place{InHeader, h.name}, sent: h.value(), extra: true}
		// A request id is there to be echoed and reported.
		if !slices.Contains(usualRequestIDs, h.name) && !slices.Contains(harmlessHeaders, h.name) {
			extra.token = extra.sent
		}
		sent = append(sent, extra)
	}
	return sent
}

// setExtraHeaders comes before the headers of a step, which must not be replaced.
func (a *attempt) setExtraHeaders(header http.Header) {
	if header["User-Agent"] == nil {
		header["User-Agent"] = []string{a.session.config.userAgent}
	}
	for _, s := range a.secrets {
		switch {
		case !s.extra, a.foreign:
		case s.at.Name == "Cookie":
			addCookie(header, s.sent)
		default:
			header[s.at.Name] = []string{s.sent}
		}
	}
}
