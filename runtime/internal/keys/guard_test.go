package keys

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
)

func under(token string) *Try {
	return &Try{Secrets: []secrets.Secret{{At: descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}, Sent: token, Token: token}}}
}

func TestAKeyGoesAgainOnlyWhileTheServerKnowsIt(t *testing.T) {
	for name, test := range map[string]struct {
		first   runtime.Outcome
		account bool
		wait    time.Duration
		token   string
		barred  error
	}{
		"in time":                  {runtime.Unknown, false, 56 * time.Second, "a", nil},
		"too close to the end":     {runtime.Unknown, false, 58 * time.Second, "a", ErrExpired},
		"late, for a receipt":      {runtime.Applied, true, time.Hour, "a", ErrExpired},
		"late, after a refusal":    {runtime.Rejected, false, time.Hour, "b", nil},
		"another credential":       {runtime.Unknown, false, 0, "b", ErrOtherCredential},
		"another, of that account": {runtime.Unknown, true, 0, "b", nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			g := Guard{Op: &descriptor.Operation{Retry: descriptor.RetryKeyed, Key: &descriptor.Key{Lifetime: time.Minute, AccountScope: test.account}}}
			if failure := g.Admit(t.Context(), under("a")); failure != nil {
				t.Fatal(failure)
			}
			g.Note(under("a"), Tried{Outcome: test.first})
			time.Sleep(test.wait)
			if failure := g.Admit(t.Context(), under(test.token)); (failure == nil) != (test.barred == nil) || failure != nil && !errors.Is(failure, test.barred) {
				t.Errorf("%s: got %v", name, failure)
			}
		})
	}
}

func TestAFirstSendInTheFutureCountsAsExpired(t *testing.T) {
	if !outlived(&descriptor.Key{Lifetime: 24 * time.Hour}, time.Now().Add(time.Minute)) {
		t.Error("it does not")
	}
}
