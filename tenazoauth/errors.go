package tenazoauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
)

// standardCodes are those of RFC 6749 and RFC 8707. Any other may echo the request.
var standardCodes = []string{
	"invalid_request", "invalid_client", "invalid_grant", "unauthorized_client", "unsupported_grant_type",
	"invalid_scope", "invalid_target", "access_denied", "server_error", "temporarily_unavailable",
}

// withoutSecrets keeps of an error only what cannot hold a secret. Those of
// x/oauth2 and net/http quote the response, and the URL with its query.
func withoutSecrets(err error) error {
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := answer.Response.StatusCode
		bare := &oauth2.RetrieveError{Response: &http.Response{StatusCode: status, Status: http.StatusText(status), Body: http.NoBody}}
		if slices.Contains(standardCodes, answer.ErrorCode) {
			bare.ErrorCode = answer.ErrorCode
		}
		return refused{bare}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("tenazoauth: the token request failed: %w", cause)
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("tenazoauth: the token request failed: %w", cause)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		// Not wrapped, since the deadline was not the caller's.
		return errors.New("tenazoauth: the token endpoint did not answer in time")
	}
	return errors.New("tenazoauth: no whole token came from the token endpoint; check its URL")
}

type refused struct{ answer *oauth2.RetrieveError }

func (r refused) Unwrap() error { return r.answer }

func (r refused) Error() string {
	text := fmt.Sprint("tenazoauth: the token endpoint answered ", r.answer.Response.StatusCode)
	if r.answer.ErrorCode != "" {
		text += " " + r.answer.ErrorCode
	}
	return text
}

// refusalIn returns the answer in err if it shows that the server read the
// request and issued nothing. Some servers refuse under a 200.
func refusalIn(err error) *oauth2.RetrieveError {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok || !slices.Contains([]int{200, 400, 401, 403}, answer.Response.StatusCode) {
		return nil
	}
	return answer
}

// mayPass reports whether a token request broke on the way, or got a gateway's
// answer that asks for no wait.
func mayPass(err error) bool {
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := answer.Response.StatusCode
		return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout && answer.Response.Header.Get("Retry-After") == ""
	}
	_, unanswered := errors.AsType[*url.Error](err)
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	// Of a body that breaks off, x/oauth2 keeps only the text.
	return unanswered && !distrusted || strings.HasPrefix(err.Error(), "oauth2: cannot fetch token: ")
}
