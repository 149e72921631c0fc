package send

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

func TestASchemeDisplacesTheLoginOfTheBaseURL(t *testing.T) {
	base := loopback(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Authorization")) })
	client, err := NewClient(&descriptor.API{}, strings.Replace(base, "//", "//ann:password@", 1), []runtime.ClientOption{settings.WithCredential(sessionScheme, "token")})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second call finds the credential ready
		if got := echo(t, client, echoText, "text").Text; got != "token" {
			t.Errorf("sent %q", got)
		}
	}
}

func TestTheTokenOfAnEarlierAttemptIsNoRequestID(t *testing.T) {
	tokens := []string{"first-token", "second-token"}
	base := loopback(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "first-token" {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		w.Header().Set("X-Request-Id", "7/first-token")
		_, _ = io.WriteString(w, "too long")
	})
	client, err := NewClient(&descriptor.API{}, base, []runtime.ClientOption{
		runtime.WithRetry(runtime.Retry{BaseDelay: -1}), runtime.WithMaxResponseBytes(1), runtime.WithLogger(slog.New(slog.DiscardHandler)),
		settings.WithCredentialFunc(sessionScheme, func(context.Context) (token string, _ error) {
			token, tokens = tokens[0], tokens[1:]
			return token, nil
		}),
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, session := NewSession(t.Context(), client.Call(echoText, &textParams{"text"}))
	_, failure := session.RunStep(ctx, &Step{})
	if failure == nil || !strings.HasPrefix(failure.RequestID, "7/") || strings.Contains(failure.RequestID, "first-token") {
		t.Errorf("got %v", failure)
	}
}
