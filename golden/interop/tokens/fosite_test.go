// Package tokens_test takes its tokens from an OAuth 2 server that is not ours.
package tokens_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ory/fosite"
	"github.com/ory/fosite/compose"
	"github.com/ory/fosite/storage"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/tenaz-go/tenaz/golden/fixtures/foreign"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/tenazoauth"
)

// site is Fosite, and an API that asks it about each token.
type site struct {
	url                                string
	tokenRequests, unauthorized, notes atomic.Int32
	// issued runs between making a token and sending it.
	issued atomic.Pointer[func()]
}

func openSite(t *testing.T, life time.Duration) *site {
	config := &fosite.Config{AccessTokenLifespan: life, GlobalSecret: []byte(strings.Repeat("k", 32)), RefreshTokenScopes: []string{}}
	provider := compose.Compose(config, storage.NewExampleStore(), compose.NewOAuth2HMACStrategy(config),
		compose.OAuth2ClientCredentialsGrantFactory, compose.OAuth2RefreshTokenGrantFactory,
		compose.OAuth2ResourceOwnerPasswordCredentialsFactory, //nolint:staticcheck // the one grant of a refresh token that needs no browser
		compose.OAuth2TokenIntrospectionFactory, compose.OAuth2TokenRevocationFactory)
	s, mux := new(site), http.NewServeMux()
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		s.tokenRequests.Add(1)
		request, err := provider.NewAccessRequest(r.Context(), r, new(fosite.DefaultSession))
		var response fosite.AccessResponder
		if err == nil {
			response, err = provider.NewAccessResponse(r.Context(), request)
		}
		if err != nil {
			provider.WriteAccessError(r.Context(), w, request, err)
			return
		}
		if issued := s.issued.Swap(nil); issued != nil {
			(*issued)()
		}
		provider.WriteAccessResponse(r.Context(), w, request, response)
	})
	mux.HandleFunc("POST /revoke", func(w http.ResponseWriter, r *http.Request) {
		provider.WriteRevocationResponse(r.Context(), w, provider.NewRevocationRequest(r.Context(), r))
	})
	var introspection sync.Mutex // Fosite's config fills in its defaults without a lock
	mux.HandleFunc("POST /notes", func(w http.ResponseWriter, r *http.Request) {
		introspection.Lock()
		defer introspection.Unlock()
		if _, _, err := provider.IntrospectToken(r.Context(), fosite.AccessTokenFromRequest(r), fosite.AccessToken, new(fosite.DefaultSession)); err != nil {
			s.unauthorized.Add(1)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		s.notes.Add(1)
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"id":"1"}`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

type credential = func(context.Context) (string, error)

func (s *site) machine(secret string) credential {
	return tenazoauth.ClientCredentials(&clientcredentials.Config{ClientID: "my-client", ClientSecret: secret, TokenURL: s.url + "/token"})
}

func (s *site) signIn(t *testing.T) (*oauth2.Config, *oauth2.Token) {
	config := &oauth2.Config{ClientID: "my-client", ClientSecret: "foobar", Endpoint: oauth2.Endpoint{TokenURL: s.url + "/token"}}
	token, err := config.PasswordCredentialsToken(t.Context(), "peter", "secret")
	succeed(t, err)
	s.tokenRequests.Store(0)
	return config, &oauth2.Token{RefreshToken: token.RefreshToken}
}

func (s *site) revoke(t *testing.T, get credential) {
	token, err := get(t.Context())
	succeed(t, err)
	response, err := http.PostForm(s.url+"/revoke", url.Values{"token": {token}, "client_id": {"my-client"}, "client_secret": {"foobar"}})
	succeed(t, err)
	succeed(t, response.Body.Close())
}

// note makes a write that has no key.
func (s *site) note(ctx context.Context, get credential) error {
	client, err := foreign.New(s.url, foreign.WithTokenFunc(get), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err == nil {
		_, err = client.Note(ctx, nil)
	}
	return err
}

func (s *site) crowd(t *testing.T, get credential) {
	var callers sync.WaitGroup
	for range 64 {
		callers.Go(func() {
			if err := s.note(t.Context(), get); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, what string, count *atomic.Int32, want int32) {
	t.Helper()
	if got := count.Load(); got != want {
		t.Errorf("%d %s, want %d", got, what, want)
	}
}

func TestManyCallersCauseOneTokenRequest(t *testing.T) {
	s := openSite(t, time.Hour)
	s.crowd(t, s.machine("foobar"))
	want(t, "token requests", &s.tokenRequests, 1)

	config, token := s.signIn(t)
	s.crowd(t, tenazoauth.Refreshing(config, token, nil))
	want(t, "renewals", &s.tokenRequests, 1)
	want(t, "401s", &s.unauthorized, 0)
}

func TestRevokedTokenCostsOne401(t *testing.T) {
	s := openSite(t, time.Hour)
	get := s.machine("foobar")
	s.revoke(t, get)
	for range 3 {
		succeed(t, s.note(t.Context(), get))
	}
	want(t, "401s", &s.unauthorized, 1)
	want(t, "token requests", &s.tokenRequests, 2)

	s.revoke(t, get)
	s.crowd(t, get)
	want(t, "token requests after a crowd was refused", &s.tokenRequests, 3)
	want(t, "notes", &s.notes, 67)
}

func TestShortLivedTokensRotateThroughALeavingCallerAndAFailedSave(t *testing.T) {
	const life = 2 * time.Second
	s := openSite(t, life)
	config, stored := s.signIn(t)
	full, failing := errors.New("the disk is full"), atomic.Bool{}
	get := tenazoauth.Refreshing(config, stored, func(token *oauth2.Token) error {
		if failing.Load() {
			return full
		}
		stored = token
		return nil
	})

	ctx, cancel := context.WithCancel(t.Context())
	left := make(chan struct{})
	s.issued.Store(new(func() { cancel(); <-left }))
	err := s.note(ctx, get)
	if close(left); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	succeed(t, s.note(t.Context(), get))

	time.Sleep(life + time.Second) // Fosite rounds a token's end to a second
	failing.Store(true)
	if err := s.note(t.Context(), get); !errors.Is(err, full) {
		t.Errorf("got %v, want the error of save", err)
	}
	failing.Store(false)
	succeed(t, s.note(t.Context(), get))

	// Had any refresh token gone twice, Fosite would have ended this one too.
	succeed(t, s.note(t.Context(), tenazoauth.Refreshing(config, &oauth2.Token{RefreshToken: stored.RefreshToken}, nil)))
}

func TestRefusalsShowOnlyTheirCode(t *testing.T) {
	s := openSite(t, time.Hour)
	config, token := s.signIn(t)
	succeed(t, s.note(t.Context(), tenazoauth.Refreshing(config, token, nil)))
	for ending, get := range map[string]credential{
		"401 invalid_client": s.machine("wrong"),
		"400 invalid_grant":  tenazoauth.Refreshing(config, token, nil),
	} {
		err := s.note(t.Context(), get)
		failure, _ := errors.AsType[*runtime.Error](err)
		answer, _ := errors.AsType[*oauth2.RetrieveError](err)
		if failure == nil || failure.Outcome != runtime.NotSent || !strings.Contains(err.Error(), ending) || answer == nil || answer.ErrorDescription != "" {
			t.Errorf("got %v, want NotSent with %s", err, ending)
		}
	}
}
