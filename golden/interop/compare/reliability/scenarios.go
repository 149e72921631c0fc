package reliability

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

// Scenarios are the rows of the table. A call is a keyed POST, and its fault
// strikes once, unless the name says otherwise.
var Scenarios = []Scenario{
	{"Response lost after commit", func(t *trial) error { return t.first(artifactsserver.LoseResponse).createOrder() }},
	{"Response lost after commit, POST with no key", unkeyedResponseLost},
	{"429 with `Retry-After: 2`", busyFor(http.StatusTooManyRequests, 2*time.Second)},
	{"503 with `Retry-After: 2`", busyFor(http.StatusServiceUnavailable, 2*time.Second)},
	{"429 with `Retry-After: 3600`", longWait},
	{"500 before commit", func(t *trial) error {
		return t.first(artifactsserver.Refuse(http.StatusInternalServerError)).createOrder()
	}},
	{"503 on a GET", func(t *trial) error { return t.first(artifactsserver.Refuse(http.StatusServiceUnavailable)).getOrder() }},
	{"412 on a PUT", staleWrite},
	{"POST redirected with 307", func(t *trial) error { return t.first(redirect(http.StatusTemporaryRedirect, "/orders")).createOrder() }},
	{"POST redirected with 301", func(t *trial) error { return t.first(redirect(http.StatusMovedPermanently, "/orders")).createOrder() }},
	{"GET redirected to another host, bearer token", elsewhere("localhost", rivals.Bearer)},
	{"GET redirected to another port, bearer token", elsewhere("127.0.0.1", rivals.Bearer)},
	{"GET redirected to another host, key in a header", elsewhere("localhost", rivals.HeaderKey)},
	{"Every connection lost, key in the query", func(t *trial) error {
		t.setup.Scheme = rivals.QueryKey
		return t.every(artifactsserver.LoseRequest).getOrder()
	}},
	{"Response stalls in its body", stalledBody},
	{"HTML from a proxy, with 502", func(t *trial) error { return t.first(html(http.StatusBadGateway)).createOrder() }},
	{"HTML from a proxy, with 200", func(t *trial) error { return t.first(html(http.StatusOK)).createOrder() }},
	{"Process killed in mid-call and run again", killed("")},
	{"The same, with a key that the caller derives", killed("checkout-of-cart-4711")},
	{"Download cut", download(artifactsserver.CutResponse(blobSize / 2))},
	{"Download corrupted", download(artifactsserver.FlipByte(blobSize / 2))},
}

func unkeyedResponseLost(t *trial) error {
	t.wrote = true
	return t.first(artifactsserver.LoseResponse).call(func(c rivals.Client) error { return c.CreateGift(t.ctx, kettle) })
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
		w.Header().Set("Retry-After", fmt.Sprint(wait.Seconds()))
		artifactsserver.Refuse(status)(w, r, next)
	})
}

func busyFor(status int, wait time.Duration) func(*trial) error {
	return func(t *trial) error { return t.busy(status, wait).createOrder() }
}

// longWait gives the call no deadline, and cancels it from outside.
func longWait(t *trial) error {
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithCancel(t.ctx)
	defer cancel()
	defer time.AfterFunc(10*time.Second, cancel).Stop()
	err := t.busy(http.StatusTooManyRequests, time.Hour).createOrder()
	if errors.Is(err, context.Canceled) {
		t.note(func(r *Result) { r.Ending = "still waiting" })
	}
	return err
}

func staleWrite(t *trial) error {
	t.wrote = true
	t.every(func(w http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(w, r) })
	err := t.call(func(c rivals.Client) error { return c.ReplaceOrder(t.ctx, "7", `"1"`, kettle) })
	t.note(func(r *Result) { r.Needless = int(t.faults.Load()) - 1 })
	return err
}

func redirect(status int, location string) artifactsserver.Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.Redirect(w, r, location, status) }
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
		return t.first(redirect(http.StatusFound, strings.Replace(other, "127.0.0.1", host, 1)+"/orders/7")).getOrder()
	}
}

func stalledBody(t *trial) error {
	t.setup.Patience = 2 * time.Second
	return t.first(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		artifactsserver.Rewrite(func(response *httptest.ResponseRecorder) {
			response.Body.Truncate(response.Body.Len() / 2)
		})(w, r, next)
		_ = http.NewResponseController(w).Flush() // fails only when the client has gone
		<-t.ctx.Done()
	}).createOrder()
}

func html(status int) artifactsserver.Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		fmt.Fprint(w, "<html><body><h1>Please try again</h1></body></html>")
	}
}

const blobSize = 1 << 20

func download(fault artifactsserver.Fault) func(*trial) error {
	return func(t *trial) error {
		store, path := artifactsserver.New(artifactsserver.Config{}), filepath.Join(t.dir, "blob")
		store.Put("b1", artifactsserver.Synthetic(1, blobSize))
		err := t.once(store, "/content", fault).call(func(c rivals.Client) error { return c.SaveBlob(t.ctx, "b1", path) })
		got, readErr := os.ReadFile(path)
		if err != nil && errors.Is(readErr, os.ErrNotExist) {
			return err
		}
		want, _ := io.ReadAll(artifactsserver.Synthetic(1, blobSize)) // never fails
		t.note(func(r *Result) { r.WrongBytes = differences(got, want) })
		return err
	}
}

func differences(a, b []byte) int64 {
	count := max(len(a), len(b))
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			count--
		}
	}
	return int64(count)
}
