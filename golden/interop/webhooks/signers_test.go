// Package webhooks_test receives deliveries that other people's libraries have signed.
package webhooks_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	stripe "github.com/stripe/stripe-go/v85/webhook"

	api "github.com/tenaz-go/tenaz/golden/fixtures/webhooks"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/webhook"
)

const (
	secret = "whsec_bm90IGEgcmVhbCBzZWNyZXQgYXQgYWxs"
	old    = "whsec_YW4gb2xkZXIgb25l"
	body   = "{\"id\":\"evt_1\", \"type\":\"order.paid\",\"cents\":5,\"note\":\"ação ☕\"}\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// check delivers the request that build makes of the signed values, and then each
// request in which one byte of one of them is changed, added or dropped.
func check(t *testing.T, verifier webhook.Verifier, build func(signed []string) http.Header, signed ...string) {
	runs := 0
	handler := must(api.NewWebhooks(verifier, api.WebhookHandlers{OrderPaid: func(_ context.Context, d webhook.Delivery[api.Payment]) error {
		if runs++; d.Body.Cents != 5 || string(d.Raw) != body {
			t.Errorf("got %+v", d)
		}
		return nil
	}}, webhook.WithLogger(slog.New(slog.DiscardHandler))))
	deliver := func() int {
		request, answer := must(http.NewRequest(http.MethodPost, "/", strings.NewReader(signed[0]))), httptest.NewRecorder()
		request.Header = build(signed)
		handler.ServeHTTP(answer, request)
		return answer.Code
	}
	if status := deliver(); status != http.StatusOK || runs != 1 {
		t.Fatalf("status %d after %d runs", status, runs)
	}
	changes := 0
	for i, whole := range signed {
		refuse := func(changed string) {
			if signed[i] = changed; changed != whole {
				if changes++; deliver() != http.StatusUnauthorized {
					t.Errorf("%q passes for %q", changed, whole)
				}
			}
		}
		for at := range len(whole) {
			refuse(whole[:at] + whole[at+1:])
			refuse(whole[:at] + "0" + whole[at:])
			for b := range 256 {
				refuse(whole[:at] + string([]byte{byte(b)}) + whole[at+1:])
			}
		}
		signed[i] = whole
	}
	t.Logf("%d changes were tried", changes)
}

func TestStandardWebhooks(t *testing.T) {
	now := time.Now()
	sign := func(secret string) string {
		return must(must(standard.NewWebhook(secret)).Sign("msg_1", now, []byte(body)))
	}
	signatures := sign("whsec_dW5rbm93bg==") + " " + sign(secret)
	for _, prefix := range []string{"Webhook-", "Svix-"} {
		check(t, webhook.Standard(old, secret), func(signed []string) http.Header {
			return http.Header{prefix + "Id": {signed[1]}, prefix + "Timestamp": {signed[2]}, prefix + "Signature": {signatures}}
		}, body, "msg_1", strconv.FormatInt(now.Unix(), 10))
	}
	if err := must(standard.NewWebhook(secret)).Verify([]byte(body), must(webhook.Standard(secret).Sign("msg_1", now, []byte(body)))); err != nil {
		t.Error("our signature:", err)
	}
}

func TestStripe(t *testing.T) {
	header := stripe.GenerateTestSignedPayload(&stripe.UnsignedPayload{Payload: []byte(body), Secret: secret}).Header
	stamp, signature, _ := strings.Cut(strings.TrimPrefix(header, "t="), ",")
	check(t, webhook.Stripe(old, secret), func(signed []string) http.Header {
		return http.Header{"Stripe-Signature": {"t=" + signed[1] + "," + signature}}
	}, body, stamp)
	ours := must(webhook.Stripe(secret).Sign("", time.Now(), []byte(body)))
	if err := stripe.ValidatePayload([]byte(body), ours.Get("Stripe-Signature"), secret); err != nil {
		t.Error("our signature:", err)
	}
}

func TestGitHub(t *testing.T) {
	signature := string(servers.Node(t, "@octokit/webhooks-methods", `
		import(path.join(pkg, "dist-node/index.js")).then(m => m.sign(process.argv[2], process.argv[3])).then(s => process.stdout.write(s))`, secret, body))
	check(t, webhook.GitHub(old, secret), func([]string) http.Header { return http.Header{"X-Hub-Signature-256": {signature}} }, body)
}
