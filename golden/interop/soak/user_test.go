package soak_test

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/fixtures/receipts"
	"github.com/tenaz-go/tenaz/golden/interop/peers/tenazapi"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/download"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/tenazoauth"
)

var protocols = []string{"HTTP/1.1", "HTTP/2.0"}

// user has clients that speak one protocol, and that last the whole run.
type user struct {
	t         *testing.T
	protocol  string
	tally     *tally
	dir       string
	transport *http.Transport
	shop      *catalogo.Client
	store     *artifacts.Client
	gifts     *tenazapi.Client
	depot     *receipts.Client
	link      *download.Resumable
}

func newUser(t *testing.T, s *site, protocol string) *user {
	u := &user{t: t, protocol: protocol, tally: &s.tally, dir: t.TempDir(), transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: s.roots}, TLSHandshakeTimeout: 3 * time.Second,
		MaxIdleConnsPerHost: 16, Protocols: new(http.Protocols),
	}}
	u.transport.Protocols.SetHTTP1(protocol == "HTTP/1.1")
	u.transport.Protocols.SetHTTP2(protocol == "HTTP/2.0")
	entries, err := journal.Open(filepath.Join(u.dir, "journal"))
	must(t, err)
	client, journaled := &http.Client{Transport: u.transport}, runtime.WithJournal(entries, "soak")
	with := func(more ...runtime.ClientOption) []runtime.ClientOption {
		return append(more, runtime.WithHTTPClient(client), runtime.WithLogger(slog.New(slog.NewTextHandler(u, nil))),
			runtime.WithRetry(runtime.Retry{BaseDelay: 20 * time.Millisecond, Stall: 3 * time.Second, Quiet: 3 * time.Second, Reads: true}))
	}
	u.store, err = artifacts.New(s.url+"/store", with()...)
	must(t, err)
	u.shop, err = catalogo.New(s.url+"/shop", with(catalogo.WithBearerAuthFunc(u.tokensFrom(s.url+"/token/", client)), journaled)...)
	must(t, err)
	u.gifts, err = tenazapi.New(s.url+"/gifts", with(journaled)...)
	must(t, err)
	u.depot, err = receipts.New(s.url+"/depot", with(journaled)...)
	must(t, err)
	u.link = download.URL(s.url+"/store/blobs/seed/content", with()...)
	return u
}

var errNoToken = errors.New("the token request failed")

func (u *user) tokensFrom(address string, client *http.Client) func(context.Context) (string, error) {
	get := tenazoauth.ClientCredentials(&clientcredentials.Config{ClientID: "soak", TokenURL: address, AuthStyle: oauth2.AuthStyleInHeader})
	return func(ctx context.Context) (string, error) {
		if runtime.StaleCredential(ctx) != "" {
			u.note(staleTokens)
		}
		token, err := get(context.WithValue(ctx, oauth2.HTTPClient, client))
		if err != nil {
			return "", errors.Join(errNoToken, err)
		}
		return token, nil
	}
}

func (u *user) note(event string) { u.tally.add(entry{u.protocol, event, ""}, 1) }

// Write takes the log, which has one line for each repeat.
func (u *user) Write(line []byte) (int, error) {
	u.note(repeats)
	return len(line), nil
}

// context is cancelled in mid-call now and then, as a user's would be.
func (u *user) context() (context.Context, context.CancelFunc) {
	if rand.IntN(50) == 0 {
		return context.WithTimeout(u.t.Context(), rand.N(20*time.Millisecond))
	}
	return context.WithTimeout(u.t.Context(), time.Minute)
}

// persist makes a named call up to three times, as a job that is run again does.
func (u *user) persist(call func(context.Context) error) (err error) {
	for range 3 {
		ctx, cancel := u.context()
		err = call(ctx)
		if cancel(); err == nil || !excusable(err) {
			break
		}
	}
	return err
}

// excusable reports whether the site's faults can explain an error.
func excusable(err error) bool {
	failure, ours := errors.AsType[*runtime.Error](err)
	if !ours {
		return false
	}
	if failure.Kind == runtime.KindInvalid && failure.Outcome == runtime.Applied {
		return true // an earlier run of the name lost its receipt
	}
	// A token may be revoked again while its successor is held up on the way.
	return failure.Kind == runtime.KindTransport || failure.Status >= 500 || failure.Status == http.StatusTooManyRequests ||
		failure.Status == http.StatusUnauthorized || errors.Is(err, errNoToken) || errors.Is(err, runtime.ErrUnsettled) ||
		errors.Is(err, context.DeadlineExceeded)
}

func outcomeOf(err error) runtime.Outcome {
	if failure, failed := errors.AsType[*runtime.Error](err); failed {
		return failure.Outcome
	}
	return runtime.Applied
}

// count notes how a piece of work ended.
func (u *user) count(work string, err error) (succeeded bool) {
	failure, _ := errors.AsType[*runtime.Error](err)
	ending := givenUp
	switch {
	case err == nil:
		ending = done
	case failure != nil && failure.Kind == runtime.KindIntegrity && (work == verifiedDownloads || work == resumableDownloads):
		ending = corrupt
	case !excusable(err):
		u.t.Errorf("%s over %s: %v", work, u.protocol, err)
	case errors.Is(err, context.DeadlineExceeded):
		ending = cancelled
	}
	u.tally.add(entry{u.protocol, work, ending}, 1)
	return err == nil
}

// wantProgress allows for a short run, in which bad luck may spoil every try.
func (u *user) wantProgress() {
	if u.tally.of(entry{u.protocol, requests, ""}) == 0 {
		u.t.Errorf("no request came by %s", u.protocol)
	}
	for _, work := range works {
		finished, failed := u.tally.of(entry{u.protocol, work, done}), u.tally.of(entry{u.protocol, work, givenUp})
		if failed > 8+finished/5 {
			u.t.Errorf("%s over %s: %d were done and %d given up", work, u.protocol, finished, failed)
		}
	}
}
