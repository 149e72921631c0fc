package soak_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/webhook"
)

// The endpoints that each get every finished analysis.
const (
	byMemory  = "/memory"
	byJournal = "/journal"
)

// inbox is the receivers of webhooks, which last the whole run.
type inbox struct {
	routes  *http.ServeMux
	handled ledger // endpoint and analysis
}

func newInbox(t *testing.T, counts *tally) *inbox {
	in := &inbox{routes: http.NewServeMux()}
	receiver := func(endpoint string, opts ...webhook.Option) http.Handler {
		handler, err := catalogo.NewWebhooks(webhook.Standard(catalogoserver.WebhookSecret), catalogo.WebhookHandlers{
			AnalysisFinished: func(_ context.Context, d webhook.Delivery[catalogo.AnalysisFinishedBody]) error {
				protocol := d.Header.Get("X-Protocol")
				time.Sleep(rand.N(5 * time.Millisecond)) // so that twins meet
				if rand.IntN(10) == 0 {
					if counts.add(entry{protocol, failedHandlers, ""}, 1); rand.IntN(2) == 0 {
						panic("the handler has a bug")
					}
					return errors.New("the handler's database is down")
				}
				in.handled.add(endpoint + d.Body.Analise.ID)
				counts.add(entry{protocol, deliveries, done}, 1)
				return nil
			},
		}, append(opts, webhook.WithLogger(slog.New(slog.DiscardHandler)))...)
		must(t, err)
		return handler
	}
	// The default memory would still be filling when the run ends.
	in.routes.Handle(byMemory, receiver(byMemory, webhook.WithMemory(256)))

	// Only the journal keeps these two from handling one delivery each.
	var replicas [2]http.Handler
	folder := t.TempDir()
	for i := range replicas {
		entries, err := journal.Open(folder)
		must(t, err)
		replicas[i] = receiver(byJournal, webhook.WithJournal(entries, "soak"), webhook.WithMemory(1))
	}
	in.routes.HandleFunc(byJournal, func(w http.ResponseWriter, r *http.Request) { replicas[rand.IntN(len(replicas))].ServeHTTP(w, r) })
	return in
}

func deliveryFault(r *http.Request) artifactsserver.Fault {
	if rand.IntN(5) == 0 {
		return twin
	}
	return faultsIn(0.2)(r)
}

// twin serves a copy of the request at the same time.
func twin(w http.ResponseWriter, r *http.Request, next http.Handler) {
	body, other := bodyOf(r), r.Clone(r.Context())
	r.Body, other.Body = io.NopCloser(bytes.NewReader(body)), io.NopCloser(bytes.NewReader(body))
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { next.ServeHTTP(httptest.NewRecorder(), other) })
	next.ServeHTTP(w, r)
}

// subscribe has a new shop send to both endpoints. It must come before the faults.
func subscribe(t *testing.T, shop *catalogoserver.Server, base string) {
	server := httptest.NewServer(shop)
	defer server.Close()
	client, err := catalogo.New(server.URL, catalogo.WithBearerAuth(catalogoserver.Token))
	must(t, err)
	for _, endpoint := range []string{byMemory, byJournal} {
		_, err := client.CreateWebhook(t.Context(), &catalogo.CreateWebhookParams{Body: catalogo.Webhook{URL: base + endpoint}})
		must(t, err)
	}
}

// deliver has the shop try what it has queued, by this user's protocol.
func (u *user) deliver(r *round) (queued int) {
	return r.shop.SendWebhooks(u.t.Context(), &http.Client{Transport: u.transport, Timeout: 3 * time.Second})
}

// audit lets the shop repeat until all is acknowledged. Each analysis must then
// have been handled once at each endpoint.
func (in *inbox) audit(t *testing.T, r *round, sender *user) {
	started := r.shop.Ledger()
	r.shop.FinishAnalyses()
	for deadline := time.Now().Add(2 * time.Minute); sender.deliver(r) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("some deliveries are never acknowledged")
		}
	}
	handled := map[string]int{}
	for _, id := range in.handled.take() {
		if handled[id]++; handled[id] == 2 {
			t.Errorf("the delivery %s was handled twice", id)
		}
	}
	for _, effect := range started {
		for _, endpoint := range []string{byMemory, byJournal} {
			if effect.Operation == "startAnalysis" && handled[endpoint+effect.Resource] == 0 {
				t.Errorf("the delivery %s%s was acknowledged and never handled", endpoint, effect.Resource)
			}
		}
	}
}
