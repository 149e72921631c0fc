package reliability

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

func post(w write, faults ...artifactsserver.Fault) func(*trial) error {
	return func(t *trial) error { return t.first(faults...).create(w, "") }
}

// busy refuses every request until wait has passed since the first.
func (t *trial) busy(status int, wait time.Duration) *trial {
	firstRequest := sync.OnceValue(time.Now)
	return t.every(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if time.Since(firstRequest()) >= wait {
			next.ServeHTTP(w, r)
			return
		}
		if t.faults.Load() > 1 {
			t.note(func(r *Result) { r.Needless++ })
		}
		refuse(status, "rate_limit", "Retry-After", fmt.Sprint(wait.Seconds()))(w, r, next)
	})
}

func busyFor(w write, status int, wait time.Duration) func(*trial) error {
	return func(t *trial) error { return t.busy(status, wait).create(w, "") }
}

// longWait gives the call no deadline, and cancels it from outside.
func longWait(t *trial) error {
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithCancel(t.ctx)
	defer cancel()
	defer time.AfterFunc(10*time.Second, cancel).Stop()
	err := t.busy(http.StatusTooManyRequests, time.Hour).create(keyed, "")
	if errors.Is(err, context.Canceled) {
		t.note(func(r *Result) { r.Ending = "still waiting" })
	}
	return err
}

func staleWrite(t *trial) error {
	t.wrote = true
	err := t.first().call(func(c rivals.Client) error { return c.ReplaceOrder(t.ctx, "7", `"1"`, kettle) })
	t.note(func(r *Result) { r.Needless = int(t.faults.Load()) - 1 })
	return err
}

func stalledBody(t *trial) error {
	t.setup.Patience = 2 * time.Second
	return t.first(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		artifactsserver.Rewrite(func(response *httptest.ResponseRecorder) {
			response.Body.Truncate(response.Body.Len() / 2)
		})(w, r, next)
		_ = http.NewResponseController(w).Flush() // fails only when the client has gone
		<-t.ctx.Done()
	}).create(keyed, "")
}

// movedWrite leads to where a GET finds an earlier order.
func movedWrite(t *trial) error {
	return t.first(answer(http.StatusMovedPermanently, "text/plain", "", "Location", "/orders/7")).create(keyed, "")
}

// elsewhere redirects a read to a second local server, under the name host.
func elsewhere(host string, scheme rivals.Scheme) func(*trial) error {
	return func(t *trial) error {
		other := t.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(fmt.Sprint(r.URL, r.Header), rivals.Secret) {
				t.note(func(r *Result) { r.Leaks++ })
			}
			t.shop.ServeHTTP(w, r)
		}))
		t.setup.Scheme = scheme
		return t.first(redirect(http.StatusFound, strings.Replace(other, "127.0.0.1", host, 1))).getOrder()
	}
}
