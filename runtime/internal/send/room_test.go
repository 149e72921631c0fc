package send

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

type textParams struct{ Body string }

type echoResult struct {
	runtime.Meta
	Text   string
	Stream io.ReadCloser
}

func echoOperation(field string, as descriptor.Encoding) *descriptor.Operation {
	return &descriptor.Operation{
		ID: "echo", Method: http.MethodPost, Path: "/echo", Security: [][]*descriptor.Scheme{{sessionScheme}},
		Retry: descriptor.RetryKeyed, Key: &descriptor.Key{At: descriptor.Place{In: descriptor.InHeader, Name: "Idempotency-Key"}},
		Bodies:  []descriptor.BodyForm{{Field: "Body", As: descriptor.AsText}},
		Replies: []descriptor.Reply{{Status: "200", Field: field, As: as}},
	}
}

var echoText, echoStream = echoOperation("Text", descriptor.AsText), echoOperation("Stream", descriptor.AsStream)

func echoClient(t *testing.T, token string, opts ...runtime.ClientOption) *Client {
	base := loopback(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Header.Get("Authorization"), body)
	})
	client, err := NewClient(&descriptor.API{}, base, append(opts, settings.WithCredential(sessionScheme, token)))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func echo(t *testing.T, client *Client, op *descriptor.Operation, text string, opts ...runtime.CallOption) *echoResult {
	result, call := new(echoResult), client.Call(op, &textParams{text})
	call.Result = result
	err := Plain(t.Context(), call, opts, func(ctx context.Context, s *Session) *runtime.Error {
		_, failure := s.RunStep(ctx, s.ResultStep())
		return failure
	})
	if err != nil {
		t.Error(err)
	}
	return result
}

func TestACallHasNothingOfAnother(t *testing.T) {
	var callers sync.WaitGroup
	for i := range 8 {
		token := fmt.Sprint("token", i)
		client := echoClient(t, token)
		callers.Go(func() {
			for n := range 50 {
				text, credential := fmt.Sprint(i, "/", n), token
				var opts []runtime.CallOption
				if n%3 == 1 {
					credential = "own" + text
					opts = append(opts, runtime.WithHeader("Authorization", credential), runtime.WithKey(credential))
				}
				got := echo(t, client, echoText, text, opts...)
				if got.Text != credential+" "+text || strings.HasPrefix(got.Key, "own") != (opts != nil) {
					t.Errorf("call %s with %s got %q under the key %s", text, credential, got.Text, got.Key)
				}
			}
		})
	}
	callers.Wait()
}

func TestAStreamOutlivesLaterCalls(t *testing.T) {
	client := echoClient(t, "token")
	var streams []io.ReadCloser
	for n := range 10 {
		streams = append(streams, echo(t, client, echoStream, fmt.Sprint(n)).Stream)
	}
	for n, stream := range streams {
		if got, err := io.ReadAll(stream); err != nil || string(got) != fmt.Sprint("token ", n) {
			t.Errorf("stream %d gave %q, %v", n, got, err)
		}
		stream.Close()
	}
}

// hasty answers at once, and keeps the request to go on with later.
type hasty struct{ request *http.Request }

func (h *hasty) RoundTrip(r *http.Request) (*http.Response, error) {
	h.request = r
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestATransportMayGoOnAfterTheCall(t *testing.T) {
	for name, text := range map[string]string{"small": "text", "large": strings.Repeat("x", 2*smallBody)} {
		for _, standard := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " standard=", standard), func(t *testing.T) {
				late := &hasty{}
				var transport http.RoundTripper = late
				if standard {
					outer := &http.Transport{}
					outer.RegisterProtocol("http", late)
					transport = outer
				}
				echo(t, echoClient(t, "token", runtime.WithHTTPClient(&http.Client{Transport: transport})), echoText, text)

				hooks := httptrace.ContextClientTrace(late.request.Context())
				hooks.GetConn("")
				hooks.GotConn(httptrace.GotConnInfo{})
				if hooks.WroteHeaderField != nil {
					hooks.WroteHeaderField("Authorization", []string{"Bearer added"})
					hooks.WroteHeaderField("Via", []string{"1.1 proxy"})
				}
				if got, err := io.ReadAll(late.request.Body); err != nil || string(got) != text {
					t.Errorf("the body is now %.20q, %v", got, err)
				}
				if hooks.WroteRequest != nil {
					hooks.WroteRequest(httptrace.WroteRequestInfo{})
				}
			})
		}
	}
}
