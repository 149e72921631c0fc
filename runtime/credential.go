package runtime

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// credential gives a token. As a func, it shows nothing when a client is printed.
type credential func(context.Context) (string, error)

func fixedCredential(token string) credential {
	return func(context.Context) (string, error) { return token, nil }
}

func basicToken(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}

// WithCredential sets a scheme's token; an empty one is none. For generated code.
func WithCredential(scheme *Scheme, token string) ClientOption {
	if token == "" {
		return WithCredentialFunc(scheme, nil)
	}
	return WithCredentialFunc(scheme, fixedCredential(token))
}

// WithCredentialFunc has a scheme's token asked for at every attempt. For
// generated code.
func WithCredentialFunc(scheme *Scheme, token func(context.Context) (string, error)) ClientOption {
	return clientOption(func(c *clientConfig) { c.credentials[scheme.Name] = token })
}

// WithPassword sets the user and password of a basic scheme. For generated code.
func WithPassword(scheme *Scheme, user, password string) ClientOption {
	return WithCredential(scheme, basicToken(user, password))
}

// secret is a credential in its place. In a query or cookie, sent is the whole
// of name=value.
type secret struct {
	at    Place
	sent  string
	token string // without its prefix or escapes
	extra bool   // it comes from WithHeader
}

var loginScheme = Scheme{Name: "of the base URL", At: Place{In: InHeader, Name: "Authorization"}, Prefix: "Basic "}

// schemesFor chooses among the alternatives of an operation.
func (c *Client) schemesFor(op *Operation) []*Scheme {
	held := func(scheme *Scheme) bool { return c.credentials[scheme.Name] != nil }
	missing := func(scheme *Scheme) bool { return !held(scheme) }
	var partial []*Scheme
	for _, schemes := range op.Security {
		if len(schemes) > 0 && !slices.ContainsFunc(schemes, missing) {
			return schemes
		}
		if partial == nil && slices.ContainsFunc(schemes, held) {
			partial = slices.DeleteFunc(slices.Clone(schemes), missing)
		}
	}
	return partial
}

// secretsFor gathers the credentials and extra headers of one attempt.
func (s *Session) secretsFor(ctx context.Context, step *Step, req *request) (gathered []secret, failure *Error) {
	if ctx.Err() == nil {
		gathered, failure = s.call.client.credentialsFor(ctx, req)
	}
	if ctx.Err() != nil {
		failure = NewError(KindTransport, NotSent, contextError(ctx))
	}
	if failure != nil {
		return nil, failure
	}
	return s.withExtraHeaders(gathered, step, req), nil
}

// credentialsFor asks for the credentials of a request. Of two for one header,
// the later is sent.
func (c *Client) credentialsFor(ctx context.Context, req *request) ([]secret, *Error) {
	var gathered []secret
	add := func(scheme *Scheme, ask credential) *Error {
		token, err := ask(ctx)
		if err == nil && token == "" {
			err = errors.New("it is empty")
		}
		if err != nil {
			return NewError(KindTransport, NotSent, fmt.Errorf("getting the credential %s: %w", scheme.Name, scrubOwn(err)))
		}
		s := secret{at: scheme.At, sent: scheme.Prefix + token, token: token}
		switch scheme.At.In {
		case InQuery:
			s.sent = wire.Escape(scheme.At.Name) + "=" + wire.Escape(s.sent)
		case InCookie:
			s.sent = scheme.At.Name + "=" + s.sent
		}
		if !wire.ValidHeaderValue(s.sent) || scheme.At.In == InCookie && strings.Contains(token, ";") {
			return invalid("the credential %s holds a line break or another character that cannot be sent", scheme.Name)
		}
		gathered = append(gathered, s)
		return nil
	}
	if req.server.login != nil {
		if err := add(&loginScheme, req.server.login); err != nil {
			return nil, err
		}
	}
	for _, scheme := range c.schemesFor(req.op) {
		if err := add(scheme, c.credentials[scheme.Name]); err != nil {
			return nil, err
		}
	}
	return append(gathered, req.secrets...), nil
}

// scrubOwn keeps the error of a credential func, unless it names a URL with a query.
func scrubOwn(err error) error {
	if queryOfURL.MatchString(err.Error()) {
		return secrets(nil).scrub(err)
	}
	return err
}

func (s secret) applyTo(out *http.Request) {
	switch s.at.In {
	case InHeader:
		if !s.extra {
			out.Header.Set(s.at.Name, s.sent)
		}
	case InCookie:
		addCookie(out.Header, s.sent)
	case InQuery:
		// The URL of a link or redirect may have the parameter already.
		if out.URL.RawQuery != "" {
			own, _ := url.ParseQuery(s.sent)
			out.URL.RawQuery = withoutPairs(out.URL.RawQuery, func(name, _ string) bool { return own.Has(name) })
		}
		out.URL.RawQuery = joinQuery(out.URL.RawQuery, s.sent)
	}
}

// queryValues returns what the secret puts in a query: a list or an object has
// several values.
func (s secret) queryValues() []string {
	if s.at.In != InQuery {
		return nil
	}
	pairs, _ := url.ParseQuery(s.sent)
	return slices.Concat(slices.Collect(maps.Values(pairs))...)
}

func addCookie(header http.Header, pair string) {
	if earlier := header.Get("Cookie"); earlier != "" {
		pair = earlier + "; " + pair
	}
	header.Set("Cookie", pair)
}

// textsOf lists every form in which the credentials could come back.
func textsOf(sent []secret) secrets {
	var texts secrets
	for _, s := range sent {
		for _, text := range append([]string{s.token}, s.queryValues()...) {
			texts = append(texts, text, wire.Escape(text))
		}
		if scheme, token, ok := strings.Cut(s.sent, " "); ok && s.at.In == InHeader {
			texts = append(texts, token)
			if login, err := base64.StdEncoding.DecodeString(token); err == nil && scheme == "Basic" {
				user, password, _ := strings.Cut(string(login), ":")
				texts = append(texts, user, password)
			}
		}
	}
	return texts
}
