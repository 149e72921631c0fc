package send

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

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

var (
	sessionScheme = &descriptor.Scheme{Name: "token", At: descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}}
	sessionOpen   = &descriptor.Operation{ID: "open", Method: http.MethodPost, Path: "/{shelf}", Security: [][]*descriptor.Scheme{{sessionScheme}}}
	sessionPart   = &descriptor.Operation{ID: "part", Method: http.MethodPut, Path: "/{shelf}/{n}", Bodies: []descriptor.BodyForm{{Field: "Body", As: descriptor.AsJSON}}}
)

func loopback(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sessionWith(t *testing.T, retry runtime.Retry, handler http.HandlerFunc) *Session {
	retry.BaseDelay = -1
	opts := []runtime.ClientOption{runtime.WithRetry(retry), runtime.WithLogger(slog.New(slog.DiscardHandler)), settings.WithCredential(sessionScheme, "secret")}
	client, err := NewClient(&descriptor.API{}, loopback(t, handler), opts)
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
	session := sessionWith(t, runtime.Retry{Attempts: 50, Budget: 5}, func(w http.ResponseWriter, _ *http.Request) {
		sends.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
	})
	session.Transferred(250 << 20)
	var steps sync.WaitGroup
	for range 4 {
		steps.Go(func() { _, _ = session.Run(t.Context(), Step{Repeat: verdict.RepeatPart}) })
	}
	steps.Wait()
	if want := int32(4 + 5 + 2); sends.Load() != want {
		t.Errorf("%d sends, want %d", sends.Load(), want)
	}
}

func TestStepTakesValuesAndInheritsThePath(t *testing.T) {
	session := sessionWith(t, runtime.Retry{}, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.RequestURI+" "+r.Header.Get("Digest")+" "+string(body))
	})
	answer, err := session.Run(t.Context(), Step{Operation: sessionPart, Values: []request.Value{
		{At: descriptor.Place{In: descriptor.InPath, Name: "n"}, Value: 3}, {At: descriptor.Place{In: descriptor.InQuery, Name: "of"}, Value: 9}, {At: descriptor.Place{In: descriptor.InHeader, Name: "digest"}, Value: "ab"}, {At: descriptor.Place{In: descriptor.InBody, Name: "/file/size"}, Value: 12},
	}})
	if want := `/top/3?of=9 ab {"file":{"size":12}}`; err != nil || string(answer.Body) != want {
		t.Errorf("got %s, %v, want %s", answer.Body, err, want)
	}
}

func TestLinkGetsCredentialsOnlyAtHome(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Authorization")) }
	session := sessionWith(t, runtime.Retry{}, echo)
	for base, want := range map[string]string{session.Call.Client.Bases.Base.Base: "secret", loopback(t, echo): ""} {
		link, _ := url.Parse(base + "/next")
		if answer, err := session.Run(t.Context(), Step{URL: link}); err != nil || string(answer.Body) != want {
			t.Errorf("got %q, %v, want %q", answer.Body, err, want)
		}
	}
}

func TestConsumerDecidesWhetherAStepRepeats(t *testing.T) {
	session := sessionWith(t, runtime.Retry{}, func(http.ResponseWriter, *http.Request) {})
	for cause, want := range map[error]runtime.Error{
		io.ErrUnexpectedEOF:       {Kind: runtime.KindTransport, Attempts: 4},
		errors.New("wrong range"): {Kind: runtime.KindProtocol, Attempts: 1},
		fault.New(runtime.KindIntegrity, runtime.Unknown, io.EOF): {Kind: runtime.KindIntegrity, Attempts: 1},
	} {
		_, err := session.Run(t.Context(), Step{Repeat: verdict.RepeatAlways, Consume: func(*Unread) error { return cause }})
		if got, ok := errors.AsType[*runtime.Error](err); !ok || got.Kind != want.Kind || got.Attempts != want.Attempts {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}

func TestHookCanMakeARepeatNeedless(t *testing.T) {
	session := sessionWith(t, runtime.Retry{}, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	answer, err := session.Run(t.Context(), Step{Repeat: verdict.RepeatAlways, BeforeRepeat: func(context.Context, *runtime.Error) (bool, error) { return true, nil }})
	if err != nil || answer.Status != 0 || answer.Attempts != 1 {
		t.Errorf("got %+v, %v", answer, err)
	}
}
