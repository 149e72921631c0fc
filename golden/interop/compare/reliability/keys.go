package reliability

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

const (
	derivedKey = "checkout-of-cart-4711"
	newToken   = rivals.Secret + "-renewed"
)

// failedAfterCommit is a server that stores only successes under their keys.
func failedAfterCommit(t *trial) error {
	return t.first(afterCommit(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		t.shop.forget()
		refuse(http.StatusInternalServerError, "server_error")(w, r, next)
	})).create(keyed, "")
}

func replayedAsConflict(t *trial) error {
	t.shop.replay = func(w http.ResponseWriter, r *http.Request) {
		refuse(http.StatusConflict, "already_accepted", "X-Accepted-Id", "7")(w, r, nil)
	}
	return t.first(artifactsserver.LoseResponse).create(keyed, "")
}

func expiringKey(t *trial) error {
	t.shop.lifetime = 2 * time.Second
	return t.first(afterCommit(refuse(http.StatusServiceUnavailable, "overloaded", "Retry-After", "3"))).create(rivals.Client.CreatePayment, "")
}

// renewing gives the client another token once its first request has come.
func (t *trial) renewing() *trial {
	t.setup.Token = func() string {
		if t.faults.Load() > 0 {
			return newToken
		}
		return rivals.Secret
	}
	return t
}

func expiredToken(t *trial) error {
	return t.renewing().every(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization") != "Bearer "+newToken {
			refuse(http.StatusUnauthorized, "token_expired")(w, r, next)
			return
		}
		next.ServeHTTP(w, r)
	}).create(keyed, "")
}

// renewedToken leaves the old token good, as one that is renewed early is.
func renewedToken(scheme rivals.Scheme) func(*trial) error {
	return func(t *trial) error {
		t.setup.Scheme, t.shop.byCredential = scheme, true
		return t.renewing().first(artifactsserver.LoseResponse).create(keyed, "")
	}
}

// storedRefusal declines the first key for ever, and the caller tries again once
// the customer has paid in. Without a key of the caller's, tenaz has its journal.
func storedRefusal(key string) func(*trial) error {
	return func(t *trial) error {
		var declined atomic.Value
		t.every(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			declined.CompareAndSwap(nil, r.Header.Get("Idempotency-Key"))
			if declined.Load() == r.Header.Get("Idempotency-Key") {
				refuse(http.StatusPaymentRequired, "card_declined")(w, r, next)
				return
			}
			next.ServeHTTP(w, r)
		})
		if key == "" {
			t.setup.JournalDir = t.dir
		}
		if t.create(keyed, key) == nil {
			return nil
		}
		return t.create(keyed, key)
	}
}
