package runtime

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

var (
	sessionScheme = &Scheme{Name: "token", At: Place{InHeader, "Authorization"}}
	sessionOpen   = &Operation{ID: "open", Method: http.MethodPost, Path: "/{shelf}", Security: [][]*Scheme{{sessionScheme}}}
	sessionPart   = &Operation{ID: "part", Method: http.MethodPut, Path: "/{shelf}/{n}", Bodies: []BodyForm{{Field: "Body", As: AsJSON}}}
)

func loopback(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sessionWith(t *testing.T, retry Retry, handler http.HandlerFunc) *Session {
	retry.BaseDelay = -1
	opts := []ClientOption{WithRetry(retry), WithLogger(slog.New(slog.DiscardHandler)), WithCredential(sessionScheme, "secret")}
	client, err := NewClient(&API{}, loopback(t, handler), opts)
	if err != nil {
		t.Fatal(err)
	}
	_, session, err := Begin(t.Context(), client.Call(sessionOpen, nil, "top"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestConcurrentStepsShareABudgetThatGrowsWithBytes(t *testing.T) {
	var sends atomic.Int32
	session := sessionWith(t, Retry{Attempts: 50, Budget: 5}, func(w http.ResponseWriter, _ *http.Request) {
		sends.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
	})
	session.Transferred(250 << 20)
	var steps sync.WaitGroup
	for range 4 {
		steps.Go(func() { _, _ = session.Run(t.Context(), Step{Repeat: RepeatPart}) })
	}
	steps.Wait()
	if want := int32(4 + 5 + 2); sends.Load() != want {
		t.Errorf("%d sends, want %d", sends.Load(), want)
	}
}

func TestStepTakesValuesAndInheritsThePath(t *testing.T) {
	session := sessionWith(t, Retry{}, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.RequestURI+" "+r.Header.Get("Digest")+" "+string(body))
	})
	answer, err := session.Run(t.Context(), Step{Operation: sessionPart, Values: []Value{
		{Place{InPath, "n"}, 3}, {Place{InQuery, "of"}, 9}, {Place{InHeader, "digest"}, "ab"}, {Place{InBody, "/file/size"}, 12},
	}})
	if want := `/top/3?of=9 ab {"file":{"size":12}}`; err != nil || string(answer.Body) != want {
		t.Errorf("got %s, %v, want %s", answer.Body, err, want)
	}
}

func TestLinkGetsCredentialsOnlyAtHome(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Authorization")) }
	session := sessionWith(t, Retry{}, echo)
	for base, want := range map[string]string{session.call.client.base.base: "secret", loopback(t, echo): ""} {
		link, _ := url.Parse(base + "/next")
		if answer, err := session.Run(t.Context(), Step{URL: link}); err != nil || string(answer.Body) != want {
			t.Errorf("got %q, %v, want %q", answer.Body, err, want)
		}
	}
}

func TestConsumerDecidesWhetherAStepRepeats(t *testing.T) {
	session := sessionWith(t, Retry{}, func(http.ResponseWriter, *http.Request) {})
	for cause, want := range map[error]Error{
		io.ErrUnexpectedEOF:                      {Kind: KindTransport, Attempts: 4},
		errors.New("wrong range"):                {Kind: KindProtocol, Attempts: 1},
		NewError(KindIntegrity, Unknown, io.EOF): {Kind: KindIntegrity, Attempts: 1},
	} {
		_, err := session.Run(t.Context(), Step{Repeat: RepeatAlways, Consume: func(*Response) error { return cause }})
		if got, ok := errors.AsType[*Error](err); !ok || got.Kind != want.Kind || got.Attempts != want.Attempts {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}

func TestHookCanMakeARepeatNeedless(t *testing.T) {
	session := sessionWith(t, Retry{}, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	answer, err := session.Run(t.Context(), Step{Repeat: RepeatAlways, BeforeRepeat: func(context.Context, *Error) (bool, error) { return true, nil }})
	if err != nil || answer.Status != 0 || answer.Attempts != 1 {
		t.Errorf("got %+v, %v", answer, err)
	}
}
