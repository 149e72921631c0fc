package tenazoauth_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/tenaz-go/tenaz/golden/fixtures/calls"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/tenazoauth"
)

const tokenURL = "http://127.0.0.1/token?tenant=s3cret"

type (
	credential    = func(context.Context) (string, error)
	transportFunc func(*http.Request) (*http.Response, error)
)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func respond(status int, body string) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.WriteString(body)
	return w.Result(), nil
}

// An issuer takes a second to answer its nth request with the tokens "an" and "rn".
type issuer struct {
	life    int           // seconds
	instead transportFunc // answers in its place, unless it returns nil, nil
	mu      sync.Mutex
	spent   []string // the refresh token of each request
}

func (i *issuer) RoundTrip(r *http.Request) (*http.Response, error) {
	i.mu.Lock()
	i.spent = append(i.spent, r.PostFormValue("refresh_token"))
	n := len(i.spent)
	i.mu.Unlock()
	select {
	case <-time.After(time.Second):
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	if i.instead != nil {
		if response, err := i.instead(r); response != nil || err != nil {
			return response, err
		}
	}
	return respond(200, fmt.Sprintf(`{"access_token":"a%d","refresh_token":"r%[1]d","expires_in":%d}`, n, i.life))
}

func (i *issuer) context(t *testing.T) context.Context {
	return context.WithValue(t.Context(), oauth2.HTTPClient, &http.Client{Transport: i})
}

func (i *issuer) wantSpent(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(i.spent, want) {
		t.Errorf("the server was sent %q, want %q", i.spent, want)
	}
}

func refreshing(save func(*oauth2.Token) error) credential {
	config := &oauth2.Config{ClientID: "me", ClientSecret: "s3cret", Endpoint: oauth2.Endpoint{TokenURL: tokenURL}}
	return tenazoauth.Refreshing(config, &oauth2.Token{RefreshToken: "r0"}, save)
}

func machine() credential {
	return tenazoauth.ClientCredentials(&clientcredentials.Config{ClientID: "me", ClientSecret: "s3cret", TokenURL: tokenURL})
}

func bothGrants(t *testing.T, test func(*testing.T, credential)) {
	for name, get := range map[string]credential{"client credentials": machine(), "refreshing": refreshing(nil)} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, get) }) })
	}
}

func wantToken(ctx context.Context, t *testing.T, get credential, want string) {
	t.Helper()
	if got, err := get(ctx); got != want || (err == nil) != (want != "") {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func giveUp(ctx context.Context, t *testing.T, get credential) {
	t.Helper()
	ctx, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	start := time.Now()
	if _, err := get(ctx); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Millisecond {
		t.Errorf("got %v after %v, want the caller's deadline", err, time.Since(start))
	}
}

func TestTokenIsKeptUntilShortlyBeforeItsEnd(t *testing.T) {
	for life, kept := range map[int]time.Duration{2: 1500 * time.Millisecond, 3600: 3590 * time.Second} {
		bothGrants(t, func(t *testing.T, get credential) {
			ctx := (&issuer{life: life}).context(t)
			wantToken(ctx, t, get, "a1")
			time.Sleep(kept - 1)
			wantToken(ctx, t, get, "a1")
			time.Sleep(time.Nanosecond)
			wantToken(ctx, t, get, "a2")
		})
	}
}

func TestCallerThatLeavesFailsNoOther(t *testing.T) {
	bothGrants(t, func(t *testing.T, get credential) {
		ctx := (&issuer{}).context(t)
		var callers sync.WaitGroup
		callers.Go(func() { giveUp(ctx, t, get) })
		synctest.Wait()
		for range 64 {
			callers.Go(func() { wantToken(ctx, t, get, "a1") })
		}
		callers.Wait()
	})
}

func TestOnlyARenewalOutlivesItsCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, get := (&issuer{}).context(t), machine()
		giveUp(ctx, t, get)
		synctest.Wait()
		if token, err := get(ctx); token == "a1" || err != nil {
			t.Errorf("got %q, %v; want the token of a new request", token, err)
		}

		server, saved := &issuer{life: 2}, make(chan string, 2)
		ctx, get = server.context(t), refreshing(func(token *oauth2.Token) error { saved <- token.RefreshToken; return nil })
		giveUp(ctx, t, get)
		if got := <-saved; got != "r1" {
			t.Errorf("saved %q", got)
		}
		time.Sleep(time.Hour)
		wantToken(ctx, t, get, "a2")
		server.wantSpent(t, "r0", "r1")
	})
}

func TestTokenRequestHasItsOwnDeadlineAndNoTrace(t *testing.T) {
	bothGrants(t, func(t *testing.T, get credential) {
		server := &issuer{instead: func(r *http.Request) (*http.Response, error) {
			if httptrace.ContextClientTrace(r.Context()) != nil {
				t.Error("the token request has the caller's trace")
			}
			<-r.Context().Done()
			return nil, r.Context().Err()
		}}
		start := time.Now()
		_, err := get(httptrace.WithClientTrace(server.context(t), &httptrace.ClientTrace{}))
		if err == nil || errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Minute {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestLateRefusalDoesNotDropTheNextToken(t *testing.T) {
	bothGrants(t, func(t *testing.T, get credential) {
		server := &issuer{}
		api := transportFunc(func(r *http.Request) (*http.Response, error) {
			if r.Header.Get("Authorization") != "Bearer a1" {
				return respond(200, `{"item":"kettle"}`)
			}
			if strings.HasSuffix(r.URL.Path, "slow") {
				time.Sleep(time.Minute)
			}
			return respond(401, `{}`)
		})
		client, err := calls.New("http://127.0.0.1", calls.WithBearerAuthFunc(get),
			runtime.WithHTTPClient(&http.Client{Transport: api}), runtime.WithLogger(slog.New(slog.DiscardHandler)))
		if err != nil {
			t.Fatal(err)
		}
		var callers sync.WaitGroup
		for _, id := range []string{"quick", "quick", "slow"} {
			callers.Go(func() {
				if _, err := client.GetOrder(server.context(t), id, nil); err != nil {
					t.Error(err)
				}
			})
		}
		if callers.Wait(); len(server.spent) != 2 {
			t.Errorf("%d token requests, want 2", len(server.spent))
		}
	})
}

func TestTokenThatCannotBeSavedIsKeptAndSavedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full := errors.New("the disk is full")
		server, fault, saved := &issuer{life: 60}, full, ""
		ctx, get := server.context(t), refreshing(func(token *oauth2.Token) error {
			saved, token.RefreshToken = token.RefreshToken, "scribbled"
			return fault
		})
		for range 2 {
			if _, err := get(ctx); !errors.Is(err, full) {
				t.Errorf("got %v, want the error of save", err)
			}
		}
		fault = nil
		wantToken(ctx, t, get, "a1")

		time.Sleep(time.Hour)
		fault = full
		wantToken(ctx, t, get, "")
		time.Sleep(time.Hour)
		fault = nil
		wantToken(ctx, t, get, "a3")
		if server.wantSpent(t, "r0", "r1", "r2"); saved != "r3" {
			t.Errorf("saved %q last", saved)
		}
	})
}

func TestRefreshTokenGoesTwiceInARenewalOnlyAfterARefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, unclear := range []transportFunc{
			func(*http.Request) (*http.Response, error) { return nil, io.ErrUnexpectedEOF },
			func(*http.Request) (*http.Response, error) { return respond(504, "") },
			func(*http.Request) (*http.Response, error) { return respond(200, `{"access_`) },
		} {
			server := &issuer{instead: unclear}
			wantToken(server.context(t), t, refreshing(nil), "")
			server.wantSpent(t, "r0")
		}

		server := &issuer{life: 2, instead: func(r *http.Request) (*http.Response, error) {
			switch {
			case r.PostFormValue("client_secret") == "":
				return respond(401, `{"error":"invalid_client"}`)
			case r.PostFormValue("refresh_token") == "r3":
				return respond(400, `{"error":"invalid_grant"}`)
			}
			return nil, nil
		}}
		get := refreshing(nil)
		for _, want := range []string{"a2", "a3", "", ""} {
			wantToken(server.context(t), t, get, want)
			time.Sleep(time.Hour)
		}
		server.wantSpent(t, "r0", "r0", "r2", "r3")
	})
}

func TestClientCredentialsOutlastABrokenRequest(t *testing.T) {
	for name, broken := range map[string]transportFunc{
		"reset":   func(*http.Request) (*http.Response, error) { return nil, io.ErrUnexpectedEOF },
		"gateway": func(*http.Request) (*http.Response, error) { return respond(502, "") },
		"cut": func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))}, nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := &issuer{}
				server.instead = func(r *http.Request) (*http.Response, error) {
					switch {
					case r.PostFormValue("client_secret") != "":
						return respond(401, `{"error":"invalid_client"}`)
					case len(server.spent) < 3:
						return broken(r)
					}
					return nil, nil
				}
				wantToken(server.context(t), t, machine(), "a3")

				server = &issuer{instead: broken}
				wantToken(server.context(t), t, machine(), "")
				server.wantSpent(t, "", "", "")
			})
		})
	}
}

func TestClientCredentialsFindWhereTheSecretGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &issuer{life: 2, instead: func(r *http.Request) (*http.Response, error) {
			if r.PostFormValue("client_secret") == "" {
				return respond(500, "")
			}
			return nil, nil
		}}
		get := machine()
		wantToken(server.context(t), t, get, "a2")
		time.Sleep(time.Hour)
		wantToken(server.context(t), t, get, "a3")
	})
}

func TestClientCredentialsAreNotRepeatedAfterARefusalOrAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for status, wait := range map[int][]string{401: nil, 429: nil, 503: {"30"}} {
			server := &issuer{instead: func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": wait}, Body: http.NoBody}, nil
			}}
			get := tenazoauth.ClientCredentials(&clientcredentials.Config{TokenURL: tokenURL, AuthStyle: oauth2.AuthStyleInHeader})
			wantToken(server.context(t), t, get, "")
			server.wantSpent(t, "")
		}
	})
}

func TestErrorsHoldNoSecret(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error":"invalid_client","error_description":"s3cret","error_uri":"s3cret"}`, "401 invalid_client"},
		{400, `{"error":"s3cret"}`, "400"},
		{502, `<p>s3cret`, "502"},
		{200, `{"access_token":"a","expires_in":"s3cret"}`, "no whole token"},
		{0, `malformed HTTP response "s3cret"`, "no whole token"},
	} {
		bothGrants(t, func(t *testing.T, get credential) {
			_, err := get((&issuer{instead: func(*http.Request) (*http.Response, error) {
				if test.status == 0 {
					return nil, errors.New(test.body)
				}
				return respond(test.status, test.body)
			}}).context(t))
			if !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("got %v, want %q in it", err, test.want)
			}
			if answer, ok := errors.AsType[*oauth2.RetrieveError](err); test.status >= 400 && (!ok || answer.Body != nil || answer.Response.Request != nil) {
				t.Errorf("got %#v, want a bare RetrieveError", answer)
			}
			for ; err != nil; err = errors.Unwrap(err) {
				if text := fmt.Sprintf("%+v %#[1]v", err); strings.Contains(text, "s3cret") {
					t.Errorf("the secret is in %s", text)
				}
			}
		})
	}
}

func TestGivenTokenServesWhileItLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &issuer{}
		get := tenazoauth.Refreshing(&oauth2.Config{}, &oauth2.Token{AccessToken: "a0", Expiry: time.Now().Add(time.Second)}, nil)
		wantToken(server.context(t), t, get, "a0")
		time.Sleep(time.Second)
		for _, get := range []credential{get, tenazoauth.Refreshing(nil, nil, nil), tenazoauth.ClientCredentials(nil)} {
			wantToken(server.context(t), t, get, "")
		}
		server.wantSpent(t)
	})
}
