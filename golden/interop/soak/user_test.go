package soak_test

import (
	"bytes"
	"context"
	cryptorand "crypto/rand"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

// user has clients that speak one protocol, and that last the whole run.
type user struct {
	t         *testing.T
	protocol  string
	tally     *tally
	dir       string
	transport *http.Transport
	shop      *catalogo.Client
	store     *artifacts.Client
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
	opts := []runtime.ClientOption{
		runtime.WithHTTPClient(&http.Client{Transport: u.transport}), runtime.WithLogger(slog.New(slog.NewTextHandler(u, nil))),
		runtime.WithRetry(runtime.Retry{BaseDelay: 20 * time.Millisecond, Stall: 3 * time.Second, Reads: true}),
	}
	u.store, err = artifacts.New(s.url+"/store", opts...)
	must(t, err)
	u.shop, err = catalogo.New(s.url+"/shop", append(opts, catalogo.WithBearerAuth(catalogoserver.Token), runtime.WithJournal(entries, "soak"))...)
	must(t, err)
	return u
}

// Write takes the log, which has one line for each repeat.
func (u *user) Write(line []byte) (int, error) {
	u.tally.add(u.protocol+" repeats", 1)
	return len(line), nil
}

// context is cancelled in mid-call now and then, as a user's would be.
func (u *user) context() (context.Context, context.CancelFunc) {
	if rand.IntN(50) == 0 {
		return context.WithTimeout(u.t.Context(), rand.N(20*time.Millisecond))
	}
	return context.WithTimeout(u.t.Context(), time.Minute)
}

// count notes how a piece of work ended. It may fail only for the faults that
// the site has.
func (u *user) count(work string, err error) (succeeded bool) {
	failure, _ := errors.AsType[*runtime.Error](err)
	ending := "given up"
	switch {
	case err == nil:
		ending = "done"
	case failure == nil:
		u.t.Errorf("%s %s: %v", u.protocol, work, err)
	case errors.Is(err, context.DeadlineExceeded):
		ending = "cancelled"
	case failure.Kind == runtime.KindIntegrity && work == "downloads":
		ending = "found corrupt"
	case failure.Kind != runtime.KindTransport && failure.Status != http.StatusTooManyRequests && failure.Status < 500:
		u.t.Errorf("%s %s: %v", u.protocol, work, err)
	}
	u.tally.add(u.protocol+" "+work+" "+ending, 1)
	return err == nil
}

// wantProgress allows for a short run, in which bad luck may spoil every try.
func (u *user) wantProgress() {
	counts := u.tally.counts
	if counts[u.protocol+" requests that arrived"] == 0 {
		u.t.Errorf("no request came by %s", u.protocol)
	}
	for _, work := range []string{"writes", "reads", "downloads", "uploads"} {
		if done, failed := counts[u.protocol+" "+work+" done"], counts[u.protocol+" "+work+" given up"]; failed > 4+done/5 {
			u.t.Errorf("%s: %d %s were done and %d given up", u.protocol, done, work, failed)
		}
	}
}

// write makes a call, and books what its caller was told.
func (u *user) write(r *round, call func(context.Context) (*runtime.Meta, error)) bool {
	ctx, cancel := u.context()
	defer cancel()
	meta, err := call(ctx)
	if failure, failed := errors.AsType[*runtime.Error](err); failed {
		r.wrote(failure.Key, failure.Outcome)
	} else if err == nil {
		r.wrote(meta.Key, runtime.Applied)
	}
	return u.count("writes", err)
}

// order creates an order, reads it, and replaces it.
func (u *user) order(r *round) {
	order := catalogo.Order{Cliente: cryptorand.Text(), Itens: []catalogo.OrderItem{{SKU: "cafe", Quantidade: 1}}}
	var id string
	if !u.write(r, func(ctx context.Context) (*runtime.Meta, error) {
		created, err := u.shop.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: order}, sometimes(0.2, runtime.Once(order.Cliente)))
		if err != nil {
			return nil, err
		}
		id = *created.Body.ID
		return &created.Meta, nil
	}) {
		return
	}

	ctx, cancel := u.context()
	defer cancel()
	got, err := u.shop.GetOrder(ctx, id, nil)
	if !u.count("reads", err) {
		return
	}
	if got.Body.Cliente != order.Cliente {
		u.t.Errorf("the order %s is of %s, want %s", id, got.Body.Cliente, order.Cliente)
	}
	u.write(r, func(ctx context.Context) (*runtime.Meta, error) {
		replaced, err := u.shop.ReplaceOrder(ctx, id, &catalogo.ReplaceOrderParams{Body: order}, runtime.IfMatch(got.ETag))
		if err != nil {
			return nil, err
		}
		return &replaced.Meta, nil
	})
}

func (u *user) download(r *round) {
	ctx, cancel := u.context()
	defer cancel()
	fetch := u.save
	if rand.IntN(2) == 0 {
		fetch = u.stream
	}
	got, err := fetch(ctx, runtime.BlockSize(partSize), runtime.Parallel(1+rand.IntN(3)))
	if !u.count("downloads", err) {
		return
	}
	u.tally.add(u.protocol+" bytes downloaded", int64(len(got)))
	if want, _ := io.ReadAll(io.NewSectionReader(r.blob, 0, r.blob.Size())); !bytes.Equal(got, want) {
		u.t.Errorf("%s: a download gave wrong bytes", u.protocol)
	}
}

// save continues whatever an earlier failure left, in this round or the last.
func (u *user) save(ctx context.Context, opts ...runtime.CallOption) ([]byte, error) {
	path := filepath.Join(u.dir, "blob")
	if err := u.store.ReadBlobVerified("seed", nil).SaveTo(ctx, path, opts...); err != nil {
		return nil, err
	}
	defer os.Remove(path)
	return os.ReadFile(path)
}

func (u *user) stream(ctx context.Context, opts ...runtime.CallOption) ([]byte, error) {
	stream, err := u.store.ReadBlobVerified("seed", nil).Open(ctx, opts...)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

func (u *user) upload(r *round) {
	ctx, cancel := u.context()
	defer cancel()
	content := artifactsserver.Synthetic(rand.Uint64(), 32+rand.Int64N(largestBlob))
	_, err := u.store.OpenDraftResumable(&artifacts.OpenDraftParams{Body: artifacts.DraftRequest{Name: "soak"}}).Send(ctx, content)
	r.uploaded(artifactsserver.Digest(content), err == nil)
	if u.count("uploads", err) {
		u.tally.add(u.protocol+" bytes uploaded", content.Size())
	}
}
