package send

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var loginScheme = descriptor.Scheme{Name: "of the base URL", At: descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}, Prefix: "Basic "}

// schemesFor chooses among the alternatives of an operation.
func (c *Client) schemesFor(op *descriptor.Operation) []*descriptor.Scheme {
	held := func(scheme *descriptor.Scheme) bool { return c.Credentials[scheme.Name].Ask != nil }
	missing := func(scheme *descriptor.Scheme) bool { return !held(scheme) }
	var partial []*descriptor.Scheme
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

// SecretsFor gathers the credentials and extra headers of one attempt. refused
// are those that have just got a 401.
func (s *Session) SecretsFor(ctx context.Context, step *Step, req *request.Request, refused ...secrets.Secret) (gathered []secrets.Secret, failure *runtime.Error) {
	if step.Signed {
		return secrets.OfSignedURL(step.URL), nil
	}
	if ctx.Err() == nil {
		gathered, failure = s.Call.Client.credentialsFor(ctx, req, refused)
	}
	if ctx.Err() != nil {
		failure = fault.CancelledUnsent(ctx)
	}
	if failure != nil {
		return nil, failure
	}
	return s.withExtraHeaders(gathered, step, req), nil
}

// OwnSecrets returns the credentials that the session's own request would carry now.
func (s *Session) OwnSecrets(ctx context.Context) ([]secrets.Secret, *runtime.Error) {
	step := &Step{Repeat: verdict.RepeatAlways} // it is not sent, so its key needs no guard
	req, failure := s.Prepare(step, s.Config.Key)
	if failure != nil {
		return nil, failure
	}
	defer req.Close()
	own, failure := s.SecretsFor(ctx, step, req)
	if jar := s.Call.Client.HTTP.Jar; jar != nil && failure == nil {
		target, failure := req.URL()
		carrier := http.Request{Header: http.Header{}}
		for _, cookie := range jar.Cookies(&target) {
			carrier.AddCookie(cookie)
		}
		return slices.Concat(own, sessionsIn(carrier.Header, req)), failure
	}
	return own, failure
}

// credentialsFor returns the credentials of a request, which the caller must not
// change. Of two for one header, the later is sent.
func (c *Client) credentialsFor(ctx context.Context, req *request.Request, refused []secrets.Secret) ([]secrets.Secret, *runtime.Error) {
	gathered, failure := c.declaredCredentials(ctx, req.Op, refused)
	if failure == nil && req.Server.Login != nil {
		var login secrets.Secret
		login, failure = c.ask(ctx, &loginScheme, settings.Credential{Ask: req.Server.Login, Fixed: true}, nil)
		gathered = append([]secrets.Secret{login}, gathered...)
	}
	if failure != nil {
		return nil, failure
	}
	return append(gathered, req.Secrets...), nil
}

// declaredCredentials returns those of an operation's schemes, with no room to append in.
func (c *Client) declaredCredentials(ctx context.Context, op *descriptor.Operation, refused []secrets.Secret) ([]secrets.Secret, *runtime.Error) {
	if len(op.Security) == 0 {
		return nil, nil
	}
	if known, ok := c.fixed.Load(&op.Security[0]); ok {
		return known.(func() []secrets.Secret)(), nil
	}
	schemes, fixed := c.schemesFor(op), true
	gathered := make([]secrets.Secret, len(schemes))
	for i, scheme := range schemes {
		from := c.Credentials[scheme.Name]
		var failure *runtime.Error
		if gathered[i], failure = c.ask(ctx, scheme, from, refused); failure != nil {
			return nil, failure
		}
		fixed = fixed && from.Fixed
	}
	if fixed {
		c.fixed.Store(&op.Security[0], func() []secrets.Secret { return gathered })
	}
	return gathered, nil
}

// ask gets the credential of one scheme.
func (c *Client) ask(ctx context.Context, scheme *descriptor.Scheme, from settings.Credential, refused []secrets.Secret) (s secrets.Secret, _ *runtime.Error) {
	token, err := from.Ask(c.withStale(ctx, scheme.Name, from, refused))
	if err == nil && token == "" {
		err = errors.New("it is empty")
	}
	if err != nil {
		return s, fault.New(runtime.KindTransport, runtime.NotSent, fmt.Errorf("getting the credential %s: %w", scheme.Name, secrets.ScrubOwn(err)))
	}
	s = secrets.Secret{At: scheme.At, Sent: scheme.Prefix + token, Token: token}
	if !from.Fixed {
		s.Scheme = scheme.Name
	}
	switch scheme.At.In {
	case descriptor.InQuery:
		s.Sent = wire.Escape(scheme.At.Name) + "=" + wire.Escape(s.Sent)
	case descriptor.InCookie:
		s.Sent = scheme.At.Name + "=" + s.Sent
	}
	if !wire.ValidHeaderValue(s.Sent) || scheme.At.In == descriptor.InCookie && strings.Contains(token, ";") {
		return s, fault.Invalid("the credential %s holds a line break or another character that cannot be sent", scheme.Name)
	}
	return s, nil
}

// withExtraHeaders adds to the secrets of a request the extra headers that it sends.
func (s *Session) withExtraHeaders(sent []secrets.Secret, step *Step, req *request.Request) []secrets.Secret {
	for _, h := range s.Config.Headers {
		displaced := func(s secrets.Secret) bool { return isHeader(s.At, h.Name) }
		// Accept is the one header that a request has without the caller's asking.
		given := req.HeaderValue(h.Name) != "" && h.Name != "Accept" && h.Name != "Cookie"
		switch {
		case hasKeyIn(req.Op, h.Name), slices.ContainsFunc(step.Values, func(v request.Value) bool { return isHeader(v.At, h.Name) }):
			continue
		case h.OfCall:
			sent = slices.DeleteFunc(slices.Clone(sent), displaced)
		case given, slices.ContainsFunc(sent, displaced):
			continue
		}
		extra := secretHeader(h.Name, h.Value())
		extra.Extra = true
		sent = append(sent, extra)
	}
	return sent
}

// setExtraHeaders comes before the headers of a step, which must not be replaced.
func (a *attempt) setExtraHeaders(out *outgoing) {
	if out.Header["User-Agent"] == nil {
		out.set("User-Agent", a.session.Config.UserAgent)
	}
	for _, s := range a.Secrets {
		switch {
		case !s.Extra, a.foreign:
		case s.At.Name == "Cookie":
			secrets.AddCookie(out.Header, s.Sent)
		default:
			out.set(s.At.Name, s.Sent)
		}
	}
}

// secretHeader returns a header as a credential, with no token where it is known to be none.
func secretHeader(name, value string) secrets.Secret {
	s := secrets.Secret{At: descriptor.Place{In: descriptor.InHeader, Name: name}, Sent: value}
	// A request id is there to be echoed and reported.
	if !slices.Contains(response.UsualRequestIDs, name) && !slices.Contains(harmlessHeaders, name) {
		s.Token = value
	}
	return s
}
